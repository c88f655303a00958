package pattern

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

const (
	// maxLessonLines is the most lines that one pattern covers.
	maxLessonLines = 8
	// maxLessonHunks bounds what is read of an edit that changed many places at once.
	maxLessonHunks = 6
	contextBytes   = 96
)

// A lesson is what one of the user's edits teaches.
type lesson struct {
	before, after text.Doc
	examples      []*example
}

// An example is one reading of an edit: a rule that would have made it, and where.
type example struct {
	rule rule
	key  string
	uri  string
	// at is where the changed text starts, in the file after the edit.
	at int
	// scope is the function whose local was renamed, in the same file.
	scope span
	// line is the line that the rule matched, and left and right lie around the match.
	line        []token
	left, right string
	// share is the part of the line's change that the rule explains.
	share float64
	// forced is set when the code is broken until the other places follow, as after a rename.
	forced bool
	// written is the lines that the edit left, and reshapes is set when their number changed.
	written  span
	reshapes bool
	// source and result identify the text that the edit found and left.
	source, result uint64
	trail          trail
	// exhausted is the search for distant places that last found none.
	exhausted quest
}

// A hunk is a run of changed lines, in the pages before and after an edit.
type hunk struct {
	was, now *page
	old, new span
	index    *index.Snapshot
}

// A span is a range of a page's text.
type span struct{ start, end int }

func (p *page) slice(s span) string { return p.text[s.start:s.end] }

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

// steps joins entries that continue each other, such as a word that was typed with a long pause.
func steps(entries []text.Change) []text.Change {
	joined := make([]text.Change, 0, len(entries))
	for _, entry := range entries {
		if last := len(joined) - 1; last >= 0 && continues(joined[last], entry) {
			earlier := joined[last]
			start := min(earlier.Edit.Start, entry.Edit.Start)
			end := max(earlier.Edit.Start+len(earlier.Edit.Text), entry.Edit.End)
			whole := text.Edit{Start: start, End: end - earlier.Edit.Growth(), Text: entry.After.Doc.Slice(start, end+entry.Edit.Growth())}
			entry.Before, entry.Edit, joined = earlier.Before, whole, joined[:last]
		}
		joined = append(joined, entry)
	}
	return joined
}

func continues(earlier, later text.Change) bool {
	if earlier.After.Doc != later.Before.Doc {
		return false
	}
	start := min(earlier.Edit.Start+len(earlier.Edit.Text), later.Edit.End)
	end := max(earlier.Edit.Start, later.Edit.Start)
	if end-start > maxLine {
		return false
	}
	between := later.Before.Doc.Slice(start, end)
	return wordEnd(between, 0) == len(between) || !earlier.Accepted && !later.Accepted && !strings.Contains(between, "\n")
}

// learn reads one edit in every way that it can.
func learn(change text.Change, snapshot *index.Snapshot) *lesson {
	l := &lesson{before: change.Before.Doc, after: change.After.Doc}
	h := hunk{was: pageAround(change.Before, change.Edit.Start), now: pageAround(change.After, change.Edit.Start), index: snapshot}
	edits := byLine(change.Before.Doc, change.Edit.Hunks(change.Before.Doc))
	growth := 0
	for i, edit := range edits {
		h.old = span{edit.Start - h.was.base, edit.End - h.was.base}
		h.new.start = edit.Start + growth - h.now.base
		h.new.end = h.new.start + len(edit.Text)
		growth += edit.Growth()
		if i >= len(edits)-maxLessonHunks && h.isLegible() {
			l.examples = append(l.examples, h.examples()...)
		}
	}
	return l
}

// byLine cuts each hunk that keeps its number of lines into one for each line.
func byLine(doc text.Doc, hunks []text.Edit) (edits []text.Edit) {
	for _, edit := range hunks {
		old, updated := text.SplitLines(doc.Slice(edit.Start, edit.End)), text.SplitLines(edit.Text)
		if len(old) != len(updated) {
			edits = append(edits, edit)
			continue
		}
		for i, line := range old {
			edits = append(edits, text.Edit{Start: edit.Start, End: edit.Start + len(line), Text: updated[i]})
			edit.Start += len(line)
		}
	}
	return edits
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
	found = append(found, h.marginExamples()...)
	if len(differences) == 0 {
		return found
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
