package repeat

import (
	"strings"

	"snek/server/internal/text"
)

const (
	// pageReach is how much text a page holds on each side of its centre.
	pageReach = 32 << 10
	// maxLine is the longest line that teaches or takes an edit.
	maxLine = 1024
)

// A page is a run of a file's lines. Rules work on pages, with offsets into text.
type page struct {
	file text.File
	// base is where text starts in the file.
	base int
	text string
	// onDisk is set for a whole file from the index, whose Doc is not built until it is needed.
	onDisk bool
}

func pageAround(file text.File, centre int) *page {
	doc := file.Doc
	start, end := max(centre-pageReach, 0), centre+pageReach
	if line := doc.LineStart(doc.LineAt(start)); start-line <= maxLine {
		start = line
	}
	if line := doc.LineStart(doc.LineAt(end) + 1); line-end <= maxLine {
		end = line
	}
	return &page{file: file, base: start, text: doc.Slice(start, end)}
}

func (p *page) lineStart(at int) int { return strings.LastIndexByte(p.text[:at], '\n') + 1 }

func (p *page) lineEnd(at int) int {
	if found := strings.IndexByte(p.text[at:], '\n'); found >= 0 {
		return at + found
	}
	return len(p.text)
}

// nextLine returns the start of the line after the one that holds at.
func (p *page) nextLine(at int) int { return min(p.lineEnd(at)+1, len(p.text)) }

func (p *page) line(at int) string { return p.text[p.lineStart(at):p.lineEnd(at)] }

// around returns the line's text on both sides of the word at an offset.
func (p *page) around(at int) (before, after string) {
	return p.text[p.lineStart(at):at], p.text[wordEnd(p.text, at):p.lineEnd(at)]
}

func (p *page) register(at int) register { return registerAt(p.line(at), at-p.lineStart(at)) }

// essence returns what an edit removes and adds, without the ends that it leaves as they are.
func (p *page) essence(edit text.Edit) (removed, added string) {
	old := p.text[edit.Start:edit.End]
	head := text.CommonPrefix(old, edit.Text)
	tail := text.CommonSuffix(old[head:], edit.Text[head:])
	return old[head : len(old)-tail], edit.Text[head : len(edit.Text)-tail]
}

// A span is a range of bytes.
type span struct{ start, end int }

func (p *page) slice(s span) string { return p.text[s.start:s.end] }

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
