package repeat

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// edits returns a candidate's edit with the others that belong on its line, in the file's offsets.
func (s *search) edits(best candidate) []text.Edit {
	w := best.window
	line := span{w.LineStart(best.edit.Start), w.LineEnd(best.edit.Start)}
	best = s.preferFullCoverage(best, line)
	chosen := []candidate{best}
	for _, active := range slices.Concat([]*activeRule{best.active}, s.rules) {
		if best.seen.Start == best.seen.End || active != best.active && !combines(active, best.active) {
			continue
		}
		for _, at := range active.hits(w, line, false) {
			c, ok := s.evaluate(active, w, at, searchPosition{from: line.Start})
			overlaps := func(other candidate) bool {
				return c.edit.Start == other.edit.Start || c.edit.Start < other.edit.End && other.edit.Start < c.edit.End ||
					active != other.active && !combines(active, other.active)
			}
			sure := c.logOdds >= s.threshold || best.certainty == guessed && (active == best.active || active.age == best.active.age)
			if ok && sure && !slices.ContainsFunc(chosen, overlaps) && !s.undoes(c) {
				chosen = append(chosen, c)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b candidate) int { return cmp.Compare(a.edit.Start, b.edit.Start) })
	var edits []text.Edit
	for i, c := range chosen {
		edits = append(edits, c.edit.Moved(w.Base))
		old := w.Text[c.edit.Start:c.edit.End]
		pad, aligned := w.keepColumn(c.edit.End, width(c.edit.Text)-width(old))
		if aligned && !strings.Contains(old+c.edit.Text, "\n") && strings.TrimSpace(old+c.edit.Text) != "" &&
			(i == len(chosen)-1 || pad.End <= chosen[i+1].edit.Start) {
			edits = append(edits, pad.Moved(w.Base))
		}
	}
	return edits
}

// preferFullCoverage replaces a candidate whose rule explains part of an edit with one on the same line whose rule
// explains all of it.
func (s *search) preferFullCoverage(best candidate, line span) candidate {
	for _, active := range s.rules {
		if best.active.coverage == 1 || active.coverage < 1 || active.age != best.active.age {
			continue
		}
		for _, at := range active.hits(best.window, line, false) {
			if c, ok := s.evaluate(active, best.window, at, searchPosition{from: line.Start}); ok && c.seen.holds(best.seen.Start) && !s.undoes(c) {
				return c
			}
		}
	}
	return best
}

// combines reports whether two rules make different changes that can share a line, and are not two generalizations of
// one change.
func combines(active, other *activeRule) bool {
	switch active.rule.(type) {
	case rename, subwordRename:
		return true
	case rewrite:
		return active.age == other.age && active.at != other.at && active.coverage < 1 && other.coverage < 1
	}
	return false
}
