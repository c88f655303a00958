package repeat

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/syntax"
)

// maxDifferences is how many of a hunk's differences are analyzed.
const maxDifferences = 6

// A hunk is a run of changed lines: old in the window before an edit, and new in the window after it.
type hunk struct {
	was, now  *window
	old, new  span
	workspace *workspace
	change    *lineChange
}

// A difference is a run of changed tokens, with the white space around it.
type difference struct {
	old, new       span
	removed, added []syntax.Token
}

// coverageOf returns the fraction of all changed tokens that are in differences equal to d.
func (d difference) coverageOf(all []difference) float64 {
	same, total := 0, 0
	for _, other := range all {
		size := len(other.removed) + len(other.added)
		if total += size; sameTokens(d.removed, other.removed) && sameTokens(d.added, other.added) {
			same += size
		}
	}
	return float64(same) / float64(total)
}

func (h hunk) isWithinLimits() bool {
	fits := func(w *window, s span) bool {
		return s.Start >= 0 && s.End <= len(w.Text) && s.End-s.Start <= syntax.MaxLineBytes && strings.Count(w.slice(s), "\n") <= maxPatternLines
	}
	return fits(h.was, h.old) && fits(h.now, h.new)
}

// opensEmptyComment reports whether the hunk only adds a comment's marker, whose text is still to come.
func (h hunk) opensEmptyComment() bool {
	added, kept := strings.CutPrefix(strings.TrimSpace(h.now.slice(h.new)), strings.TrimSpace(h.was.slice(h.old)))
	tokens := syntax.Tokenize(added, 0)
	return kept && len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t syntax.Token) bool { return syntax.IsWord(t.Text) }) &&
		strings.TrimSpace(h.now.Language.Scan(added).Code) == ""
}

func (h hunk) examples() []*example {
	if h.opensEmptyComment() {
		return nil
	}
	differences := h.differences()
	found := h.argumentExamples(differences)
	switch {
	case slices.ContainsFunc(found, func(e *example) bool { return e.breaking }):
		return found
	case h.old.Start == h.old.End:
		return append(found, h.additionExamples()...)
	case h.new.Start == h.new.End:
		return append(found, h.removalExamples()...)
	}
	if nesting(syntax.Tokenize(h.was.slice(h.old), 0)) != nesting(syntax.Tokenize(h.now.slice(h.new), 0)) {
		return found // The brackets no longer pair up, so the rest of the edit is still to come.
	}
	found = append(found, h.affixExamples()...)
	if len(differences) == 0 {
		return append(found, h.alignmentExamples()...)
	}
	found = append(found, h.analogyExamples(differences)...)
	renames, onlyRenames := 0, !slices.ContainsFunc(differences, func(d difference) bool { return !d.isRename(h.was.Language) })
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		var candidates []*example
		coverage := d.coverageOf(differences)
		switch {
		case isSwap(differences):
		case d.isRename(h.was.Language):
			candidates, renames = h.renameExamples(d, coverage), renames+1
		case len(differences) == 1 || h.was.isBalanced(d.old) && h.now.isBalanced(d.new):
			candidates = h.rewriteExamples(d.old, d.new)
		}
		for _, e := range candidates {
			if e.coverage = coverage; e.breaking && onlyRenames {
				e.coverage = 1 // Each is an edit of its own.
			}
		}
		found = append(found, candidates...)
	}
	if first, last := differences[0], differences[len(differences)-1]; len(differences) > max(1, renames) && first.coverageOf(differences) < 1 {
		found = append(found, h.rewriteExamples(span{first.old.Start, last.old.End}, span{first.new.Start, last.new.End})...)
	}
	return found
}

// isSwap reports whether two runs of tokens changed places.
func isSwap(ds []difference) bool {
	return len(ds) == 2 && sameTokens(ds[0].removed, ds[1].added) && sameTokens(ds[0].added, ds[1].removed)
}

func (h hunk) differences() (found []difference) {
	old, updated := syntax.Tokenize(h.was.slice(h.old), h.old.Start), syntax.Tokenize(h.now.slice(h.new), h.new.Start)
	between := func(tokens []syntax.Token, start, end int, whole span) span {
		if start > 0 {
			whole.Start = tokens[start-1].End()
		}
		if end < len(tokens) {
			whole.End = tokens[end].At
		}
		return whole
	}
	for _, d := range diffTokens(old, updated) {
		found = append(found, difference{
			between(old, d.Start, d.End, h.old), between(updated, d.ReplStart, d.ReplEnd, h.new),
			old[d.Start:d.End], updated[d.ReplStart:d.ReplEnd],
		})
	}
	return found
}

// diffTokens diffs two token lists. If only names differ it compares them position by position, so that a name that
// moved counts as a replacement and not as a deletion.
func diffTokens(old, updated []syntax.Token) (diffs []lcs.Diff) {
	if !slices.EqualFunc(old, updated, func(a, b syntax.Token) bool { return a.Text == b.Text || isName(a.Text) && isName(b.Text) }) {
		return lcs.DiffLines(texts(old), texts(updated))
	}
	for i := range old {
		if old[i].Text != updated[i].Text {
			diffs = append(diffs, lcs.Diff{Start: i, End: i + 1, ReplStart: i, ReplEnd: i + 1})
		}
	}
	return diffs
}

// example returns the example in which r matched old and wrote its result at an offset. It copies its strings, so that
// it does not keep the windows in memory.
func (h hunk) example(r rule, old span, at int) *example {
	left, right := h.was.context(old)
	return &example{
		rule: r, key: r.key(), uri: h.now.file.URI, at: h.now.Base + at, coverage: 1,
		change: h.change, kind: h.was.KindAt(syntax.SkipSpace(h.was.Text, old.Start)),
		written:          span{h.now.Base + h.new.Start, h.now.Base + h.new.End},
		changesLineCount: strings.Count(h.was.slice(h.old), "\n") != strings.Count(h.now.slice(h.new), "\n"),
		line:             syntax.Tokenize(strings.Clone(h.was.Line(old.Start)), 0), left: strings.Clone(left), right: strings.Clone(right),
		source: fingerprint(h.was.Line(old.Start)), result: fingerprint(h.now.Line(at)),
	}
}

func (w *window) context(s span) (left, right string) {
	return w.Text[max(0, s.Start-contextBytes):s.Start], w.Text[s.End:min(len(w.Text), s.End+contextBytes)]
}
