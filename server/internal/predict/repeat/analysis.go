package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxPatternLines is the most lines that one pattern covers.
	maxPatternLines = 8
	// maxHunks is how many hunks are analyzed of an edit that changed many places at once.
	maxHunks = 6
	// contextBytes is how much text on each side of a match is kept for comparison.
	contextBytes = 96
)

// An editAnalysis holds the examples found in one of the user's edits. before and after identify the edit.
type editAnalysis struct {
	before, after text.Doc
	examples      []*example
	trials        []trial
}

func (l *editAnalysis) has(key string) bool {
	return slices.ContainsFunc(l.examples, func(e *example) bool { return e.key == key })
}

// An example is a rule that would have made one of the user's edits, with the place of that edit.
type example struct {
	rule rule
	key  string
	uri  string
	// at is where the changed text starts, in the file after the edit.
	at int
	// scope is the function whose local was renamed, in the same file.
	scope span
	// line is the line that the rule matched, and left and right are the text on each side of the match.
	line        []syntax.Token
	left, right string
	// kind says whether the match was in code, a string or a comment.
	kind syntax.Kind
	// change is the whole hunk, and similarityKept is the similarity of its two sides. editLines counts the changed
	// lines of the edit that it is part of.
	change         *lineChange
	similarityKept float64
	editLines      int
	// coverage is the fraction of the hunk's changed tokens that the rule explains.
	coverage float64
	// breaking is set when the code is broken until other places get the same edit, as after a rename.
	breaking bool
	// written is the range of the hunk's lines after the edit, and changesLineCount is set when their number changed.
	written          span
	changesLineCount bool
	// source and result are fingerprints of the line before and after the edit.
	source, result uint64
	stats          ruleStats
	// exhausted is the last distant search for this rule that found nothing.
	exhausted distantSearchKey
}

// mergeContinued joins history entries that are one edit, such as a word that was typed with a long pause.
func mergeContinued(entries []text.Change) []text.Change {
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
	if end-start > syntax.MaxLineBytes {
		return false
	}
	between := later.Before.Doc.Slice(start, end)
	return syntax.WordEnd(between, 0) == len(between) || !earlier.Accepted && !later.Accepted && !strings.Contains(between, "\n")
}

// analyze returns the examples of every rule that would have made a change, and the trials of the earlier rules.
func analyze(change text.Change, earlier []*activeRule, ws *workspace) *editAnalysis {
	l := &editAnalysis{before: change.Before.Doc, after: change.After.Doc}
	h := hunk{was: ws.windowAround(change.Before, change.Edit.Start), now: ws.windowAround(change.After, change.Edit.Start), workspace: ws}
	edits := byLine(change.Before.Doc, change.Edit.Hunks(change.Before.Doc))
	growth, lines := 0, 0
	for i, edit := range edits {
		h.old = span{edit.Start - h.was.Base, edit.End - h.was.Base}
		h.new.Start = edit.Start + growth - h.now.Base
		h.new.End = h.new.Start + len(edit.Text)
		growth += edit.Growth()
		if i >= len(edits)-maxHunks && h.isWithinLimits() {
			h.change = h.was.lineChangeOf(h.old, h.now.slice(h.new))
			trials, examples := h.trials(earlier), h.examples()
			// A step of a rename that is spelt another way, as in {old: new}, is no pattern of its own.
			if i := slices.IndexFunc(trials, func(t trial) bool { return t.exact && t.required }); i >= 0 &&
				!slices.ContainsFunc(examples, func(e *example) bool { return e.key == trials[i].key }) {
				examples = nil
			}
			l.trials, l.examples = append(l.trials, trials...), append(l.examples, examples...)
		}
		lines += max(strings.Count(edit.Text, "\n"), strings.Count(change.Before.Doc.Slice(edit.Start, edit.End), "\n"), 1)
	}
	for _, e := range l.examples {
		e.editLines, e.similarityKept = lines, similarity(e.change.before, e.change.after)
	}
	return l
}

// dropRedundant removes a hunk's other examples when a breaking rule explains the whole hunk.
func (l *editAnalysis) dropRedundant() {
	all := slices.Clone(l.examples)
	l.examples = slices.DeleteFunc(l.examples, func(e *example) bool {
		_, renamesSubwords := e.rule.(subwordRename)
		return !e.stats.breaking && !renamesSubwords && slices.ContainsFunc(all, func(other *example) bool {
			_, loose := other.rule.(subwordRename)
			return other.stats.breaking && !loose && other.coverage == 1 && other.written == e.written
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
