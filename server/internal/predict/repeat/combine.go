package repeat

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// variants returns a match alone and together with the other matches on its line. Where scope calls for them, they
// only come together.
func (s *search) variants(first *candidate) (found []*candidate) {
	w := first.window
	var others []*candidate
	for _, active := range s.rules {
		if _, adds := first.active.rule.(addition); adds || active == first.active && isWholeLine(active.rule) || active != first.active && !combines(active, first.active) {
			continue
		}
		for _, at := range active.hits(w, span{max(w.LineStart(first.edit.Start)-1, 0), w.LineEnd(first.edit.Start)}, false) {
			if c := s.evaluate(active, w, at); c != nil {
				others = append(others, c)
			}
		}
	}
	chosen := []*candidate{first}
	for _, joins := range []func(*candidate) bool{
		func(c *candidate) bool {
			return c.isScoped() || c.active == first.active && c.certainty != guessed || c.continuesIndenting()
		},
		func(c *candidate) bool { return c.active == first.active },
		func(c *candidate) bool { return c.active.change == first.active.change },
		func(c *candidate) bool { return c.active.stats.count > 1 },
	} {
		count := len(chosen)
		for _, c := range others {
			if joins(c) && !slices.ContainsFunc(chosen, c.conflictsWith) {
				chosen = append(chosen, c)
			}
		}
		if len(found) == 0 || len(chosen) > count {
			variant := *first
			// A place that moves with its block is not the one that was ignored.
			variant.skipped = first.skipped && !slices.ContainsFunc(chosen[1:], (*candidate).continuesIndenting)
			if variant.setEdits(chosen); len(found) > 0 {
				variant.certainty = guessed
			}
			found = append(found, &variant)
		}
	}
	return found
}

// isWholeLine reports whether a rule makes at most one edit on a line.
func isWholeLine(r rule) bool {
	switch r.(type) {
	case analogy, removal, affixEdit, alignment:
		return true
	}
	return false
}

// continuesIndenting reports whether a match shifts the next line as the user's last edits shifted those above it.
func (c *candidate) continuesIndenting() bool {
	r, ok := c.active.rule.(affixEdit)
	return ok && r.isIndentation() && c.active.age == 0 && c.active.stats.count > 1
}

func (c *candidate) conflictsWith(other *candidate) bool {
	return c.edit.Start == other.edit.Start || c.edit.Start < other.edit.End && other.edit.Start < c.edit.End ||
		c.active != other.active && !combines(c.active, other.active) && !other.continuesIndenting()
}

// setEdits gives a candidate the edits of some matches, and those that keep a column after them in place.
func (c *candidate) setEdits(matches []*candidate) {
	w := c.window
	matches = slices.SortedFunc(slices.Values(matches), func(a, b *candidate) int { return cmp.Compare(a.edit.Start, b.edit.Start) })
	for i, m := range matches {
		c.edits = append(c.edits, m.edit)
		old := w.Text[m.edit.Start:m.edit.End]
		pad, aligned := w.keepColumn(m.edit.End, width(m.edit.Text)-width(old))
		if aligned && !strings.Contains(old+m.edit.Text, "\n") && strings.TrimSpace(old+m.edit.Text) != "" &&
			(i == len(matches)-1 || pad.End <= matches[i+1].edit.Start) {
			c.edits = append(c.edits, pad)
		}
	}
	c.lines, c.result = w.changedLines(c.edits)
}

// changedLines returns the whole lines that some edits change, and what they become.
func (w *window) changedLines(edits []text.Edit) (span, string) {
	lines := span{w.LineStart(edits[0].Start), w.NextLine(edits[len(edits)-1].End)}
	old, updated := text.SplitLines(w.slice(lines)), text.SplitLines(w.edited(lines, edits))
	for min(len(old), len(updated)) > 0 && old[len(old)-1] == updated[len(updated)-1] {
		lines.End -= len(old[len(old)-1])
		old, updated = old[:len(old)-1], updated[:len(updated)-1]
	}
	for min(len(old), len(updated)) > 0 && old[0] == updated[0] {
		lines.Start += len(old[0])
		old, updated = old[1:], updated[1:]
	}
	return lines, strings.Join(updated, "")
}

// edited returns a part of the window after some edits inside it.
func (w *window) edited(part span, edits []text.Edit) (result string) {
	for _, edit := range edits {
		result, part.Start = result+w.Text[part.Start:edit.Start]+edit.Text, edit.End
	}
	return result + w.slice(part)
}

// combines reports whether two rules make different changes that can share a line, and are not two generalizations of
// one change.
func combines(active, other *activeRule) bool {
	switch r := active.rule.(type) {
	case rename, subwordRename:
		return true
	case affixEdit:
		return r.isIndentation() || active.change != other.change
	case rewrite:
		return active.at != other.at
	}
	return false
}

// fileEdits returns a candidate's edits in the file's offsets.
func (c *candidate) fileEdits() []text.Edit {
	edits := make([]text.Edit, len(c.edits))
	for i, edit := range c.edits {
		edits[i] = edit.Moved(c.window.Base)
	}
	return edits
}
