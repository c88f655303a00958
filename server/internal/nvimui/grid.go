package nvimui

import (
	"slices"
	"time"
)

// grid applies the events of `:help ui-linegrid`. Frames share its rows, so a row is copied
// before its first change in each frame.
type grid struct {
	rows                 [][]Cell
	shared               []bool
	groups               map[int][]string
	cursorRow, cursorCol int
	paint                func(*Frame)
}

func newGrid(paint func(*Frame)) *grid {
	return &grid{groups: map[int][]string{}, paint: paint}
}

// redraw takes one notification: batches of an event's name and its argument lists.
func (g *grid) redraw(batches ...[]any) {
	for _, batch := range batches {
		name, _ := batch[0].(string)
		for _, args := range batch[1:] {
			g.apply(name, list(args))
		}
	}
}

func (g *grid) apply(event string, args []any) {
	switch event {
	case "grid_resize":
		g.clear(number(args[1]), number(args[2]))
	case "grid_clear":
		if len(g.rows) > 0 {
			g.clear(len(g.rows[0]), len(g.rows))
		}
	case "grid_line":
		g.line(number(args[1]), number(args[2]), list(args[3]))
	case "grid_scroll":
		g.scroll(number(args[1]), number(args[2]), number(args[3]), number(args[4]), number(args[5]))
	case "grid_cursor_goto":
		g.cursorRow, g.cursorCol = number(args[1]), number(args[2])
	case "hl_attr_define":
		g.groups[number(args[0])] = groupNames(list(args[3]))
	case "flush":
		g.paint(&Frame{At: time.Now(), Rows: slices.Clone(g.rows), CursorRow: g.cursorRow, CursorCol: g.cursorCol})
		for row := range g.shared {
			g.shared[row] = true
		}
	}
}

func (g *grid) clear(width, height int) {
	g.rows = slices.Repeat([][]Cell{slices.Repeat([]Cell{{Text: " "}}, width)}, height)
	g.shared = slices.Repeat([]bool{true}, height)
}

func (g *grid) writable(row int) []Cell {
	if g.shared[row] {
		g.rows[row], g.shared[row] = slices.Clone(g.rows[row]), false
	}
	return g.rows[row]
}

// line writes runs of [text, highlight, count]. A run with no highlight keeps the one before it.
func (g *grid) line(row, col int, runs []any) {
	if row >= len(g.rows) {
		return
	}
	cells := g.writable(row)
	var cell Cell
	for _, item := range runs {
		run, count := list(item), 1
		cell.Text, _ = run[0].(string)
		if len(run) > 1 {
			cell.Groups = g.groups[number(run[1])]
		}
		if len(run) > 2 {
			count = number(run[2])
		}
		for end := min(col+count, len(cells)); col < end; col++ {
			cells[col] = cell
		}
	}
}

// scroll moves a region up by that many rows, or down if negative. Neovim repaints what it exposes.
func (g *grid) scroll(top, bottom, left, right, by int) {
	for step := range bottom - top - max(by, -by) {
		row := top + step
		if by < 0 {
			row = bottom - 1 - step
		}
		copy(g.writable(row)[left:right], g.rows[row+by][left:right])
	}
}

func groupNames(sources []any) []string {
	var names []string
	for _, source := range sources {
		fields, _ := source.(map[string]any)
		if name, ok := fields["hi_name"].(string); ok {
			names = append(names, name)
		}
	}
	return names
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

func number(value any) int {
	switch n := value.(type) {
	case int64:
		return int(n)
	case uint64:
		return int(n)
	}
	return 0
}
