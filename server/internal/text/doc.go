// Package text holds immutable documents, edits and diffs.
//
// Positions are byte offsets, lines count from 0, and every line ends in LF:
// other encodings and line ends stay at the protocol's edge.
package text

import (
	"iter"
	"strings"
)

// Opaque stands in for a byte that is not text, such as invalid UTF-8, so that
// columns stay exact. No suggestion may contain it or replace it.
const Opaque = "\x7f"

// A Doc is an immutable text. Edits and look-ups take logarithmic time, and
// out-of-range arguments are clamped. The zero Doc is empty. Two Docs compare
// equal when they are the same value, not merely the same text.
type Doc struct{ root *node }

// New returns a document holding s.
func New(s string) Doc { return Doc{build(s)} }

// Len returns the size in bytes.
func (d Doc) Len() int {
	if d.root == nil {
		return 0
	}
	return d.root.size
}

// Lines counts the lines, including the empty one after a final newline.
func (d Doc) Lines() int {
	if d.root == nil {
		return 1
	}
	return d.root.newlines + 1
}

func (d Doc) clamp(start, end int) (int, int) {
	start = min(max(start, 0), d.Len())
	return start, min(max(end, start), d.Len())
}

// Chunks yields the range in pieces without copying. A piece may end inside a rune.
func (d Doc) Chunks(start, end int) iter.Seq[string] {
	start, end = d.clamp(start, end)
	return func(yield func(string) bool) {
		if start < end {
			d.root.walk(start, end, yield)
		}
	}
}

// Slice returns a copy of the bytes from start up to end.
func (d Doc) Slice(start, end int) string {
	start, end = d.clamp(start, end)
	var out strings.Builder
	out.Grow(end - start)
	for chunk := range d.Chunks(start, end) {
		out.WriteString(chunk)
	}
	return out.String()
}

// String returns the whole text. Its cost grows with the file: keep it off the typing path.
func (d Doc) String() string { return d.Slice(0, d.Len()) }

// LineAt returns the line that holds offset.
func (d Doc) LineAt(offset int) int {
	if d.root == nil {
		return 0
	}
	offset, _ = d.clamp(offset, offset)
	return d.root.newlinesBefore(offset)
}

// LineStart returns the offset of a line's first byte, or Len past the last line.
func (d Doc) LineStart(line int) int {
	switch {
	case line <= 0:
		return 0
	case line >= d.Lines():
		return d.Len()
	}
	return d.root.afterNewline(line)
}

// LineEnd returns the offset of a line's newline, or Len for the last line.
func (d Doc) LineEnd(line int) int {
	if line = max(line, 0); line >= d.Lines()-1 {
		return d.Len()
	}
	return d.LineStart(line+1) - 1
}

// Line returns a line without its newline.
func (d Doc) Line(line int) string { return d.Slice(d.LineStart(line), d.LineEnd(line)) }

// Apply returns the document after edits, which must be sorted and must not overlap.
func (d Doc) Apply(edits ...Edit) Doc {
	for i := len(edits) - 1; i >= 0; i-- {
		start, end := d.clamp(edits[i].Start, edits[i].End)
		d = Doc{d.root.replace(start, end, edits[i].Text)}
	}
	return d
}
