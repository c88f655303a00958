package screen

import "github.com/charmbracelet/x/ansi"

// execute obeys a control character.
func (s *Screen) execute(control byte) {
	switch control {
	case '\r':
		s.col = 0
	case '\n', '\v', '\f':
		s.lineFeed()
	case '\t':
		s.tab(1, 1)
	case '\b':
		if s.col > 0 {
			s.col--
		} else if s.row > 0 && s.lines[s.row-1].wraps {
			s.row, s.col = s.row-1, s.cols-1
		}
	}
}

// tab moves over n tab stops, to the right for a step of 1 and to the left for -1.
func (s *Screen) tab(n, step int) {
	for n > 0 && s.col+step >= 0 && s.col+step < s.cols {
		if s.col += step; s.tabStops[s.col] {
			n--
		}
	}
}

// escape obeys a sequence of ESC and one character.
func (s *Screen) escape(cmd ansi.Cmd) {
	switch cmd {
	case '7':
		s.saveCursor()
	case '8':
		s.restoreCursor()
	case 'D':
		s.lineFeed()
	case 'E':
		s.col = 0
		s.lineFeed()
	case 'H':
		s.tabStops[min(s.col, s.cols-1)] = true
	case 'M':
		if s.row == s.first {
			shiftDown(s.lines[s.first:s.last+1], 1)
		} else {
			s.row = max(s.row-1, 0)
		}
	case 'c':
		s.grid, s.modes = &s.main, modes{}
		s.resetLayout()
		s.clearScreen()
		s.moveTo(0, 0)
	}
}

// controlSequence obeys a sequence that begins with ESC [.
func (s *Screen) controlSequence(cmd ansi.Cmd, params ansi.Params) {
	if cmd == 'm' {
		return
	}
	param := func(i int) int {
		n, _, _ := params.Param(i, 0)
		return clamp(n, 0, 1<<16)
	}
	if final := cmd.Final(); cmd.Intermediate() == 0 && (final == 'h' || final == 'l') {
		for i := range params {
			s.setMode(cmd.Prefix(), param(i), final == 'h')
		}
		return
	}
	n, l := max(param(0), 1), &s.lines[s.row]
	switch cmd {
	case 'A':
		s.moveBy(-n, s.col)
	case 'B', 'e':
		s.moveBy(n, s.col)
	case 'C', 'a':
		s.moveTo(s.row, s.col+n)
	case 'D':
		s.moveTo(s.row, s.col-n)
	case 'E':
		s.moveBy(n, 0)
	case 'F':
		s.moveBy(-n, 0)
	case 'G', '`':
		s.moveTo(s.row, n-1)
	case 'H', 'f':
		s.address(n-1, param(1)-1)
	case 'd':
		s.address(n-1, s.col)
	case 'I':
		s.tab(n, 1)
	case 'Z':
		s.tab(n, -1)
	case 'g':
		s.clearTabStops(param(0))
	case 's':
		s.saveCursor()
	case 'u':
		s.restoreCursor()
	case 'J':
		s.eraseInScreen(param(0))
	case 'K':
		s.eraseInLine(param(0))
	case 'X':
		l.blank(s.col, s.col+n)
	case '@':
		l.open(s.col, n, s.cols)
	case 'P':
		l.delete(s.col, n)
	case 'L':
		shiftDown(s.linesFromCursor(), n)
	case 'M':
		shiftUp(s.linesFromCursor(), n)
	case 'S':
		s.scrollUp(n)
	case 'T':
		shiftDown(s.lines[s.first:s.last+1], n)
	case 'b':
		for range min(n, s.cols-s.col) {
			s.print(s.printed)
		}
	case 'r':
		s.setRegion(n-1, param(1)-1)
	}
}

func (s *Screen) moveTo(row, col int) {
	s.row, s.col = clamp(row, 0, s.rows-1), clamp(col, 0, s.cols-1)
}

// moveBy moves up or down, and stops at an edge of the scrolling region.
func (s *Screen) moveBy(rows, col int) {
	row := s.row + rows
	if s.row >= s.first {
		row = max(row, s.first)
	}
	if s.row <= s.last {
		row = min(row, s.last)
	}
	s.moveTo(row, col)
}

// address moves to a row that, in origin mode, counts from the scrolling region.
func (s *Screen) address(row, col int) {
	if s.origin {
		row = min(s.first+row, s.last)
	}
	s.moveTo(row, col)
}

func (s *Screen) saveCursor()    { s.saved = Point{s.row, s.col} }
func (s *Screen) restoreCursor() { s.moveTo(s.saved.Row, s.saved.Col) }

func (s *Screen) setRegion(first, last int) {
	if last < 0 || last >= s.rows {
		last = s.rows - 1
	}
	if first < last {
		s.first, s.last = first, last
		s.address(0, 0)
	}
}

// linesFromCursor returns the lines that move when one is inserted or deleted.
func (s *Screen) linesFromCursor() []line {
	if s.row < s.first || s.row > s.last {
		return s.lines[s.row:]
	}
	return s.lines[s.row : s.last+1]
}

func (s *Screen) clearTabStops(which int) {
	switch which {
	case 0:
		s.tabStops[min(s.col, s.cols-1)] = false
	case 3:
		clear(s.tabStops)
	}
}

func (s *Screen) setMode(prefix byte, mode int, on bool) {
	switch {
	case prefix == 0 && mode == 4:
		s.insert = on
	case prefix != '?':
	case mode == 6:
		s.origin = on
		s.address(0, 0)
	case mode == 7:
		s.noWrap = !on
	case (mode == 47 || mode == 1047 || mode == 1049) && on != s.IsAlternate():
		row, col := s.row, s.col
		if s.grid = &s.main; on {
			s.grid = &s.alternate
			clearLines(s.lines)
		}
		// Leaving by 1049 returns to where the main screen's cursor was.
		if on || mode != 1049 {
			s.moveTo(row, col)
		}
	}
}
