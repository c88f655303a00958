package repeat

import (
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
)

// A search is the work for one request.
type search struct {
	predict.Request
	// near is the window around the cursor, and lastEdit is the editID of the user's last edit.
	near     *window
	lastEdit uint64
	rules    []*activeRule
	refused  []offer
	scorer   *scorer
	biases   biases
}

// A candidate is a match, with all that decides whether it is offered.
type candidate struct {
	match
	active *activeRule
	window *window
	// nearest is the example that the place resembles most, and resemblance is how much.
	nearest     *example
	resemblance float64
	position    searchPosition
	// skipped is set for a place that the user was offered, or edited past, and left unchanged.
	skipped, dismissed bool
	// edits holds the match's edit and the others that go with it. They turn lines into result.
	edits  []text.Edit
	lines  span
	result string

	features features
	// logOdds is the fitted model's. chance also allows for scope, and for what this user accepts.
	logOdds, chance float32
}

// A searchPosition says where a match lies relative to the cursor and to the rule's other matches.
type searchPosition struct {
	// from is the offset where the search began, and lines is the match's distance from there.
	from, lines int
	above       bool
	// needleCount is how often the rule's needles occur on this side of the cursor, matches is how many of the first few
	// match, and order is how many of those are nearer.
	needleCount, matches, order int
	// left sums up the matches above the cursor, which the user has left unchanged.
	left placeSummary
}

// A placeSummary counts matches, and keeps their best resemblance to the examples.
type placeSummary struct {
	count       int
	resemblance float64
}

// candidates returns the scored matches in a part of a window that are nearest to an offset.
func (s *search) candidates(rules []*activeRule, w *window, part span, from int) (all []*candidate) {
	for _, active := range rules {
		sides := []span{{part.Start, from}, {from, part.End}}
		if active.appliesBelowOnly() {
			below := max(active.examples[0].offset-w.Base, 0)
			sides = []span{{}, {below, min(len(w.Text), below+syntax.MaxLineBytes)}}
		}
		above, left := s.matchesOnSide(active, w, active.hits(w, sides[0], true), searchPosition{from: from})
		// Matches above the cursor that the user left unchanged count against a guessed match below it.
		below, _ := s.matchesOnSide(active, w, active.hits(w, sides[1], false), searchPosition{from: from, left: left})
		for _, c := range slices.Concat(above, below) {
			all = append(all, s.variants(c)...)
		}
	}
	describeRivals(all)
	removed := removedLately(s.rules)
	for _, c := range all {
		c.describe(removed)
		s.score(c)
	}
	return all
}

// matchesOnSide returns the first few matches among hits, one for each line.
func (s *search) matchesOnSide(active *activeRule, w *window, hits []int, where searchPosition) (found []*candidate, places placeSummary) {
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
		c := s.evaluate(active, w, at)
		if c == nil {
			continue
		}
		where.order = places.count
		s.place(c, at, where)
		c.compare()
		found, doneLine = append(found, c), w.LineStart(at+1)
		places = placeSummary{places.count + 1, max(places.resemblance, c.resemblance)}
		if refused := c.skipped || c.dismissed; c.isScoped() && !refused || !c.isScoped() && places.count >= maxPlaces {
			break
		}
	}
	for _, c := range found {
		c.position.matches = places.count
	}
	return found, places
}

// evaluate matches a rule at a needle. It returns nil for no match, and for a place that is done.
func (s *search) evaluate(active *activeRule, w *window, at int) *candidate {
	if len(w.Line(at)) > syntax.MaxLineBytes {
		return nil
	}
	m, ok := active.rule.match(active, w, at)
	if !ok || w.Text[m.edit.Start:m.edit.End] == m.edit.Text || strings.Contains(w.slice(m.seen)+m.edit.Text, text.Opaque) {
		return nil
	}
	if c := (&candidate{match: m, active: active, window: w}); !s.isDone(c) && !s.undoes(c) && !w.unpairsBracket(m.edit) {
		return c
	}
	return nil
}

// place sets where a match lies, and whether the user has passed it over or dismissed it.
func (s *search) place(c *candidate, at int, where searchPosition) {
	w, examples := c.window, c.active.examples
	where.above, where.lines = at < where.from, strings.Count(w.Text[min(at, where.from):max(at, where.from)], "\n")
	if w.file.URI == s.File.URI {
		line := s.File.Doc.LineAt(w.Base+c.edit.Start) - s.File.Doc.LineAt(s.Cursor)
		where.lines, where.above = max(line, -line), line < 0
	}
	c.position = where
	if len(examples) > 1 && c.certainty != required && examples[0].uri == w.file.URI && examples[1].uri == w.file.URI {
		c.skipped = examples[1].offset < w.Base+at && w.Base+w.LineEnd(at) < examples[0].offset
	}
	if len(s.refused) > 0 {
		c.noteRefusals(c.offer(), s.refused)
	}
}

func (c *candidate) noteRefusals(here offer, refused []offer) {
	// A user who has just made the same edit by hand, further up, has not passed this place yet.
	isAhead := c.active.age == 0 && c.active.foretold && !c.position.above && c.position.order == 0
	for _, o := range refused {
		if o.isAt(here) {
			c.dismissed, c.skipped = c.dismissed || o.outcome == predict.Rejected, c.skipped || o.outcome == predict.Ignored && !isAhead
		}
	}
}

// isDone reports whether a match would change a line that the user has just edited, or revert such an edit.
func (s *search) isDone(c *candidate) bool {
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

func (s *search) undoes(c *candidate) bool {
	return s.History.Undoes(c.window.file, c.edit.Moved(c.window.Base))
}

func (c *candidate) offer() offer {
	w, edit := c.window, c.edit
	start, end := w.LineStart(edit.Start), w.LineEnd(edit.End)
	left, right := w.context(span{start, end})
	removed, added := w.minimalChange(edit)
	return offer{
		path: w.file.Path, line: w.Base + start, context: fingerprint(left + "\x00" + w.Text[start:end] + right),
		change: fingerprint(removed + "\x00" + added),
		rule:   fingerprint(c.active.key), examples: c.active.stats.count,
		kind: kindOf(c.active.rule), logOdds: c.logOdds, teaches: !c.isScoped(),
	}
}
