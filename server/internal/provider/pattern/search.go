package pattern

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"snek/server/internal/provider"
	"snek/server/internal/text"
)

const (
	// For each habit, page and direction, maxHits bounds the needles tried and maxPlaces the places weighed.
	maxHits   = 96
	maxPlaces = 3
	// orderWeight makes the nearer of two equally sure places win, and one below the cursor win over one above.
	orderWeight = 0.01
)

// A search is the work for one request.
type search struct {
	provider.Request
	habits  []*habit
	refused []offer
	// bar is the least log odds worth offering.
	bar float64
}

// A candidate is a match that has been weighed.
type candidate struct {
	match
	habit *habit
	page  *page
	// rank is odds, less a little for coming later in the walk.
	odds, rank float64
	// fit is how well the text at the place agrees with the examples.
	fit float64
}

// best returns the best place in a part of a page, searching outward from an offset.
func (s *search) best(habits []*habit, p *page, part span, from int) (best candidate) {
	best.rank = math.Inf(-1)
	for _, h := range habits {
		needles := h.rule.needles(h, p.file)
		// Places above that are still as they were speak against a rule that only likeness supports.
		var left tally
		for _, side := range []span{{part.start, from}, {from, part.end}} {
			var c candidate
			c, left = s.bestOnSide(h, p, hits(p.text, side, needles, side.start < from), situation{from: from, left: left})
			if c.habit != nil && c.rank > best.rank {
				best = c
			}
		}
	}
	return best
}

// bestOnSide weighs the first few places among hits. It keeps to their order unless a later one is much better.
func (s *search) bestOnSide(h *habit, p *page, hits []int, where situation) (best candidate, places tally) {
	doneLine := -1
	where.crowd = len(hits)
	for _, at := range hits {
		if p.lineStart(at+1) == doneLine {
			continue
		}
		c, ok := s.weigh(h, p, at, where)
		if !ok {
			continue
		}
		if c.odds >= s.bar && (best.habit == nil || c.odds > best.odds+1) && !s.undoes(c) {
			best = c
		}
		places = tally{places.count + 1, max(places.fit, c.fit)}
		if doneLine = p.lineStart(at + 1); c.grade == guessed && places.count >= maxPlaces || best.grade != guessed {
			break
		}
	}
	return best, places
}

// hits returns where needles start in a part of s, nearest to its start first, or to its end when going back.
func hits(s string, part span, needles []string, back bool) (found []int) {
	for _, needle := range needles {
		rest := part
		for range maxHits {
			at := strings.Index(s[rest.start:rest.end], needle)
			if back {
				at = lastIndex(s[rest.start:rest.end], needle)
			}
			if at < 0 {
				break
			}
			at += rest.start
			if found = append(found, at); back {
				rest.end = at
			} else {
				rest.start = at + len(needle)
			}
		}
	}
	slices.SortFunc(found, func(a, b int) int {
		if back {
			return cmp.Compare(b, a)
		}
		return cmp.Compare(a, b)
	})
	return found
}

// lastIndex is strings.LastIndex, several times faster where the needle is rare.
func lastIndex(s, needle string) int {
	for end, size := len(s), 256; end > 0; size *= 2 {
		start := max(0, end-size)
		if piece := s[start:min(len(s), end+len(needle)-1)]; strings.Contains(piece, needle) {
			return start + strings.LastIndex(piece, needle)
		}
		end = start
	}
	return -1
}

// weigh tries a habit at a needle, unless that place is done or was dismissed.
func (s *search) weigh(h *habit, p *page, at int, where situation) (candidate, bool) {
	if len(p.line(at)) > maxLine {
		return candidate{}, false
	}
	m, ok := h.rule.match(h, p, at)
	if !ok || p.text[m.edit.Start:m.edit.End] == m.edit.Text || strings.Contains(p.slice(m.seen)+m.edit.Text, text.Opaque) {
		return candidate{}, false
	}
	c := candidate{match: m, habit: h, page: p}
	if s.isDone(c) {
		return c, false
	}
	where.above, where.lines = at < where.from, strings.Count(p.text[min(at, where.from):max(at, where.from)], "\n")
	if p.file.URI == s.File.URI {
		line := s.File.Doc.LineAt(p.base+at) - s.File.Doc.LineAt(s.Cursor)
		where.lines, where.above = max(line, -line), line < 0
	}
	if len(h.examples) > 1 && m.grade != required && h.examples[0].uri == p.file.URI && h.examples[1].uri == p.file.URI {
		where.passed = h.examples[1].offset < p.base+at && p.base+p.lineEnd(at) < h.examples[0].offset
	}
	if len(s.refused) > 0 {
		here := c.offer()
		for _, o := range s.refused {
			if o.isAt(here) && o.outcome == provider.Rejected {
				return c, false
			}
			where.passed = where.passed || o.isAt(here)
		}
	}
	c.assess(where)
	c.rank = c.odds - orderWeight*(math.Log1p(float64(where.lines))+maxAge*truth(where.above))
	return c, true
}

// isDone reports whether a match would change a line that the user has just settled, or bring back what they changed.
func (s *search) isDone(c candidate) bool {
	p, edit := c.page, c.edit
	line := fingerprint(p.line(edit.Start))
	_, adds := c.habit.rule.(addition)
	if !adds && c.grade == guessed && slices.Contains(c.habit.trail.results, line) {
		return true
	}
	result := fingerprint(p.text[p.lineStart(edit.Start):edit.Start] + edit.Text + p.text[edit.End:p.lineEnd(edit.End)])
	for _, h := range s.habits {
		for _, e := range h.examples {
			settled := e.uri == p.file.URI && e.written.holds(p.base+edit.Start) && h.age <= c.habit.age
			if settled && (c.grade == guessed || h == c.habit && e.share < 1 && !e.forced) ||
				c.grade != required && e.result == line && e.source == result {
				return true
			}
		}
	}
	return false
}

func (s *search) undoes(c candidate) bool {
	return s.History.Undoes(c.page.file, c.edit.Moved(c.page.base))
}

func (c candidate) offer() offer {
	p, edit := c.page, c.edit
	start, end := p.lineStart(edit.Start), p.lineEnd(edit.End)
	left, right := p.context(span{start, end})
	removed, added := p.essence(edit)
	return offer{
		path: p.file.Path, line: p.base + start, context: fingerprint(left + p.text[start:end] + right),
		change: fingerprint(removed + "\x00" + added),
		rule:   fingerprint(c.habit.key), examples: c.habit.trail.count,
	}
}

// widen prefers, to a rule that explains part of an edit, one that explains all of it and fits the same line.
func (s *search) widen(best candidate, line span) candidate {
	for _, h := range s.habits {
		if best.habit.share == 1 || h.share < 1 || h.age != best.habit.age {
			continue
		}
		for _, at := range hits(best.page.text, line, h.rule.needles(h, best.page.file), false) {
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
		for _, at := range hits(p.text, line, h.rule.needles(h, p.file), false) {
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
	edits := make([]text.Edit, len(chosen))
	for i, c := range chosen {
		edits[i] = c.edit.Moved(p.base)
	}
	slices.SortFunc(edits, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return edits
}
