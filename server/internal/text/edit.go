package text

import (
	"time"
	"unicode"
	"unicode/utf8"
)

// An Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Insert returns the edit that adds s at offset.
func Insert(offset int, s string) Edit { return Edit{Start: offset, End: offset, Text: s} }

// IsEmpty reports whether the edit neither removes nor adds anything.
func (e Edit) IsEmpty() bool { return e.Start == e.End && e.Text == "" }

// Growth returns the change in the document's length.
func (e Edit) Growth() int { return len(e.Text) - (e.End - e.Start) }

// Shift maps an offset from before the edit to after it. An offset at an
// insertion, or inside the replaced range, lands after the new text.
func (e Edit) Shift(offset int) int {
	switch {
	case offset >= e.End:
		return offset + e.Growth()
	case offset > e.Start:
		return e.Start + len(e.Text)
	}
	return offset
}

// Minimal drops the whole runes at both ends that the edit leaves as they are in d.
func (e Edit) Minimal(d Doc) Edit {
	old := d.Slice(e.Start, e.End)
	head := CommonPrefix(old, e.Text)
	tail := CommonSuffix(old[head:], e.Text[head:])
	return Edit{Start: e.Start + head, End: e.Start + len(old) - tail, Text: e.Text[head : len(e.Text)-tail]}
}

// CommonPrefix returns the length in bytes of the whole runes that start both strings.
func CommonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && (insideRune(a, n) || insideRune(b, n)) {
		n--
	}
	return n
}

// CommonSuffix returns the length in bytes of the whole runes that end both strings.
func CommonSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && insideRune(a, len(a)-n) {
		n--
	}
	return n
}

func insideRune(s string, at int) bool { return at < len(s) && !utf8.RuneStart(s[at]) }

// A File is one version of a document, with its names.
type File struct {
	// URI identifies the file to its editor.
	URI string
	// Path is slash-separated and relative to the workspace. It is only the
	// base name for a file outside the workspace or an unnamed buffer.
	Path string
	// Language is the LSP language identifier, or the editor's file type.
	Language string
	// Version is the editor's number for this text; 0 when it was read from disk.
	Version int
	Doc     Doc
	// Indent is the editor's setting for this file, or zero when it gave none.
	Indent IndentSetting
}

// A Change is one minimal edit that turned Before into After.
type Change struct {
	Before, After File
	Edit          Edit
	At            time.Time
	// Accepted is set when the edit came from a suggestion, not from typing.
	Accepted bool
}

// Removed returns the text that the change took out.
func (c Change) Removed() string { return c.Before.Doc.Slice(c.Edit.Start, c.Edit.End) }

// NonBlankCount counts the characters of s that are not white space: the keys that typing it takes.
func NonBlankCount(s string) int {
	weight := 0
	for _, r := range s {
		if !unicode.IsSpace(r) {
			weight++
		}
	}
	return weight
}
