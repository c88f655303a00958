package repeat

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	// maxPlaces bounds the guessed places that are weighed for each habit, page and direction, and maxTries the needles.
	maxPlaces = 3
	maxTries  = 32
	// orderWeight makes the nearer of two equally sure places win, and one below the cursor win over one above.
	orderWeight = 0.01
)

// A search is the work for one request.
type search struct {
	predict.Request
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
		sides := []span{{part.start, from}, {from, part.end}}
		if h.staysNear() {
			below := max(h.examples[0].offset-p.base, 0)
			sides = []span{{}, {below, min(len(p.text), below+maxLine)}}
		}
		above, left := s.bestOnSide(h, p, h.hits(p, sides[0], true), situation{from: from})
		// Places above that are still as they were speak against a rule that only likeness supports.
		below, _ := s.bestOnSide(h, p, h.hits(p, sides[1], false), situation{from: from, left: left})
		for _, c := range []candidate{above, below} {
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
	if !h.staysNear() {
		where.crowd = len(hits)
	}
	if !h.trail.forced {
		hits = hits[:min(len(hits), maxTries)]
	}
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
		line := s.File.Doc.LineAt(p.base+m.edit.Start) - s.File.Doc.LineAt(s.Cursor)
		where.lines, where.above = max(line, -line), line < 0
	}
	if len(h.examples) > 1 && m.grade != required && h.examples[0].uri == p.file.URI && h.examples[1].uri == p.file.URI {
		where.passed = h.examples[1].offset < p.base+at && p.base+p.lineEnd(at) < h.examples[0].offset
	}
	if len(s.refused) > 0 {
		here := c.offer()
		for _, o := range s.refused {
			if o.isAt(here) && o.outcome == predict.Rejected {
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
		path: p.file.Path, line: p.base + start, context: fingerprint(left + "\x00" + p.text[start:end] + right),
		change: fingerprint(removed + "\x00" + added),
		rule:   fingerprint(c.habit.key), examples: c.habit.trail.count,
	}
}
