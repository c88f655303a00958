package journal

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"snek/server/internal/langserver"
	"snek/server/internal/stage"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxRefined is the size past which a change is not searched for the parts that it kept.
const maxRefined = 64 << 10

// A Mark is a range of the file at an absolute Path, at some moment.
type Mark struct {
	Path       string
	Start, End int
	moment     int
}

// Mark returns a mark in this view.
func (t Texts) Mark(file text.File, start, end int) Mark {
	return Mark{langserver.PathOf(file.URI), start, end, t.count}
}

// Marks returns the locations whose files can be read, in order and each once, and whether that is all of them.
func (t Texts) Marks(locations []langserver.Location) (marks []Mark, all bool) {
	files, all := map[string]text.File{}, true
	for _, location := range locations {
		file, known := files[location.Path]
		if !known {
			file, _ = t.File(location.Path)
			files[location.Path] = file
		}
		if file.URI == "" {
			all = false
			continue
		}
		start, end := location.Offsets(file.Doc)
		marks = append(marks, t.Mark(file, start, end))
	}
	slices.SortFunc(marks, Mark.Compare)
	return slices.Compact(marks), all
}

// Compare orders marks by file and place.
func (m Mark) Compare(other Mark) int {
	return cmp.Or(cmp.Compare(m.Path, other.Path), cmp.Compare(m.Start, other.Start))
}

// Holds reports whether another mark of the same moment lies within this one.
func (m Mark) Holds(other Mark) bool {
	return m.Path == other.Path && m.Start <= other.Start && other.End <= m.End
}

// Follow brings a mark up to this view. Text that is written within it, or at either end, becomes part
// of it. It fails if the mark is too old, or a change has taken its start along with what came before.
func (t Texts) Follow(m Mark) (Mark, bool) {
	behind := t.count - m.moment
	if behind < 0 || behind > len(t.entries) {
		return m, false
	}
	for _, e := range t.entries[len(t.entries)-behind:] {
		if e.path != m.Path {
			continue
		}
		edits := []text.Edit{e.Edit}
		// An editor reports several edits to a line as one.
		if e.Edit.Start < m.End && e.Edit.End > m.Start && (e.Edit.Start < m.Start || e.Edit.End > m.End) &&
			e.Edit.Text != "" && e.Edit.End-e.Edit.Start < maxRefined {
			edits = stage.Refine(e.Before.Doc, edits)
		}
		for _, edit := range slices.Backward(edits) {
			switch {
			case edit.Start > m.End || edit.Start == m.End && edit.End > m.End:
			case edit.Start < m.Start && edit.End <= m.Start, edit.End == m.Start && strings.HasSuffix(edit.Text, "\n"):
				m.Start, m.End = m.Start+edit.Growth(), m.End+edit.Growth()
			case edit.Start < m.Start:
				return m, false
			default:
				m.End = max(m.End, edit.End) + edit.Growth()
			}
		}
	}
	m.moment = t.count
	return m, true
}

// Slice returns the text from one offset of a file up to another.
func (t Texts) Slice(path string, start, end int) string {
	if file, isOpen := t.open[path]; isOpen {
		return file.Doc.Slice(start, end)
	}
	_, content, _ := t.saved(path)
	start = min(max(start, 0), len(content))
	return content[start:min(max(end, start), len(content))]
}

// Find narrows a mark of this view to the first place where it holds a whole word.
func (t Texts) Find(m Mark, word string) (Mark, bool) {
	const margin = 4 // the longest rune
	from := max(m.Start-margin, 0)
	around := t.Slice(m.Path, from, m.End+margin)
	for at := m.Start - from; at+len(word) <= min(m.End-from, len(around)); at++ {
		if strings.HasPrefix(around[at:], word) && syntax.WordStart(around, at) == at && syntax.WordEnd(around, at) == at+len(word) {
			m.Start, m.End = from+at, from+at+len(word)
			return m, true
		}
	}
	return m, false
}

// Writes yields the changes that wrote or erased text within a mark of this view, the newest first.
// With each comes a mark, to be followed, of all the text that the change left.
func (t Texts) Writes(m Mark) iter.Seq2[text.Change, Mark] {
	return func(yield func(text.Change, Mark) bool) {
		start, end := m.Start, m.End
		for i, e := range slices.Backward(t.entries) {
			if e.path != m.Path {
				continue
			}
			undo := text.Edit{Start: e.Edit.Start, End: e.Edit.Start + len(e.Edit.Text), Text: e.Removed()}
			erasedBeside := e.Edit.Text == "" && start <= undo.Start && undo.Start <= end && syntax.WordEnd(undo.Text, 0) == len(undo.Text)
			if (undo.Start < end && undo.End > start || erasedBeside) &&
				!yield(e.Change, Mark{m.Path, undo.Start, undo.End, t.count - len(t.entries) + i + 1}) {
				return
			}
			if undo.Start <= start && end <= undo.End {
				return // None of the text is older.
			}
			start, end = undo.Shift(start), undo.Shift(end)
		}
	}
}
