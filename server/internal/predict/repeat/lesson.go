package repeat

import (
	"slices"
	"strings"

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

// dropGuesses forgets the other readings of a hunk that a forced rule explains in full.
func (l *lesson) dropGuesses() {
	all := slices.Clone(l.examples)
	l.examples = slices.DeleteFunc(l.examples, func(e *example) bool {
		_, respells := e.rule.(respelling)
		return !e.trail.forced && !respells && slices.ContainsFunc(all, func(other *example) bool {
			_, loose := other.rule.(respelling)
			return other.trail.forced && !loose && other.share == 1 && other.written == e.written
		})
	})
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
