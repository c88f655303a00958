// Package rewrite is what the next-edit formats share: it picks a small masked
// region for a model to rewrite, renders recent edits, and turns the rewritten
// region into edits that lose no text.
package rewrite

import (
	"strings"

	"snek/server/internal/history"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

// A Region is the part of a file that a model may change.
type Region struct {
	// Text is masked but not escaped. It ends in a newline even where the file has none.
	Text string
	// Start and End are offsets in the file.
	Start, End int

	file    text.File
	cursor  int
	history history.Log
}

// Span returns the region from start up to end.
func Span(req predict.Request, start, end int) Region {
	r := Region{Text: Masked(req.File.Doc, start, end), Start: start, End: end, file: req.File, cursor: req.Cursor, history: req.History}
	if !strings.HasSuffix(r.Text, "\n") || end == req.Cursor && end == req.File.Doc.Len() {
		r.Text += "\n"
	}
	return r
}

// Masked returns a range of a document without its secrets, even those that reach into it from outside.
func Masked(doc text.Doc, start, end int) string {
	from := max(start-privacy.MaskReach, 0)
	return privacy.Mask(doc.Slice(from, end+privacy.MaskReach))[start-from : end-from]
}

// Around returns the cursor's line and up to reach lines on each side, within room bytes once escaped.
// In a line that is longer than room, it returns the part around the cursor.
func Around(req predict.Request, reach, room int) Region {
	doc := req.File.Doc
	req.Cursor = min(max(req.Cursor, 0), doc.Len())
	// cost is a line's size in a prompt, found without copying a huge one.
	cost := func(line int) int {
		if size := doc.LineEnd(line) - doc.LineStart(line); size >= room {
			return size + 1
		}
		return len(Escape(doc.Line(line) + "\n"))
	}
	line := doc.LineAt(req.Cursor)
	left := room - cost(line)
	if left < 0 {
		return withinLine(req, room)
	}
	take := func(other int) bool {
		if other < 0 || other >= doc.Lines() || max(other-line, line-other) > reach || cost(other) > left {
			return false
		}
		left -= cost(other)
		return true
	}
	first, last := line, line
	for grew := true; grew; {
		if grew = take(last + 1); grew {
			last++
		}
		if take(first - 1) {
			first, grew = first-1, true
		}
	}
	return Span(req, doc.LineStart(first), doc.LineStart(last+1))
}

// withinLine takes half of the room, since escaping at most doubles a text.
func withinLine(req predict.Request, room int) Region {
	doc, half := req.File.Doc, room/4-1
	line := doc.LineAt(req.Cursor)
	before := prompt.Tail(doc.Slice(max(doc.LineStart(line), req.Cursor-room), req.Cursor), half)
	after := prompt.Head(doc.Slice(req.Cursor, min(doc.LineEnd(line), req.Cursor+room)), half)
	return Span(req, req.Cursor-len(before), req.Cursor+len(after))
}

// Part returns the region between two offsets in Text, which lie at the starts of lines.
func (r Region) Part(from, to int) Region {
	r.Text, r.Start, r.End = r.Text[from:to], r.Start+from, min(r.Start+to, r.End)
	return r
}

// Shown returns the region as a prompt has it, with marker at the cursor if that lies inside.
func (r Region) Shown(marker string) string {
	at := r.cursor - r.Start
	if marker == "" || at < 0 || at >= len(r.Text) {
		return Escape(r.Text)
	}
	return Escape(r.Text[:at]) + marker + Escape(r.Text[at:])
}

// Lines returns the first and the last line of the region, counting from 1.
func (r Region) Lines() (first, last int) {
	first = r.file.Doc.LineAt(r.Start) + 1
	return first, first + strings.Count(r.Text, "\n") - 1
}

// surroundings returns the escaped lines on each side, within room bytes in all.
// Each is empty or ends in a newline, and atStart says that nothing comes before them.
func (r Region) surroundings(room int) (before, after string, atStart bool) {
	doc := r.file.Doc
	ahead := min(doc.Len()-r.End+1, max(room/3, room-r.Start))
	behind := room - ahead

	whole := Escape(Masked(doc, max(r.Start-behind-1, 0), r.Start))
	before = prompt.Tail(whole, behind)
	if atStart = r.Start <= behind && before == whole; !atStart {
		_, before, _ = strings.Cut(before, "\n")
	}
	after = Masked(doc, r.End, min(r.End+ahead, doc.Len()))
	if r.End+ahead > doc.Len() && after != "" && !strings.HasSuffix(after, "\n") {
		after += "\n"
	}
	return wholeLines(before), wholeLines(prompt.Head(Escape(after), ahead)), atStart
}

func wholeLines(s string) string { return s[:strings.LastIndexByte(s, '\n')+1] }
