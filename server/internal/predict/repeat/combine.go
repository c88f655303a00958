package repeat

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// edits returns a candidate's edit with the others that belong on its line, in the file's offsets.
func (s *search) edits(best candidate) []text.Edit {
	p := best.page
	line := span{p.lineStart(best.edit.Start), p.lineEnd(best.edit.Start)}
	best = s.widen(best, line)
	chosen := []candidate{best}
	for _, h := range slices.Concat([]*habit{best.habit}, s.habits) {
		if best.seen.start == best.seen.end || h != best.habit && !combines(h, best.habit) {
			continue
		}
		for _, at := range h.hits(p, line, false) {
			c, ok := s.weigh(h, p, at, situation{from: line.start})
			overlaps := func(other candidate) bool {
				return c.edit.Start < other.edit.End && other.edit.Start < c.edit.End || h != other.habit && !combines(h, other.habit)
			}
			sure := c.odds >= s.bar || best.grade == guessed && (h == best.habit || h.age == best.habit.age)
			if ok && sure && !slices.ContainsFunc(chosen, overlaps) && !s.undoes(c) {
				chosen = append(chosen, c)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b candidate) int { return cmp.Compare(a.edit.Start, b.edit.Start) })
	var edits []text.Edit
	for i, c := range chosen {
		edits = append(edits, c.edit.Moved(p.base))
		old := p.text[c.edit.Start:c.edit.End]
		pad, aligned := p.keepColumn(c.edit.End, width(c.edit.Text)-width(old))
		if aligned && !strings.Contains(old+c.edit.Text, "\n") && strings.TrimSpace(old+c.edit.Text) != "" &&
			(i == len(chosen)-1 || pad.End <= chosen[i+1].edit.Start) {
			edits = append(edits, pad.Moved(p.base))
		}
	}
	return edits
}

// widen prefers, to a rule that explains part of an edit, one that explains all of it and fits the same line.
func (s *search) widen(best candidate, line span) candidate {
	for _, h := range s.habits {
		if best.habit.share == 1 || h.share < 1 || h.age != best.habit.age {
			continue
		}
		for _, at := range h.hits(best.page, line, false) {
			if c, ok := s.weigh(h, best.page, at, situation{from: line.start}); ok && c.seen.holds(best.seen.start) && !s.undoes(c) {
				return c
			}
		}
	}
	return best
}

// combines reports whether a habit is a different change from another, not a second reading of the same.
func combines(h, other *habit) bool {
	switch h.rule.(type) {
	case rename, respelling:
		return true
	case rewrite:
		return h.age == other.age && h.at != other.at && h.share < 1 && other.share < 1
	}
	return false
}
