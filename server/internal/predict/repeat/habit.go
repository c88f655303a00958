package repeat

import (
	"hash/maphash"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

const (
	// maxHabits and maxAge bound the rules that one request tries.
	maxHabits = 16
	maxAge    = 12
	// maxExamples is how many of a habit's newest examples a place is compared with.
	maxExamples = 3
	maxResults  = 1024
)

// A rule is an edit that can be made at many places.
type rule interface {
	// key is the same for rules that do the same.
	key() string
	// needles lists texts of which every place in a file holds one. None means that the file has no place.
	needles(h *habit, file text.File) []string
	// match tries the rule where a needle starts.
	match(h *habit, p *page, at int) (match, bool)
}

// A match is a rule's edit at one place, in a page's offsets.
type match struct {
	edit text.Edit
	// seen is the text that the rule recognised.
	seen  span
	grade grade
	// anchor is the line to compare with the examples', where that is not the match's own.
	anchor []token
}

// A trail sums up a rule's examples so far. Each example hands it on, so it outlasts the bounded history.
type trail struct {
	count  int
	forced bool
	// first is the rule as it was first seen, and varied is set once it was seen in another scope or spelling.
	first  rule
	varied bool
	// home is the file of the first example, and family its language.
	home, family string
	// results identifies the places that are done.
	results []uint64
}

// A habit is a rule with the evidence for it.
type habit struct {
	// example is the newest one.
	*example
	// examples holds the newest first.
	examples []placed
	// age counts the edits since the newest example, and misses the offers that failed since.
	age, misses int
	// momentum is the part of the last few edits that repeated an earlier one.
	momentum float64
}

// A placed example knows where its text is now.
type placed struct {
	*example
	offset         int
	scope, written span
}

func place(e *example, later []text.Change) placed {
	p := placed{e, e.at, e.scope, e.written}
	for _, change := range later {
		if edit := change.Edit; change.After.URI == e.uri {
			p.offset, p.scope, p.written = edit.Shift(p.offset), p.scope.after(edit), p.written.after(edit)
		}
	}
	return p
}

// covers reports whether a place lies in the function whose local the example renamed.
func (p placed) covers(uri string, offset int) bool {
	return p.uri == uri && p.scope.holds(offset)
}

// A course is the lessons of the edits in the history.
type course struct{ lessons []*lesson }

// follow brings the course up to date, and returns the habits with the newest first.
func (c *course) follow(changes []text.Change, snapshot *index.Snapshot) []*habit {
	lessons := make([]*lesson, len(changes))
	for i, change := range changes {
		known := slices.IndexFunc(c.lessons, func(l *lesson) bool { return l.before == change.Before.Doc && l.after == change.After.Doc })
		switch {
		case known >= 0:
			lessons[i] = c.lessons[known]
		case i < len(changes)-maxAge:
			lessons[i] = &lesson{}
		default:
			lessons[i] = learn(change, snapshot)
			inherit(lessons[:i+1], changes)
			lessons[i].dropGuesses()
		}
	}
	c.lessons = lessons

	var habits []*habit
	var momentum float64
	for _, l := range lessons[max(0, len(lessons)-maxLessonHunks):] {
		if slices.ContainsFunc(l.examples, func(e *example) bool { return e.trail.count > 1 }) {
			momentum += 1.0 / maxLessonHunks
		}
	}
	for i, l := range slices.Backward(lessons) {
		for _, e := range slices.Backward(l.examples) {
			at, age := slices.IndexFunc(habits, func(h *habit) bool { return h.key == e.key }), len(lessons)-1-i
			if at < 0 && len(habits) < maxHabits && age < maxAge {
				at, habits = len(habits), append(habits, &habit{example: e, age: age, momentum: momentum})
			}
			if at >= 0 && len(habits[at].examples) < maxExamples {
				habits[at].examples = append(habits[at].examples, place(e, changes[i+1:]))
			}
		}
	}
	return habits
}

// inherit gives each example of the last lesson the trail of its rule.
func inherit(lessons []*lesson, changes []text.Change) {
	last := len(lessons) - 1
	for n, e := range lessons[last].examples {
		earlier, found := newest(e.key, lessons[last].examples[:n], nil)
		sameLine := found && earlier.result == e.result
		for i := last - 1; i >= 0 && !found; i-- {
			earlier, found = newest(e.key, lessons[i].examples, changes[i+1:last+1])
		}
		t := trail{first: e.rule, home: e.uri, family: family(changes[last].After.Path)}
		if found {
			t = earlier.trail
			t.varied = t.varied || varies(earlier, e)
			if earlier.covers(e.uri, e.at) {
				e.scope = earlier.scope
			}
		}
		if t.forced = t.forced || e.forced; !sameLine {
			t.count++
			t.results = append(slices.Clip(t.results[max(0, len(t.results)+1-maxResults):]), e.result)
		}
		e.trail = t
	}
}

// newest returns the last of some examples that has a key, placed after later changes.
func newest(key string, examples []*example, later []text.Change) (placed, bool) {
	for _, e := range slices.Backward(examples) {
		if e.key == key {
			return place(e, later), true
		}
	}
	return placed{}, false
}

// varies reports whether a later example shows that its rule reaches further than an earlier one did.
func varies(earlier placed, later *example) bool {
	switch r := later.rule.(type) {
	case rename:
		first := earlier.rule.(rename)
		return r.role == local && first.role == local && !earlier.covers(later.uri, later.at) && (r.owner == "" || r.owner != first.owner)
	case respelling:
		return !slices.EqualFunc(texts(partsOf(r.spelling)), texts(partsOf(earlier.rule.(respelling).spelling)), strings.EqualFold)
	}
	return false
}

var seed = maphash.MakeSeed()

// fingerprint identifies a text whatever its indentation.
func fingerprint(s string) uint64 { return maphash.String(seed, strings.TrimSpace(s)) }

// staysNear reports whether the habit has places only on the lines below its newest example.
func (h *habit) staysNear() bool {
	switch h.rule.(type) {
	case margin, alignment:
		return true
	}
	return false
}

// isStale reports whether a lone example lies too far back to pass the bar.
func (h *habit) isStale() bool { return !h.trail.forced && h.trail.count == 1 && h.age > maxExamples }

// travels reports whether the habit is worth following beyond the cursor's page.
func (h *habit) travels() bool {
	if h.staysNear() || len(h.rule.needles(h, text.File{URI: h.uri})) == 0 {
		return false
	}
	_, calls := h.rule.(call)
	return h.trail.forced || h.age == 0 && (h.trail.count > 1 || calls)
}
