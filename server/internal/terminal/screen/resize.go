package screen

// Resize wraps the main screen's text anew, and moves each of points that is on it along with its cell.
// Rows that no longer fit scroll away. Those in the scrollback stay as they were.
func (s *Screen) Resize(cols, rows int, points []*Point) {
	cols, rows = clamp(cols, 1, MaxCols), clamp(rows, 1, MaxRows)
	if cols == s.cols && rows == s.rows {
		return
	}
	g := &s.main
	cursor := Point{s.top + g.row, g.col}
	old := g.lines[:max(g.used(), g.row+1)]
	onRow := map[int][]*Point{}
	for _, p := range append([]*Point{&cursor, &s.span.start}, points...) {
		if p.Row >= s.top {
			row := min(p.Row-s.top, len(old)-1)
			onRow[row] = append(onRow[row], p)
		}
	}
	lines := rewrap(old, cols, func(from, to Point, isEnd bool) {
		for _, p := range onRow[from.Row] {
			if p.Col == from.Col || isEnd && p.Col > from.Col {
				*p = Point{s.top + to.Row, min(to.Col+p.Col-from.Col, cols)}
				onRow[from.Row] = without(onRow[from.Row], p)
			}
		}
	})
	for ; len(lines) > rows; lines = lines[1:] {
		s.retire(lines[0])
	}
	s.cols, s.rows = cols, rows
	g.lines, g.row, g.col = withHeight(lines, rows), max(cursor.Row-s.top, 0), cursor.Col

	// A full-screen program draws itself again.
	g = &s.alternate
	g.lines, g.row, g.col = withHeight(g.lines, rows), min(g.row, rows-1), min(g.col, cols-1)
	for i := range g.lines {
		g.lines[i].cut(cols)
	}
	s.resetLayout()
}

// rewrap lays lines out at a new width. It tells moved where each cell goes, and each row's end.
func rewrap(old []line, cols int, moved func(from, to Point, isEnd bool)) []line {
	lines := []line{{}}
	next := func() Point { return Point{len(lines) - 1, len(lines[len(lines)-1].cells)} }
	for row, l := range old {
		cells := l.cells
		if !l.wraps {
			cells = trimmed(cells)
		}
		for col, c := range cells {
			width := 1
			if col+1 < len(cells) && cells[col+1] == wideTail {
				width = 2
			}
			if c != wideTail && next().Col+width > cols && width <= cols {
				lines[len(lines)-1].wraps = true
				lines = append(lines, line{})
			}
			moved(Point{row, col}, next(), false)
			// One column cannot hold a wide character.
			if cols > 1 || width == 1 && c != wideTail {
				lines[len(lines)-1].cells = append(lines[len(lines)-1].cells, c)
			}
		}
		moved(Point{row, len(cells)}, next(), true)
		if !l.wraps && row < len(old)-1 {
			lines = append(lines, line{})
		}
	}
	return lines
}

func without(points []*Point, gone *Point) (rest []*Point) {
	for _, p := range points {
		if p != gone {
			rest = append(rest, p)
		}
	}
	return rest
}

func withHeight(lines []line, rows int) []line {
	resized := make([]line, rows)
	copy(resized, lines)
	return resized
}
