package screen

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// A cell is a character, wideTail, or firstCluster plus an index into clusters.
type cell = rune

const (
	// wideTail is the second column of a wide character.
	wideTail     cell = -1
	firstCluster cell = utf8.MaxRune + 1

	maxClusters     = 1 << 14
	maxClusterBytes = 48
)

// clusters numbers the characters that are made of several code points.
type clusters struct {
	texts []string
	cells map[string]cell
}

// combine returns the cell that is base followed by mark, or base when a limit is reached.
func (c *clusters) combine(base cell, mark rune) cell {
	text := string(c.appendText(nil, []cell{base, mark}))
	if known, ok := c.cells[text]; ok {
		return known
	}
	if len(text) > maxClusterBytes || len(c.texts) == maxClusters {
		return base
	}
	if c.cells == nil {
		c.cells = map[string]cell{}
	}
	c.cells[text] = firstCluster + cell(len(c.texts))
	c.texts = append(c.texts, text)
	return c.cells[text]
}

func (c *clusters) appendText(text []byte, cells []cell) []byte {
	// Most text is ASCII, which is copied four cells at a time.
	text = slices.Grow(text, len(cells))
	for room := text[len(text):cap(text)]; len(cells) >= 4 && uint32(cells[0]|cells[1]|cells[2]|cells[3]) < utf8.RuneSelf; room = room[4:] {
		binary.LittleEndian.PutUint32(room, uint32(cells[0]|cells[1]<<8|cells[2]<<16|cells[3]<<24))
		text, cells = text[:len(text)+4], cells[4:]
	}
	for _, r := range cells {
		switch {
		case uint32(r) < utf8.RuneSelf:
			text = append(text, byte(r))
		case r >= firstCluster:
			text = append(text, c.texts[r-firstCluster]...)
		case r != wideTail:
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

// A line is one row. Its cells end at the last that was written.
type line struct {
	cells []cell
	// wraps is set when the text goes on in the next row.
	wraps bool
}

func trimmed(cells []cell) []cell {
	for len(cells) > 0 && cells[len(cells)-1] == ' ' {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (l *line) clear() { l.cells, l.wraps = l.cells[:0], false }

// split blanks the wide character that straddles the left edge of a column, if there is one.
func (l *line) split(col int) {
	if col > 0 && col < len(l.cells) && l.cells[col] == wideTail {
		l.cells[col-1], l.cells[col] = ' ', ' '
	}
}

// claim returns n cells from a column on, which the caller must fill.
func (l *line) claim(col, n int) []cell {
	if col == len(l.cells) && col+n <= cap(l.cells) {
		l.cells = l.cells[:col+n]
		return l.cells[col:]
	}
	l.split(col)
	l.split(col + n)
	for len(l.cells) < col {
		l.cells = append(l.cells, ' ')
	}
	if missing := col + n - len(l.cells); missing > 0 {
		l.cells = slices.Grow(l.cells, missing)[:col+n]
	}
	return l.cells[col : col+n]
}

// cut drops the cells from a column on.
func (l *line) cut(col int) {
	l.split(col)
	l.cells = l.cells[:min(col, len(l.cells))]
}

func (l *line) blank(from, to int) {
	if to = min(to, len(l.cells)); from < to {
		fill(l.claim(from, to-from))
	}
}

// open moves the cells from a column on to the right, within a width.
func (l *line) open(col, n, width int) {
	if n = min(n, width-col); col < len(l.cells) {
		l.split(col)
		l.cells = slices.Insert(l.cells, col, slices.Repeat([]cell{' '}, n)...)
		l.cut(width)
	}
}

func (l *line) delete(col, n int) {
	if col < len(l.cells) {
		l.split(col)
		l.split(col + n)
		l.cells = slices.Delete(l.cells, col, min(col+n, len(l.cells)))
	}
}

func fill(cells []cell) {
	for i := range cells {
		cells[i] = ' '
	}
}

// A grid is a screenful of lines with its cursor.
type grid struct {
	lines []line
	// col equals the width after a character in the last column, until the next one wraps.
	row, col int
	saved    Point
}

// used returns the number of rows up to the last that holds text.
func (g *grid) used() int {
	n := len(g.lines)
	for n > 0 && len(trimmed(g.lines[n-1].cells)) == 0 {
		n--
	}
	return n
}

func clearLines(lines []line) {
	for i := range lines {
		lines[i].clear()
	}
}

// shiftUp drops the first n lines and adds blank ones at the end. It reuses their memory.
func shiftUp(lines []line, n int) {
	for range min(n, len(lines)) {
		gone := lines[0]
		gone.clear()
		copy(lines, lines[1:])
		lines[len(lines)-1] = gone
	}
}

func shiftDown(lines []line, n int) {
	for range min(n, len(lines)) {
		gone := lines[len(lines)-1]
		gone.clear()
		copy(lines[1:], lines)
		lines[0] = gone
	}
}
