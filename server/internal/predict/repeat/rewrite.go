package repeat

import (
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// maxWidenings bounds how many pairs of brackets a pattern is widened by.
const maxWidenings = 6

// A rewrite is any repeated edit of tokens, such as wrapping a call or changing an operator.
type rewrite struct {
	template
	// takesSpaceBefore and takesSpaceAfter are set when the white space beside the pattern is replaced too.
	takesSpaceBefore, takesSpaceAfter bool
	indent                            string
	// needle is the pattern's longest literal, and addedWords are the words that only the replacement has.
	needle     string
	addedWords []string
}

func (r rewrite) key() string {
	var key strings.Builder
	for _, p := range r.pattern {
		fmt.Fprint(&key, p.literal, "\x00", p.id, " ")
	}
	for _, p := range r.replacement {
		fmt.Fprint(&key, strings.Join(strings.Fields(p.literal), " "), "\x01", p.id)
	}
	return key.String()
}

// rewriteExamples generalizes a change into templates, from the literal one to the most general. A template with no
// word to search for is also extended to the nearest word on either side.
func (h hunk) rewriteExamples(old, updated span) (found []*example) {
	old, updated = h.balanceSpans(old, updated)
	for _, from := range []holeKind{noHole, itemHole, operandHole} {
		bare := h.rewrite(old, updated, 0, 0, from)
		extensions := [][2]int{{0, 0}}
		if !isWord(bare.needle) {
			extensions = append(extensions, [2]int{old.start - h.was.anchorBefore(old.start), 0}, [2]int{0, h.was.anchorAfter(old.end) - old.end})
		}
		for _, reach := range extensions {
			r := h.rewrite(old, updated, reach[0], reach[1], from)
			e := h.example(r, span{old.start - reach[0], old.end + reach[1]}, updated.start)
			if r.needle != "" && !slices.ContainsFunc(found, func(other *example) bool { return other.key == e.key }) {
				found = append(found, e)
			}
		}
	}
	return found
}

// balanceSpans drops the white space that both spans share, and widens them to whole pairs of brackets.
func (h hunk) balanceSpans(old, updated span) (span, span) {
	was, now := h.was.text, h.now.text
	for old.end > old.start && updated.end > updated.start && isSpace(was[old.end-1]) && was[old.end-1] == now[updated.end-1] {
		old.end, updated.end = old.end-1, updated.end-1
	}
	for old.end > old.start && updated.end > updated.start && isSpace(was[old.start]) && was[old.start] == now[updated.start] {
		old.start, updated.start = old.start+1, updated.start+1
	}
	left := text.CommonSuffix(was[h.old.start:old.start], now[h.new.start:updated.start])
	right := text.CommonPrefix(was[old.end:h.old.end], now[updated.end:h.new.end])
	before, after := 0, 0
	for tries := 0; tries < maxWidenings && before <= left && after <= right; tries++ {
		wide, wider := span{old.start - before, old.end + after}, span{updated.start - before, updated.end + after}
		switch open := opening(was, wide.end); {
		case isBalanced(h.was.slice(wide)) && isBalanced(h.now.slice(wider)):
			return wide, wider
		case open < 0:
			return old, updated
		case open >= wide.start:
			after = max(after, closing(was, open)+1-old.end)
		default:
			before = max(before, old.start-opening(was, wide.start))
		}
	}
	return old, updated
}

// anchorBefore returns the start of the nearest word on the line before an offset, passing over whole brackets.
func (w *window) anchorBefore(from int) int {
	for at, start := from, w.lineStart(from); at > start; at-- {
		if word := wordStart(w.text, at); word < at {
			return word
		}
		if strings.IndexByte(")]}", w.text[at-1]) >= 0 {
			at = opening(w.text, at-1) + 1
		}
	}
	return from
}

func (w *window) anchorAfter(from int) int {
	for at, end := from, w.lineEnd(from); at < end; at++ {
		if word := wordEnd(w.text, at); word > at {
			return word
		}
	}
	return from
}

// rewrite builds the rule for a change and some unchanged bytes on each side.
func (h hunk) rewrite(old, updated span, before, after int, from holeKind) rewrite {
	left, right := h.was.text[old.start-before:old.start], h.was.text[old.end:old.end+after]
	source, result := left+h.was.slice(old)+right, left+h.now.slice(updated)+right
	r := rewrite{indent: strings.Clone(text.Indentation(h.was.line(old.start)))}
	if strings.TrimSpace(source) == "" {
		return r
	}
	r.takesSpaceBefore, r.takesSpaceAfter = isSpace(source[0]), isSpace(source[len(source)-1])
	r.cut(left, left, itemHole)
	if from == operandHole {
		r.cut(h.was.slice(old), h.now.slice(h.new), from)
	} else {
		r.cut(h.was.slice(old), h.now.slice(updated), from)
	}
	r.cut(right, right, itemHole)
	r.fill(result)
	for _, p := range r.pattern {
		if isWord(p.literal) && !isWord(r.needle) || isWord(p.literal) == isWord(r.needle) && len(p.literal) > len(r.needle) {
			r.needle = p.literal
		}
	}
	for _, t := range tokenize(result, 0) {
		if isWord(t.text) && indexWord(h.was.slice(h.old), t.text, 0) < 0 {
			r.addedWords = append(r.addedWords, strings.Clone(t.text))
		}
	}
	return r
}

func (r rewrite) needles(active *activeRule, _ text.File) []string {
	if reserved[r.needle] && active.stats.count == 1 {
		return nil // A keyword is everywhere.
	}
	return []string{r.needle}
}

func (r rewrite) match(_ *activeRule, w *window, at int) (match, bool) {
	if !isWholeToken(w.text, at, r.needle) {
		return match{}, false
	}
	f, first := patternMatcher{text: w.text, fills: make([]string, len(r.fills))}, w.lineStart(at)
	if r.pattern[0].literal == r.needle {
		first = at
	}
	for start := first; start <= at; start++ {
		if isSpace(w.text[start]) || !isTokenBoundary(w.text, start) || r.pattern[0].hole != noHole && start > 0 && w.text[start-1] == '.' {
			continue
		}
		if end := f.end(r.pattern, start); end > at {
			return r.matchAt(w, span{start, end}, f.fills)
		}
		clear(f.fills)
	}
	return match{}, false
}

func (r rewrite) matchAt(w *window, seen span, fills []string) (match, bool) {
	for r.takesSpaceBefore && seen.start > 0 && isSpace(w.text[seen.start-1]) {
		seen.start--
	}
	if r.takesSpaceAfter {
		seen.end = skipSpace(w.text, seen.end)
	}
	indent := text.Indentation(w.line(seen.start))
	result := render(r.replacement, fills, func(s string) string { return strings.ReplaceAll(s, "\n"+r.indent, "\n"+indent) })
	m := match{edit: seen.replacedBy(result), seen: seen}
	// A place is done when the result already stands around it, or its lines have every word that the edit would add.
	lines := w.text[w.lineStart(seen.start):w.lineEnd(seen.end)]
	around := w.text[max(0, seen.end-len(result)) : min(len(w.text), seen.start+len(result))+max(0, seen.end-seen.start-len(result))]
	done := len(result) > seen.end-seen.start && strings.Contains(around, result) ||
		len(r.addedWords) > 0 && !slices.ContainsFunc(r.addedWords, func(word string) bool { return indexWord(lines, word, 0) < 0 })
	if s, ok := w.signatureOn(w.lineStart(seen.start)); ok && s.name == r.needle && r.pattern[0].literal == r.needle {
		done = true // An edit to a call does not apply to the function's declaration.
	}
	return m, !done
}

// namesCallee reports whether the rule was found by the name of a function that is called.
func (r rewrite) namesCallee(w *window, seen span) bool {
	return strings.Contains(w.text[seen.start:min(len(w.text), seen.end+1)], r.needle+"(")
}
