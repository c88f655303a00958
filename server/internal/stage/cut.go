package stage

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// maxGap is the most unchanged lines that may lie inside one stage.
const maxGap = 1

// A Stage is a run of nearby refined edits, sorted, that is accepted as one.
type Stage []text.Edit

// A Viewport is the lines on screen, and the most rows that one step may take.
// The zero Viewport shows everything.
type Viewport struct{ Top, Bottom, Rows int }

func (v Viewport) shows(line int) bool { return v.Rows == 0 || v.Top <= line && line <= v.Bottom }

// Cut groups refined edits by proximity, never across the viewport's edge. The
// visible stages come first, and of those the nearest to the cursor.
func Cut(doc text.Doc, edits []text.Edit, cursor int, view Viewport) []Stage {
	var stages []Stage
	lastLine, lastEnd := 0, -1
	for _, edit := range edits {
		line := doc.LineAt(edit.Start)
		near := line-lastLine <= maxGap+1 && view.shows(line) == view.shows(lastLine)
		// Edits that touch have an order, so they cannot be separate stages.
		if len(stages) > 0 && (near || edit.Start == lastEnd) {
			stages[len(stages)-1] = append(stages[len(stages)-1], edit)
		} else {
			stages = append(stages, Stage{edit})
		}
		lastLine, lastEnd = doc.LineAt(max(edit.Start, edit.End-1)), edit.End
	}
	cursorLine := doc.LineAt(cursor)
	rank := func(s Stage) int {
		first, last := doc.LineAt(s[0].Start), doc.LineAt(s[len(s)-1].End)
		// Of two equally near stages, the one below comes first.
		distance := max(2*(first-cursorLine), 2*(cursorLine-last)+1, 0)
		if !view.shows(first) {
			distance += 2 * doc.Lines()
		}
		return distance
	}
	slices.SortStableFunc(stages, func(a, b Stage) int { return cmp.Compare(rank(a), rank(b)) })
	return stages
}

// Head returns the start of the stage that fits in rows screen rows, counting
// the lines that it adds. Zero rows means no limit.
func (s Stage) Head(doc text.Doc, rows int) Stage {
	if rows <= 0 {
		return s
	}
	top, added := doc.LineAt(s[0].Start), 0
	for i, edit := range s {
		first := doc.LineAt(edit.Start)
		removed, adds := doc.LineAt(edit.End)-first, strings.Count(edit.Text, "\n")
		if first-top+added+max(removed+adds, 1) <= rows {
			added += adds
			continue
		}
		if i > 0 {
			return s[:i]
		}
		lines := text.SplitLines(edit.Text)
		keep := min(len(lines), max(rows-removed, rows/2, 1))
		edit.Text = strings.Join(lines[:keep], "")
		edit.End = min(edit.End, max(edit.Start, doc.LineStart(first+max(rows-keep, 1))))
		return Stage{edit}
	}
	return s
}

// Remaining returns the refined edits that are left once all or part of
// stages[0] has turned before into after.
func Remaining(before, after text.Doc, stages []Stage) []text.Edit {
	growth := after.Len() - before.Len()
	goal := text.Combine(before, stages[0])
	goal.End += growth
	var left []text.Edit
	for _, edit := range slices.Concat(stages[1:]...) {
		if edit.Start > goal.Start {
			edit = edit.Moved(growth)
		}
		left = append(left, edit)
	}
	left = append(left, goal)
	slices.SortStableFunc(left, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return Refine(after, left)
}
