package screen

// The parts of a line or a screen that can be erased.
const (
	fromCursor = iota
	toCursor
	everything
	savedLines
)

func (s *Screen) eraseInLine(part int) {
	switch l := &s.lines[s.row]; {
	case part == fromCursor && s.col < s.cols:
		l.cut(s.col)
		l.wraps = false
	case part == toCursor:
		l.blank(0, s.col+1)
	case part == everything:
		l.clear()
	}
}

func (s *Screen) eraseInScreen(part int) {
	switch {
	case part == everything, part == fromCursor && s.row == 0 && s.col == 0:
		s.clearScreen()
	case part == fromCursor:
		s.eraseInLine(fromCursor)
		clearLines(s.lines[s.row+1:])
		if s.col == 0 {
			s.lines[s.row-1].wraps = false
		}
	case part == toCursor:
		s.eraseInLine(toCursor)
		clearLines(s.lines[:s.row])
	case part == savedLines:
		s.scrollback = scrollback{}
	}
}

// clearScreen moves the main screen's text into the scrollback, so that no row number is used twice.
func (s *Screen) clearScreen() {
	if used := s.used(); !s.IsAlternate() {
		for i, l := range s.lines[:used] {
			l.wraps = l.wraps && i < used-1
			s.retire(l)
		}
		if s.span.start.Row >= s.top {
			s.span.start = Point{Row: s.top}
		}
	}
	clearLines(s.lines)
}
