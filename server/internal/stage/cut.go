package stage

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

const (
	// maxGap is the most unchanged lines that may lie inside one stage.
	maxGap = 1
	// margin is how many bytes beside an edit are compared to recognise its place.
	margin = 256
)

// A Stage is a run of nearby refined edits, sorted, that is accepted as one.
type Stage []text.Edit

// A Viewport is the lines on screen, and the most rows that one step may take.
// The zero Viewport shows everything.
type Viewport struct{ Top, Bottom, Rows int }

// Shows reports whether a line is on screen.
func (v Viewport) Shows(line int) bool { return v.Rows == 0 || v.Top <= line && line <= v.Bottom }

// Cut groups refined edits by proximity, never across the viewport's edge. The
// visible stages come first, and of those the nearest to the cursor.
func Cut(doc text.Doc, edits []text.Edit, cursor int, view Viewport) []Stage {
	var stages []Stage
	lastLine, lastEnd := 0, -1
	for _, edit := range edits {
		line := doc.LineAt(edit.Start)
		near := line-lastLine <= maxGap+1 && view.Shows(line) == view.Shows(lastLine)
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
		if !view.Shows(first) {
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

// Remaining returns the refined edits that are left once all or part of stages[0] has
// turned before into after. It fails when something else changed, around that stage or another.
func Remaining(before, after text.Doc, stages []Stage) (left []text.Edit, ok bool) {
	growth := after.Len() - before.Len()
	goal := text.Combine(before, stages[0])
	if goal.End+growth < goal.Start || !agree(before, after, goal.Start-margin, goal.Start, 0) ||
		!agree(before, after, goal.End, goal.End+margin, growth) {
		return nil, false
	}
	for _, edit := range slices.Concat(stages[1:]...) {
		shift := 0
		if edit.Start > goal.Start {
			shift = growth
		}
		if !agree(before, after, edit.Start, edit.End, shift) {
			return nil, false
		}
		left = append(left, edit.Moved(shift))
	}
	goal.End += growth
	left = append(left, goal)
	slices.SortStableFunc(left, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return Refine(after, left), true
}

// Fit reports whether edits made for one text find their lines, in the same place, in another.
func Fit(edits []text.Edit, made, other text.Doc) bool {
	return made == other || !slices.ContainsFunc(edits, func(edit text.Edit) bool {
		start := max(made.LineStart(made.LineAt(edit.Start))-1, edit.Start-margin)
		return !agree(made, other, start, min(made.LineEnd(made.LineAt(edit.End)), edit.End+margin), 0)
	})
}

// agree reports whether a range of a is also in b, shift bytes further on.
func agree(a, b text.Doc, start, end, shift int) bool {
	return a.Slice(start, end) == b.Slice(start+shift, end+shift)
}
