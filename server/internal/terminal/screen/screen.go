// Package screen keeps the text that a terminal's byte stream leaves on its screen and in its
// scrollback. It follows tmux where terminals differ, keeps no colours, and answers no query.
package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// The largest screen. A larger one is treated as this size.
const (
	MaxCols = 1024
	MaxRows = 512
)

// A Point is a cell. Rows count from the first that the terminal ever had, so a Point outlives scrolling.
type Point struct{ Row, Col int }

// A Screen is an io.Writer for a terminal's output. It is not safe for concurrent use.
type Screen struct {
	cols, rows int
	// grid is main or alternate.
	*grid
	main, alternate grid
	// first and last are the rows that scroll.
	first, last int
	modes
	tabStops []bool
	clusters clusters
	// printed is the last character, which a program may ask to repeat.
	printed rune

	// top is the number of rows that have left the main screen.
	top        int
	scrollback scrollback
	span       span
	scratch    []byte

	parser *ansi.Parser
	// partial holds the first bytes of a character that a write has cut.
	partial []byte
	// pending counts the bytes of the open escape sequence.
	pending int
	command func(payload string)
}

type modes struct{ noWrap, insert, origin bool }

// New returns an empty screen, which passes the payload of each operating system command (OSC) to command.
func New(cols, rows int, command func(payload string)) *Screen {
	s := &Screen{cols: clamp(cols, 1, MaxCols), rows: clamp(rows, 1, MaxRows), command: command}
	s.main.lines, s.alternate.lines = make([]line, s.rows), make([]line, s.rows)
	s.grid, s.parser = &s.main, s.newParser()
	s.resetLayout()
	return s
}

// resetLayout restores the scrolling region and the tab stops.
func (s *Screen) resetLayout() {
	s.first, s.last, s.tabStops = 0, s.rows-1, make([]bool, s.cols)
	for col := 8; col < s.cols; col += 8 {
		s.tabStops[col] = true
	}
}

func (s *Screen) Size() (cols, rows int) { return s.cols, s.rows }

// Cursor is relative to the screen.
func (s *Screen) Cursor() (col, row int) { return min(s.col, s.cols-1), s.row }

func (s *Screen) IsAlternate() bool { return s.grid == &s.alternate }

// Top is the number of the main screen's first row.
func (s *Screen) Top() int { return s.top }

// Visible returns one line for each row, up to the last that holds text.
func (s *Screen) Visible() string {
	var text []byte
	for _, l := range s.lines[:s.used()] {
		text = append(s.clusters.appendText(text, trimmed(l.cells)), '\n')
	}
	return strings.TrimSuffix(string(text), "\n")
}

// Scrollback returns the rows kept above the screen, with wrapped ones joined, and their number.
func (s *Screen) Scrollback() (text string, rows int) {
	return strings.TrimSuffix(string(s.scrollback.text[s.scrollback.start:]), "\n"), s.scrollback.rows()
}

// retire moves the main screen's first row into the scrollback. The caller takes it off the screen.
func (s *Screen) retire(l line) {
	s.scratch = s.appendLine(s.scratch[:0], l, 0)
	s.scrollback.add(s.scratch)
	switch start := s.span.start; {
	case s.top == start.Row && start.Col > 0:
		s.span.text.add(s.appendLine(s.scratch[:0], l, start.Col))
	case s.top >= start.Row:
		s.span.text.add(s.scratch)
	}
	s.top++
}

// appendLine appends a row's text from a column on, and a line feed unless the row wraps.
func (s *Screen) appendLine(text []byte, l line, from int) []byte {
	cells := l.cells[min(from, len(l.cells)):]
	if l.wraps {
		return s.clusters.appendText(text, cells)
	}
	return append(s.clusters.appendText(text, trimmed(cells)), '\n')
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
