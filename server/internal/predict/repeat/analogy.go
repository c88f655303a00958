package repeat

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// minAnalogy is the least similarity of a line to which an analogy is applied.
const minAnalogy = 0.45

// An analogy makes all the changes of one line on a similar line, each at the corresponding place. Unlike a rewrite,
// it may remove text that differs from the example's, and it adds the other line's names in place of the example's.
type analogy struct {
	line  []syntax.Token
	steps []analogyStep
	words []string
}

// An analogyStep replaces the tokens of the line from first up to end, and the white space around them.
type analogyStep struct {
	first, end int
	text       string
	// keepsSpaceBefore and keepsSpaceAfter are set where the example left the white space as it was.
	keepsSpaceBefore, keepsSpaceAfter bool
}

func (a analogy) key() string {
	key := "analogy"
	for _, step := range a.steps {
		key += " \x01"
		if step.first < step.end {
			key += a.line[step.first].Text + "\x01"
		}
		for _, t := range syntax.Tokenize(step.text, 0) {
			if isName(t.Text) && slices.Contains(texts(a.line), t.Text) {
				t.Text = "\x00"
			}
			key += " " + t.Text
		}
	}
	return key
}

func (h hunk) analogyExamples(differences []difference) []*example {
	old := strings.TrimSuffix(h.was.slice(h.old), "\n")
	if strings.Contains(old, "\n") || strings.Count(h.now.slice(h.new), "\n") > 1 || len(differences) > maxDifferences {
		return nil
	}
	a := analogy{line: syntax.Tokenize(strings.Clone(old), 0)}
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(a.line, offset-h.old.Start, func(t syntax.Token, at int) int { return t.At - at })
		return i
	}
	var removed []syntax.Token
	for _, d := range differences {
		was, now := h.was.slice(d.old), h.now.slice(d.new)
		step := analogyStep{first: index(d.old.Start), end: index(d.old.End), text: strings.Clone(now)}
		if len(d.removed) > 0 && len(d.added) > 0 {
			step.keepsSpaceBefore = was[:syntax.SkipSpace(was, 0)] == now[:syntax.SkipSpace(now, 0)]
			step.keepsSpaceAfter = was[syntax.SkipSpaceBack(was, len(was)):] == now[syntax.SkipSpaceBack(now, len(now)):]
		}
		a.steps, removed = append(a.steps, step), append(removed, a.line[step.first:step.end]...)
	}
	if kept := len(a.line) - len(removed); kept < 2 || len(searchWords(a.line)) == 0 {
		return nil
	}
	a.words = slices.Compact(slices.Sorted(slices.Values(slices.Concat(searchWords(a.line), searchWords(removed)))))
	return []*example{h.example(a, differences[0].old, differences[0].new.Start)}
}

func (a analogy) needles(*activeRule, text.File) []string { return a.words }

func (a analogy) match(_ *activeRule, w *window, at int) (match, bool) {
	whole := span{w.LineStart(at), w.NextLine(at)}
	line := syntax.Tokenize(w.slice(whole), whole.Start)
	if len(line) > maxComparedTokens || nesting(line) != nesting(a.line) || similarity(a.line, line) < minAnalogy {
		return match{}, false
	}
	partners, names := align(a.line, line)
	var result strings.Builder
	var m match
	for i, step := range a.steps {
		first, end, ok := a.place(step, partners, len(line))
		gap := whole
		if ok && first > 0 {
			gap.Start = line[first-1].End()
		}
		if ok && end < len(line) {
			gap.End = line[end].At
		}
		added, known := substitute(step.text, names)
		if !ok || !known || gap.Start < m.edit.End || nesting(line[first:end]) != nesting(a.line[step.first:step.end]) ||
			hasBeside(line, first, end, added) && !hasBeside(a.line, step.first, step.end, step.text) {
			return match{}, false
		}
		if step.keepsSpaceAfter {
			gap.End, added = line[end-1].End(), strings.TrimRight(added, " \t\n")
		}
		if step.keepsSpaceBefore {
			gap.Start, added = line[first].At, strings.TrimLeft(added, " \t")
		} else if first == 0 {
			added = text.Indentation(w.slice(whole)) + strings.TrimLeft(added, " \t")
		}
		if i == 0 {
			m.edit.Start, m.edit.End, m.seen = gap.Start, gap.Start, gap
		}
		result.WriteString(w.Text[m.edit.End:gap.Start] + added)
		m.edit.End = gap.End
	}
	m.edit.Text = result.String()
	return m, true
}

// place returns the tokens of another line that a step replaces. Both ends must be next to a token that has a partner
// there, and a step that removes tokens needs one of them to have a partner too, unless both its neighbours do.
func (a analogy) place(step analogyStep, partners []int, length int) (first, end int, ok bool) {
	first, end = 0, length
	if step.first > 0 {
		first = cmp.Or(partners[step.first-1]+1, -1)
	}
	if step.end < len(a.line) {
		end = partners[step.end]
	}
	if step.first == step.end {
		if first < 0 || step.end == len(a.line) && end >= 0 {
			first = end
		}
		return first, first, first >= 0 && (end < 0 || end == first || isOneOf(a.line[max(step.first-1, 0)].Text, "(,"))
	}
	if partners[step.first] >= 0 {
		first = partners[step.first]
	}
	if partners[step.end-1] >= 0 && (end < 0 || step.end-step.first == 1) {
		end = partners[step.end-1] + 1
	}
	return first, end, 0 <= first && first < end && slices.ContainsFunc(partners[step.first:step.end], func(p int) bool { return p >= 0 })
}

// align returns for each token of a the index of its equal in b, or -1. It also maps each name that only a has to the
// name in its place in b, or to "" if there is none.
func align(a, b []syntax.Token) (partners []int, names map[string]string) {
	partners, names = make([]int, len(a)), map[string]string{}
	for i := range partners {
		partners[i] = i
	}
	for _, d := range diffTokens(a, b) {
		for i := d.End; i < len(a); i++ {
			partners[i] = d.ReplEnd + i - d.End
		}
		for i, t := range a[d.Start:d.End] {
			partners[d.Start+i] = -1
			if _, known := names[t.Text]; !known && isName(t.Text) && !slices.Contains(texts(b), t.Text) {
				names[t.Text] = ""
				if d.ReplStart+i < d.ReplEnd && isName(b[d.ReplStart+i].Text) && (i == 0 || d.End-d.Start == d.ReplEnd-d.ReplStart) {
					names[t.Text] = b[d.ReplStart+i].Text
				}
			}
		}
	}
	return partners, names
}

// substitute replaces names in s. It fails at one that has no counterpart.
func substitute(s string, names map[string]string) (string, bool) {
	var out strings.Builder
	end := 0
	for _, t := range syntax.Tokenize(s, 0) {
		name, replaced := names[t.Text]
		if replaced && name == "" {
			return "", false
		}
		if replaced {
			out.WriteString(s[end:t.At] + name)
			end = t.End()
		}
	}
	return out.String() + s[end:], true
}

// hasBeside reports whether the tokens that a step would add already stand at or next to its place.
func hasBeside(line []syntax.Token, first, end int, added string) bool {
	tokens := syntax.Tokenize(added, 0)
	for at := max(0, first-len(tokens)); len(tokens) > 0 && at <= end && at+len(tokens) <= len(line); at++ {
		if sameTokens(line[at:at+len(tokens)], tokens) {
			return true
		}
	}
	return false
}
