package lsp

import (
	"unicode/utf16"
	"unicode/utf8"

	"snek/server/internal/text"
)

// Position is a place in a document. Both fields count from 0, Character in the negotiated units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// An encoding is the unit of a Position's Character.
type encoding string

const (
	utf8Units  encoding = "utf-8"
	utf16Units encoding = "utf-16"
	utf32Units encoding = "utf-32"
)

// unitsAt returns the units of the rune that starts with b, and 0 inside a rune.
func (e encoding) unitsAt(b byte) int {
	const fourByteLead = 0xF0
	switch {
	case !utf8.RuneStart(b):
		return 0
	case b >= fourByteLead && e == utf16Units:
		return utf16.RuneLen(utf8.MaxRune)
	}
	return 1
}

// offset clamps a position to its line and to a rune's start.
func (e encoding) offset(doc text.Doc, at Position) int {
	start, end := doc.LineStart(at.Line), doc.LineEnd(at.Line)
	if e == utf8Units {
		offset := start + min(max(at.Character, 0), end-start)
		for offset > start && offset < end && !utf8.RuneStart(doc.Slice(offset, offset+1)[0]) {
			offset--
		}
		return offset
	}
	offset, left := start, max(at.Character, 0)
	for chunk := range doc.Chunks(start, end) {
		for i := range len(chunk) {
			if left -= e.unitsAt(chunk[i]); left < 0 {
				return offset + i
			}
		}
		offset += len(chunk)
	}
	return end
}

func (e encoding) position(doc text.Doc, offset int) Position {
	line := doc.LineAt(offset)
	start := doc.LineStart(line)
	if e == utf8Units {
		return Position{line, offset - start}
	}
	units := 0
	for chunk := range doc.Chunks(start, offset) {
		for i := range len(chunk) {
			units += e.unitsAt(chunk[i])
		}
	}
	return Position{line, units}
}

func (e encoding) span(doc text.Doc, edit text.Edit) Range {
	return Range{e.position(doc, edit.Start), e.position(doc, edit.End)}
}
