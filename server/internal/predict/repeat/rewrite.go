package repeat

import (
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxWidenings bounds how many pairs of brackets a pattern is widened by.
const maxWidenings = 6

// A rewrite is any repeated edit of tokens, such as wrapping a call or changing an operator.
type rewrite struct {
	template
	// takesSpaceBefore and takesSpaceAfter are set when the white space beside the pattern is replaced too.
	takesSpaceBefore, takesSpaceAfter bool
	// spansLines is set when the example's text held a line break.
	spansLines bool
	indent     string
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
		if !syntax.IsWord(bare.needle) {
			extensions = append(extensions, [2]int{old.Start - h.was.anchorBefore(old.Start), 0}, [2]int{0, h.was.anchorAfter(old.End) - old.End})
		}
		for _, reach := range extensions {
			r := h.rewrite(old, updated, reach[0], reach[1], from)
			e := h.example(r, span{old.Start - reach[0], old.End + reach[1]}, updated.Start)
			if r.needle != "" && !slices.ContainsFunc(found, func(other *example) bool { return other.key == e.key }) {
				found = append(found, e)
			}
		}
	}
	return found
}

// balanceSpans drops the white space that both spans share, and widens them to whole pairs of brackets.
func (h hunk) balanceSpans(old, updated span) (span, span) {
	was, now, source := h.was.Text, h.now.Text, h.was.sourceAt(old.Start)
	for old.End > old.Start && updated.End > updated.Start && syntax.IsSpace(was[old.End-1]) && was[old.End-1] == now[updated.End-1] {
		old.End, updated.End = old.End-1, updated.End-1
	}
	for old.End > old.Start && updated.End > updated.Start && syntax.IsSpace(was[old.Start]) && was[old.Start] == now[updated.Start] {
		old.Start, updated.Start = old.Start+1, updated.Start+1
	}
	left := text.CommonSuffix(was[h.old.Start:old.Start], now[h.new.Start:updated.Start])
	right := text.CommonPrefix(was[old.End:h.old.End], now[updated.End:h.new.End])
	before, after := 0, 0
	for tries := 0; tries < maxWidenings && before <= left && after <= right; tries++ {
		wide, wider := span{old.Start - before, old.End + after}, span{updated.Start - before, updated.End + after}
		switch open := source.Opening(wide.End); {
		case h.was.isBalanced(wide) && h.now.isBalanced(wider):
			return wide, wider
		case open < 0:
			return old, updated
		case open >= wide.Start:
			after = max(after, source.Closing(open)+1-old.End)
		default:
			before = max(before, old.Start-source.Opening(wide.Start))
		}
	}
	return old, updated
}

// anchorBefore returns the start of the nearest word on the line before an offset, passing over whole brackets.
func (w *window) anchorBefore(from int) int {
	for at, start := from, w.LineStart(from); at > start; at-- {
		if word := syntax.WordStart(w.Text, at); word < at {
			return word
		}
		if strings.IndexByte(")]}", w.Text[at-1]) >= 0 {
			at = w.sourceAt(from).Opening(at-1) + 1
		}
	}
	return from
}

func (w *window) anchorAfter(from int) int {
	for at, end := from, w.LineEnd(from); at < end; at++ {
		if word := syntax.WordEnd(w.Text, at); word > at {
			return word
		}
	}
	return from
}

// rewrite builds the rule for a change and some unchanged bytes on each side.
func (h hunk) rewrite(old, updated span, before, after int, from holeKind) rewrite {
	left, right := h.was.Text[old.Start-before:old.Start], h.was.Text[old.End:old.End+after]
	source, result := left+h.was.slice(old)+right, left+h.now.slice(updated)+right
	r := rewrite{indent: strings.Clone(text.Indentation(h.was.Line(old.Start)))}
	if strings.TrimSpace(source) == "" {
		return r
	}
	r.takesSpaceBefore, r.takesSpaceAfter = syntax.IsSpace(source[0]), syntax.IsSpace(source[len(source)-1])
	r.spansLines = strings.Contains(source, "\n")
	language := h.was.sourceAt(old.Start).Language
	r.cut(language.Scan(left), left, itemHole)
	if from == operandHole {
		r.cut(language.Scan(h.was.slice(old)), h.now.slice(h.new), from)
	} else {
		r.cut(language.Scan(h.was.slice(old)), h.now.slice(updated), from)
	}
	r.cut(language.Scan(right), right, itemHole)
	r.fill(result)
	for _, p := range r.pattern {
		if syntax.IsWord(p.literal) && !syntax.IsWord(r.needle) || syntax.IsWord(p.literal) == syntax.IsWord(r.needle) && len(p.literal) > len(r.needle) {
			r.needle = p.literal
		}
	}
	for _, t := range syntax.Tokenize(result, 0) {
		if syntax.IsWord(t.Text) && syntax.IndexWord(h.was.slice(h.old), t.Text, 0) < 0 {
			r.addedWords = append(r.addedWords, strings.Clone(t.Text))
		}
	}
	return r
}

func (r rewrite) needles(active *activeRule, _ text.File) []string {
	if anyLanguage.IsKeyword(r.needle) && active.stats.count == 1 {
		return nil // A keyword is everywhere.
	}
	return []string{r.needle}
}

func (r rewrite) match(_ *activeRule, w *window, at int) (match, bool) {
	if !syntax.IsWholeToken(w.Text, at, r.needle) {
		return match{}, false
	}
	f, first := patternMatcher{Source: w.sourceAt(at), fills: make([]string, len(r.fills))}, w.LineStart(at)
	if r.pattern[0].literal == r.needle {
		first = at
	}
	for start := first; start <= at; start++ {
		if syntax.IsSpace(w.Text[start]) || !syntax.IsTokenBoundary(w.Text, start) || r.pattern[0].hole != noHole && start > 0 && w.Text[start-1] == '.' {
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
	bare := seen
	for r.takesSpaceBefore && seen.Start > 0 && syntax.IsSpace(w.Text[seen.Start-1]) {
		seen.Start--
	}
	if r.takesSpaceAfter {
		seen.End = syntax.SkipSpace(w.Text, seen.End)
	}
	if !r.spansLines {
		seen = span{max(seen.Start, w.LineStart(bare.Start)), min(seen.End, w.LineEnd(bare.End))}
	}
	indent := text.Indentation(w.Line(seen.Start))
	result := render(r.replacement, fills, func(s string) string { return strings.ReplaceAll(s, "\n"+r.indent, "\n"+indent) })
	m := match{edit: seen.replacedBy(result), seen: seen}
	// A place is done when the result already stands around it, or its lines have every word that the edit would add.
	lines := w.Text[w.LineStart(seen.Start):w.LineEnd(seen.End)]
	around := w.Text[max(0, seen.End-len(result)) : min(len(w.Text), seen.Start+len(result))+max(0, seen.End-seen.Start-len(result))]
	done := len(result) > seen.End-seen.Start && strings.Contains(around, result) ||
		len(r.addedWords) > 0 && !slices.ContainsFunc(r.addedWords, func(word string) bool { return syntax.IndexWord(lines, word, 0) < 0 })
	if s, ok := w.SignatureOn(w.LineStart(seen.Start)); ok && s.Name == r.needle && r.pattern[0].literal == r.needle {
		done = true // An edit to a call does not apply to the function's declaration.
	}
	return m, !done
}
