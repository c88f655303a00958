package repeat

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/index"
)

// A hunk is a run of changed lines, in the pages before and after an edit.
type hunk struct {
	was, now *page
	old, new span
	index    *index.Snapshot
}

// A difference is a run of changed tokens, with the white space around it.
type difference struct {
	old, new       span
	removed, added []token
}

// shareOf returns the part of all changed tokens that are in differences equal to d.
func (d difference) shareOf(all []difference) float64 {
	same, total := 0, 0
	for _, other := range all {
		size := len(other.removed) + len(other.added)
		if total += size; sameTokens(d.removed, other.removed) && sameTokens(d.added, other.added) {
			same += size
		}
	}
	return float64(same) / float64(total)
}

func (h hunk) isLegible() bool {
	fits := func(p *page, s span) bool {
		return s.start >= 0 && s.end <= len(p.text) && s.end-s.start <= maxLine && strings.Count(p.slice(s), "\n") <= maxLessonLines
	}
	return fits(h.was, h.old) && fits(h.now, h.new)
}

func (h hunk) examples() []*example {
	differences := h.differences()
	found := h.callExamples(differences)
	switch {
	case slices.ContainsFunc(found, func(e *example) bool { return e.forced }):
		return found
	case h.old.start == h.old.end:
		return append(found, h.additionExamples()...)
	case h.new.start == h.new.end:
		return append(found, h.removalExamples()...)
	}
	if nesting(tokenize(h.was.slice(h.old), 0)) != nesting(tokenize(h.now.slice(h.new), 0)) {
		return found // half of an edit
	}
	found = append(found, h.marginExamples()...)
	if len(differences) == 0 {
		return append(found, h.alignmentExamples()...)
	}
	renames := 0
	for _, d := range differences[:min(len(differences), maxLessonHunks)] {
		var readings []*example
		share := d.shareOf(differences)
		switch {
		case isSwap(differences):
		case d.isRename():
			readings, renames = h.renameExamples(d, share), renames+1
		case len(differences) == 1 || isBalanced(h.was.slice(d.old)) && isBalanced(h.now.slice(d.new)):
			readings = h.rewriteExamples(d.old, d.new)
		}
		for _, e := range readings {
			e.share = share
		}
		found = append(found, readings...)
	}
	if first, last := differences[0], differences[len(differences)-1]; len(differences) > max(1, renames) && first.shareOf(differences) < 1 {
		found = append(found, h.rewriteExamples(span{first.old.start, last.old.end}, span{first.new.start, last.new.end})...)
	}
	return found
}

// isSwap reports whether two runs of tokens changed places.
func isSwap(ds []difference) bool {
	return len(ds) == 2 && sameTokens(ds[0].removed, ds[1].added) && sameTokens(ds[0].added, ds[1].removed)
}

func (h hunk) differences() (found []difference) {
	old, updated := tokenize(h.was.slice(h.old), h.old.start), tokenize(h.now.slice(h.new), h.new.start)
	between := func(tokens []token, start, end int, whole span) span {
		if start > 0 {
			whole.start = tokens[start-1].end()
		}
		if end < len(tokens) {
			whole.end = tokens[end].at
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

// diffTokens compares place by place where only words differ, so that a word that moved is not a deletion.
func diffTokens(old, updated []token) (diffs []lcs.Diff) {
	if !slices.EqualFunc(old, updated, func(a, b token) bool { return a.text == b.text || isName(a.text) && isName(b.text) }) {
		return lcs.DiffLines(texts(old), texts(updated))
	}
	for i := range old {
		if old[i].text != updated[i].text {
			diffs = append(diffs, lcs.Diff{Start: i, End: i + 1, ReplStart: i, ReplEnd: i + 1})
		}
	}
	return diffs
}

// example returns a reading in which r matched old and left its result at an offset.
// It shares no memory with the pages.
func (h hunk) example(r rule, old span, at int) *example {
	left, right := h.was.context(old)
	return &example{
		rule: r, key: r.key(), uri: h.now.file.URI, at: h.now.base + at, share: 1,
		written:  span{h.now.base + h.new.start, h.now.base + h.new.end},
		reshapes: strings.Count(h.was.slice(h.old), "\n") != strings.Count(h.now.slice(h.new), "\n"),
		line:     tokenize(strings.Clone(h.was.line(old.start)), 0), left: strings.Clone(left), right: strings.Clone(right),
		source: fingerprint(h.was.line(old.start)), result: fingerprint(h.now.line(at)),
	}
}

func (p *page) context(s span) (left, right string) {
	return p.text[max(0, s.start-contextBytes):s.start], p.text[s.end:min(len(p.text), s.end+contextBytes)]
}
