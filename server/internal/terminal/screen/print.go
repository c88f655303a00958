package screen

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const zeroWidthJoiner = "\u200d"

func (s *Screen) printASCII(text []byte) {
	s.printed = rune(text[len(text)-1])
	for len(text) > 0 && s.makeRoom(1) {
		cells := s.take(min(len(text), s.cols-s.col))
		for ; len(cells) >= 4 && len(text) >= 4; cells, text = cells[4:], text[4:] {
			cells[0], cells[1], cells[2], cells[3] = cell(text[0]), cell(text[1]), cell(text[2]), cell(text[3])
		}
		for i, b := range text[:len(cells)] {
			cells[i] = cell(b)
		}
		text = text[len(cells):]
	}
}

func (s *Screen) print(r rune) {
	if r < ' ' || 0x7F <= r && r < 0xA0 {
		return
	}
	width := displaywidth.Rune(r)
	if '🇦' <= r && r <= '🇿' {
		width = 1 // Half a flag.
	}
	switch before := s.cellBefore(); {
	case before != nil && (width == 0 || s.joins(*before)):
		*before = s.clusters.combine(*before, r)
	case width > 0 && s.makeRoom(width):
		cells := s.take(width)
		cells[width-1] = wideTail
		cells[0], s.printed = r, r
	}
}

func (s *Screen) joins(c cell) bool {
	return c >= firstCluster && strings.HasSuffix(s.clusters.texts[c-firstCluster], zeroWidthJoiner)
}

// cellBefore returns the character to the left of the cursor, if there is one.
func (s *Screen) cellBefore() *cell {
	cells := s.lines[s.row].cells
	switch {
	case s.col == 0 || s.col > len(cells):
		return nil
	case cells[s.col-1] == wideTail:
		return &cells[s.col-2]
	}
	return &cells[s.col-1]
}

// makeRoom wraps if a character would not fit, and reports whether it fits now.
func (s *Screen) makeRoom(width int) bool {
	switch {
	case width > s.cols:
		return false
	case s.col+width <= s.cols:
	case s.noWrap:
		s.col = s.cols - width
	default:
		s.lines[s.row].wraps, s.col = true, 0
		s.lineFeed()
	}
	return true
}

// take moves the cursor over n cells, and returns them to be filled.
func (s *Screen) take(n int) []cell {
	l := &s.lines[s.row]
	if s.insert {
		l.open(s.col, n, s.cols)
	}
	s.col += n
	return l.claim(s.col-n, n)
}

func (s *Screen) lineFeed() {
	if s.row == s.last {
		s.scrollUp(1)
	} else if s.row < s.rows-1 {
		s.row++
	}
}

func (s *Screen) scrollUp(n int) {
	region := s.lines[s.first : s.last+1]
	if s.first == 0 && !s.IsAlternate() {
		for _, l := range region[:min(n, len(region))] {
			s.retire(l)
		}
	}
	shiftUp(region, n)
}
