package engine

import (
	"slices"

	"snek/server/internal/text"
)

const maxAccepts = 32

// An acceptLog holds the latest accepts, oldest first, in order to recognise an undo of one. Editors report an undo as any other edit.
type acceptLog []acceptedEdit

// An acceptedEdit is a file as it was before an accept, and the range of it that the suggestion would replace.
type acceptedEdit struct {
	before     text.File
	start, end int
}

func (l acceptLog) with(s Suggestion) acceptLog {
	edit := text.Combine(s.File.Doc, s.Step)
	return append(slices.Clip(l[max(0, len(l)+1-maxAccepts):]), acceptedEdit{s.File, edit.Start, edit.End})
}

func (l acceptLog) withoutLast() acceptLog { return l[:len(l)-1] }

// undoneBy reports whether an edit from one text to another takes back the latest accept.
func (l acceptLog) undoneBy(from, to text.File) bool {
	return len(l) > 0 && !l[len(l)-1].isAbsentFrom(from) && l[len(l)-1].isAbsentFrom(to)
}

// isAbsentFrom reports whether a file is as it was before the accept, judging by its size and the text near the edit.
func (a acceptedEdit) isAbsentFrom(file text.File) bool {
	const margin = 256
	start, end := a.start-margin, a.end+margin
	return file.URI == a.before.URI && file.Doc.Len() == a.before.Doc.Len() && file.Doc.Slice(start, end) == a.before.Doc.Slice(start, end)
}
