package nvimui

import (
	"slices"
	"strings"
	"time"
)

// Cell is one position on the screen. The right half of a wide character has no text.
type Cell struct {
	Text string
	// Groups names the highlight groups that colour the cell. A link shows as its target.
	Groups []string
}

// Frame is the screen at one moment. It never changes.
type Frame struct {
	At   time.Time
	Rows [][]Cell
	// CursorRow and CursorCol count from 0.
	CursorRow, CursorCol int
}

// Line returns the text of one row, without trailing spaces.
func (f *Frame) Line(row int) string {
	if row < 0 || row >= len(f.Rows) {
		return ""
	}
	var line strings.Builder
	for _, cell := range f.Rows[row] {
		line.WriteString(cell.Text)
	}
	return strings.TrimRight(line.String(), " ")
}

// String returns the text of every row.
func (f *Frame) String() string {
	lines := make([]string, len(f.Rows))
	for row := range f.Rows {
		lines[row] = f.Line(row)
	}
	return strings.Join(lines, "\n")
}

// Contains reports whether text is on the screen.
func (f *Frame) Contains(text string) bool {
	return strings.Contains(f.String(), text)
}

// Highlighted returns the text drawn in a highlight group, with a line for each row that has some.
func (f *Frame) Highlighted(group string) string {
	var lines []string
	for _, row := range f.Rows {
		var line strings.Builder
		for _, cell := range row {
			if slices.Contains(cell.Groups, group) {
				line.WriteString(cell.Text)
			}
		}
		if line.Len() > 0 {
			lines = append(lines, line.String())
		}
	}
	return strings.Join(lines, "\n")
}
