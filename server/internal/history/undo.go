package history

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// undoDepth is how many of a file's entries count as what the user just did.
const undoDepth = 4

// Undoes reports whether an edit to file would revert something that the user just did there.
func (l Log) Undoes(file text.File, edit text.Edit) bool {
	if l.latest.After.URI == file.URI && l.latest.After.Doc.Len() == file.Doc.Len() &&
		sameResult(file.Doc, inverse(l.latest), edit) {
		return true
	}
	var later []text.Edit
	length := file.Doc.Len()
	for _, entry := range slices.Backward(l.entries) {
		if entry.After.URI != file.URI {
			continue
		}
		if len(later) == undoDepth || entry.After.Doc.Len() != length {
			break
		}
		if undo, ok := rebase(inverse(entry), later); ok && sameResult(file.Doc, undo, edit) {
			return true
		}
		later, length = append(later, entry.Edit), entry.Before.Doc.Len()
	}
	return false
}

func inverse(c text.Change) text.Edit {
	return text.Edit{Start: c.Edit.Start, End: c.Edit.Start + len(c.Edit.Text), Text: c.Removed()}
}

// rebase moves an edit past later ones, given newest first. It fails where they overlap.
func rebase(edit text.Edit, later []text.Edit) (text.Edit, bool) {
	for _, other := range slices.Backward(later) {
		switch {
		case other.End <= edit.Start:
			edit = edit.Moved(other.Growth())
		case other.Start < edit.End:
			return text.Edit{}, false
		}
	}
	return edit, true
}

// sameResult reports whether two edits give the same text. White space counts
// only when it is all that undo changes.
func sameResult(doc text.Doc, undo, edit text.Edit) bool {
	start, end := min(undo.Start, edit.Start), max(undo.End, edit.End)
	growth := func(e text.Edit) int { return len(squash(e.Text)) - len(squash(doc.Slice(e.Start, e.End))) }
	if end-start > maxEntryBytes || growth(undo) != growth(edit) {
		return false
	}
	result := func(e text.Edit) string { return doc.Slice(start, e.Start) + e.Text + doc.Slice(e.End, end) }
	undone, edited := result(undo), result(edit)
	return undone == edited || squash(undone) == squash(edited) && squash(undone) != squash(doc.Slice(start, end))
}

func squash(s string) string { return strings.Join(strings.Fields(s), "") }
