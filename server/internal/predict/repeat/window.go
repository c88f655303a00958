package repeat

import (
	"strings"

	"snek/server/internal/text"
)

const (
	// windowRadius is how much text a window holds on each side of its centre.
	windowRadius = 32 << 10
	// maxLineBytes is the longest line that is analyzed or edited.
	maxLineBytes = 1024
)

// A window is a run of a file's lines, copied out of the rope. Rules work on windows, with offsets into text.
type window struct {
	file text.File
	// base is where text starts in the file.
	base int
	text string
	// onDisk is set for a whole file from the index, whose Doc is not built until it is needed.
	onDisk bool
}

func windowAround(file text.File, centre int) *window {
	doc := file.Doc
	start, end := max(centre-windowRadius, 0), centre+windowRadius
	if line := doc.LineStart(doc.LineAt(start)); start-line <= maxLineBytes {
		start = line
	}
	if line := doc.LineStart(doc.LineAt(end) + 1); line-end <= maxLineBytes {
		end = line
	}
	return &window{file: file, base: start, text: doc.Slice(start, end)}
}

func (w *window) lineStart(at int) int { return strings.LastIndexByte(w.text[:at], '\n') + 1 }

func (w *window) lineEnd(at int) int {
	if found := strings.IndexByte(w.text[at:], '\n'); found >= 0 {
		return at + found
	}
	return len(w.text)
}

// nextLine returns the start of the line after the one that holds at.
func (w *window) nextLine(at int) int { return min(w.lineEnd(at)+1, len(w.text)) }

func (w *window) line(at int) string { return w.text[w.lineStart(at):w.lineEnd(at)] }

// around returns the line's text on both sides of the word at an offset.
func (w *window) around(at int) (before, after string) {
	return w.text[w.lineStart(at):at], w.text[wordEnd(w.text, at):w.lineEnd(at)]
}

func (w *window) lexicalContext(at int) lexicalContext {
	return lexicalContextAt(w.line(at), at-w.lineStart(at))
}

// minimalChange returns what an edit removes and adds, without the prefix and suffix that it leaves unchanged.
func (w *window) minimalChange(edit text.Edit) (removed, added string) {
	old := w.text[edit.Start:edit.End]
	head := text.CommonPrefix(old, edit.Text)
	tail := text.CommonSuffix(old[head:], edit.Text[head:])
	return old[head : len(old)-tail], edit.Text[head : len(edit.Text)-tail]
}

// A span is a range of bytes.
type span struct{ start, end int }

func (w *window) slice(s span) string { return w.text[s.start:s.end] }

func (s span) holds(offset int) bool { return s.start <= offset && offset < s.end }

func (s span) replacedBy(updated string) text.Edit {
	return text.Edit{Start: s.start, End: s.end, Text: updated}
}

// after returns where a run of lines is after an edit.
func (s span) after(edit text.Edit) span {
	if s.start == s.end {
		return s
	}
	return span{edit.Shift(s.start), edit.Shift(s.end-1) + 1}
}
