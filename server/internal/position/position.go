// Package position converts between byte offsets and LSP's positions.
package position

import (
	"unicode/utf16"
	"unicode/utf8"

	"snek/server/internal/text"
)

// Position is a place in a document. Both fields count from 0, Character in an Encoding's units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// An Encoding is the unit of a Position's Character.
type Encoding string

// LSP's encodings.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

// unitsAt returns the units of the rune that starts with b, and 0 inside a rune.
func (e Encoding) unitsAt(b byte) int {
	const fourByteLead = 0xF0
	switch {
	case !utf8.RuneStart(b):
		return 0
	case b >= fourByteLead && e != UTF32:
		return utf16.RuneLen(utf8.MaxRune)
	}
	return 1
}

// Offset clamps a position to its line and to a rune's start.
func (e Encoding) Offset(doc text.Doc, at Position) int {
	start, end := doc.LineStart(at.Line), doc.LineEnd(at.Line)
	if e == UTF8 {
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

// Position is the inverse of Offset.
func (e Encoding) Position(doc text.Doc, offset int) Position {
	line := doc.LineAt(offset)
	start := doc.LineStart(line)
	if e == UTF8 {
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

// Range returns the positions of two offsets.
func (e Encoding) Range(doc text.Doc, start, end int) Range {
	return Range{e.Position(doc, start), e.Position(doc, end)}
}

// Offsets returns a range's offsets, the lower one first.
func (e Encoding) Offsets(doc text.Doc, r Range) (start, end int) {
	start, end = e.Offset(doc, r.Start), e.Offset(doc, r.End)
	return min(start, end), max(start, end)
}
