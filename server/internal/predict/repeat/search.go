package repeat

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxPlaces bounds the guessed matches that are scored for each rule, window and direction, and maxTries bounds the
	// needle occurrences that are tried for them.
	maxPlaces = 3
	maxTries  = 32
	// orderWeight makes the nearer of two equally likely candidates win.
	orderWeight = 0.01
	// aboveOrder is larger than the logarithm of any distance, so that candidates below the cursor come first.
	aboveOrder = 12
)

// A search is the work for one request.
type search struct {
	predict.Request
	rules   []*activeRule
	refused []offer
	// threshold is the least log odds worth offering.
	threshold float64
}

// A candidate is a match that has been scored.
type candidate struct {
	match
	active *activeRule
	window *window
	// rank orders candidates. It is logOdds, less a little for being far from the cursor or above it.
	logOdds, rank float64
	// resemblance is how similar the matched line and its context are to the examples'.
	resemblance float64
}

// best returns the best candidate in a part of a window, searching outward from an offset.
func (s *search) best(rules []*activeRule, w *window, part span, from int) (best candidate) {
	best.rank = math.Inf(-1)
	for _, active := range rules {
		sides := []span{{part.Start, from}, {from, part.End}}
		if active.appliesBelowOnly() {
			below := max(active.examples[0].offset-w.Base, 0)
			sides = []span{{}, {below, min(len(w.Text), below+syntax.MaxLineBytes)}}
		}
		above, left := s.bestOnSide(active, w, active.hits(w, sides[0], true), searchPosition{from: from})
		// Matches above the cursor that the user left unchanged count against a guessed match below it.
		below, _ := s.bestOnSide(active, w, active.hits(w, sides[1], false), searchPosition{from: from, left: left})
		for _, c := range []candidate{above, below} {
			if c.active != nil && c.rank > best.rank {
				best = c
			}
		}
	}
	return best
}

// bestOnSide scores the first few matches among hits. It returns the first that passes the threshold, unless a later
// one is much better.
func (s *search) bestOnSide(active *activeRule, w *window, hits []int, where searchPosition) (best candidate, places placeSummary) {
	doneLine := -1
	if !active.appliesBelowOnly() {
		where.needleCount = len(hits)
	}
	if !active.stats.breaking {
		hits = hits[:min(len(hits), maxTries)]
	}
	for _, at := range hits {
		if w.LineStart(at+1) == doneLine {
			continue
		}
		c, ok := s.evaluate(active, w, at, where)
		if !ok {
			continue
		}
		if c.logOdds >= s.threshold && (best.active == nil || c.logOdds > best.logOdds+1) && !s.undoes(c) {
			best = c
		}
		places = placeSummary{places.count + 1, max(places.resemblance, c.resemblance)}
		if doneLine = w.LineStart(at + 1); c.certainty == guessed && places.count >= maxPlaces || best.certainty != guessed {
			break
		}
	}
	return best, places
}

// evaluate matches a rule at a needle and scores the match. It fails for a place that is done or was dismissed.
func (s *search) evaluate(active *activeRule, w *window, at int, where searchPosition) (candidate, bool) {
	if len(w.Line(at)) > syntax.MaxLineBytes {
		return candidate{}, false
	}
	m, ok := active.rule.match(active, w, at)
	if !ok || w.Text[m.edit.Start:m.edit.End] == m.edit.Text || strings.Contains(w.slice(m.seen)+m.edit.Text, text.Opaque) {
		return candidate{}, false
	}
	c := candidate{match: m, active: active, window: w}
	if s.isDone(c) {
		return c, false
	}
	where.above, where.lines = at < where.from, strings.Count(w.Text[min(at, where.from):max(at, where.from)], "\n")
	if w.file.URI == s.File.URI {
		line := s.File.Doc.LineAt(w.Base+m.edit.Start) - s.File.Doc.LineAt(s.Cursor)
		where.lines, where.above = max(line, -line), line < 0
	}
	if len(active.examples) > 1 && m.certainty != required && active.examples[0].uri == w.file.URI && active.examples[1].uri == w.file.URI {
		where.skipped = active.examples[1].offset < w.Base+at && w.Base+w.LineEnd(at) < active.examples[0].offset
	}
	if len(s.refused) > 0 {
		here := c.offer()
		for _, o := range s.refused {
			if o.isAt(here) && o.outcome == predict.Rejected {
				return c, false
			}
			where.skipped = where.skipped || o.isAt(here)
		}
	}
	c.score(where)
	c.rank = c.logOdds - orderWeight*(math.Log1p(float64(where.lines))+aboveOrder*indicator(where.above))
	return c, true
}

// isDone reports whether a match would change a line that the user has just edited, or revert such an edit.
func (s *search) isDone(c candidate) bool {
	w, edit := c.window, c.edit
	line := fingerprint(w.Line(edit.Start))
	_, adds := c.active.rule.(addition)
	if !adds && c.certainty == guessed && slices.Contains(c.active.stats.results, line) {
		return true
	}
	result := fingerprint(w.Text[w.LineStart(edit.Start):edit.Start] + edit.Text + w.Text[edit.End:w.LineEnd(edit.End)])
	for _, active := range s.rules {
		for _, e := range active.examples {
			settled := e.uri == w.file.URI && e.written.holds(w.Base+edit.Start) && active.age <= c.active.age
			if settled && (c.certainty == guessed || active == c.active && e.coverage < 1 && !e.breaking) ||
				c.certainty != required && e.result == line && e.source == result {
				return true
			}
		}
	}
	return false
}

func (s *search) undoes(c candidate) bool {
	return s.History.Undoes(c.window.file, c.edit.Moved(c.window.Base))
}

func (c candidate) offer() offer {
	w, edit := c.window, c.edit
	start, end := w.LineStart(edit.Start), w.LineEnd(edit.End)
	left, right := w.context(span{start, end})
	removed, added := w.minimalChange(edit)
	return offer{
		path: w.file.Path, line: w.Base + start, context: fingerprint(left + "\x00" + w.Text[start:end] + right),
		change: fingerprint(removed + "\x00" + added),
		rule:   fingerprint(c.active.key), examples: c.active.stats.count,
	}
}
