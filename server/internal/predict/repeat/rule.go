package repeat

import (
	"hash/maphash"
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxActiveRules bounds the rules that one request tries.
	maxActiveRules = 20
	// maxAge is how many later edits make a rule inactive, and maxUnrepeatedAge the same for a guess with one example.
	maxUnrepeatedAge = 3
	maxAge           = 12
	// maxExamples is how many of a rule's newest examples a match is compared with.
	maxExamples = 3
	// repeatRateEdits is how many of the last edits repeatRate looks at.
	repeatRateEdits = 6
	// maxResults bounds the finished places that a rule remembers.
	maxResults = 1024
)

// A rule is an edit that can be made at many places.
type rule interface {
	// key is equal for rules that make the same edit.
	key() string
	// needles returns the strings to search a file for: every match contains one. It is empty if the file cannot have a
	// match.
	needles(active *activeRule, file text.File) []string
	// match tries the rule where a needle starts.
	match(active *activeRule, w *window, at int) (match, bool)
}

// A symbolRule is a rule about the uses of one symbol.
type symbolRule interface{ subject() symbol }

// A match is a rule's edit at one place. Its offsets are a window's.
type match struct {
	edit text.Edit
	// seen is the text that the rule recognised.
	seen      span
	certainty certainty
	// anchor is the line to compare with the examples' lines. If it is nil, the matched line is compared.
	anchor []syntax.Token
}

// ruleStats sums up all of a rule's examples so far. Each example copies it from the one before, so it still counts
// examples that have left the bounded history.
type ruleStats struct {
	count    int
	breaking bool
	// first is the rule as it was first seen, and generalized is set once it was seen in another scope or another name.
	first       rule
	generalized bool
	// firstURI is the file of the first example, and family is that file's language family.
	firstURI, family string
	// results holds the fingerprints of the lines that the examples left, which need no further edit.
	results []uint64
	// leastIndent is the shortest indentation that an example's line had before its edit.
	leastIndent int
}

// An activeRule is a rule that has a recent example, with the evidence for it.
type activeRule struct {
	// example is the newest one.
	*example
	// examples holds the newest first.
	examples []locatedExample
	// age counts the edits since the newest example, and misses counts the offers that the user refused since then.
	age, misses int
	// repeatRate is the fraction of the user's last few edits that an earlier rule would have made exactly. foretold is
	// set when the newest example is one of those.
	repeatRate float64
	foretold   bool
	record     trackRecord
	// inSequence is set when the rule came next the last time that the user made their latest edit.
	inSequence bool
	// stride is the number of lines between the user's last two edits, if they were in one file.
	stride int
	// function is the one around the newest example, once sharesFunction has looked for it.
	function  *span
	workspace *workspace
}

// refersTo reports whether the name at an offset means the symbol that the rule is about: that of its first example, or
// of one of its newest.
func (active *activeRule) refersTo(w *window, at int, b syntax.Binding, names ...string) bool {
	first := active.stats.first.(symbolRule).subject()
	return active.workspace.refersTo(first, w, at, b, names...) || !first.untyped && slices.ContainsFunc(active.examples, func(e locatedExample) bool {
		s := e.rule.(symbolRule).subject()
		if !s.declared { // A use shows only through which name the symbol is reached.
			s.owner, s.path = first.owner, first.path
		}
		return s != first && s.role == syntax.Member && active.workspace.refersTo(s, w, at, b, names...)
	})
}

// A locatedExample is an example with its offsets moved past the edits that followed it.
type locatedExample struct {
	*example
	offset         int
	scope, written span
}

func locate(e *example, later []text.Change) locatedExample {
	p := locatedExample{e, e.at, e.scope, e.written}
	for _, change := range later {
		if edit := change.Edit; change.After.URI == e.uri {
			p.offset, p.scope, p.written = edit.Shift(p.offset), p.scope.after(edit), p.written.after(edit)
		}
	}
	return p
}

// covers reports whether a place lies in the function whose local the example renamed.
func (p locatedExample) covers(uri string, offset int) bool {
	return p.uri == uri && p.scope.holds(offset)
}

// An analysisCache keeps the analysis of each edit in the history, so that an edit is analyzed once.
type analysisCache struct{ analyses []*editAnalysis }

// update analyzes the changes that are new, and returns the active rules with the newest first.
func (c *analysisCache) update(changes []text.Change, ws *workspace) []*activeRule {
	analyses := make([]*editAnalysis, len(changes))
	for i, change := range changes {
		known := slices.IndexFunc(c.analyses, func(l *editAnalysis) bool { return l.before == change.Before.Doc && l.after == change.After.Doc })
		switch {
		case known >= 0:
			analyses[i] = c.analyses[known]
		case i < len(changes)-maxAge:
			analyses[i] = &editAnalysis{}
		default:
			analyses[i] = analyze(change, activeRules(analyses[:i], changes[:i], ws), ws)
			accumulateStats(analyses[:i+1], changes)
			analyses[i].dropRedundant()
		}
	}
	c.analyses = analyses
	return activeRules(analyses, changes, ws)
}

func activeRules(analyses []*editAnalysis, changes []text.Change, ws *workspace) (rules []*activeRule) {
	var repeatRate float64
	for _, l := range analyses[max(0, len(analyses)-repeatRateEdits):] {
		if l.wasForetold() {
			repeatRate += 1.0 / repeatRateEdits
		}
	}
	for i, l := range slices.Backward(analyses) {
		for _, e := range slices.Backward(l.examples) {
			at, age := slices.IndexFunc(rules, func(active *activeRule) bool { return active.key == e.key }), len(analyses)-1-i
			if at < 0 && len(rules) < maxActiveRules && age < maxAge {
				at, rules = len(rules), append(rules, &activeRule{
					example: e, age: age, repeatRate: repeatRate, foretold: l.wasForetold(), record: trackRecordOf(e.key, analyses), workspace: ws,
				})
			}
			if at >= 0 && len(rules[at].examples) < maxExamples {
				rules[at].examples = append(rules[at].examples, locate(e, changes[i+1:]))
			}
		}
	}
	next, stride := successor(analyses), strideOf(changes)
	for _, active := range rules {
		active.stride, active.inSequence = stride, next != nil && next.has(active.key)
	}
	return rules
}

// successor returns the edit that followed the previous one like the latest, or nil.
func successor(analyses []*editAnalysis) *editAnalysis {
	last := len(analyses) - 1
	for i := last - 2; i >= 0; i-- {
		if slices.ContainsFunc(analyses[last].examples, func(e *example) bool { return analyses[i].has(e.key) }) {
			return analyses[i+1]
		}
	}
	return nil
}

func strideOf(changes []text.Change) int {
	last := len(changes) - 1
	if last < 1 || changes[last-1].After.Doc != changes[last].Before.Doc {
		return 0
	}
	doc := changes[last].Before.Doc
	lines := doc.LineAt(changes[last].Edit.Start) - doc.LineAt(changes[last-1].Edit.Start)
	return max(lines, -lines)
}

// accumulateStats sets the stats of each example in the last analysis, from the previous example of the same rule.
func accumulateStats(analyses []*editAnalysis, changes []text.Change) {
	last := len(analyses) - 1
	for n, e := range analyses[last].examples {
		earlier, found := newest(e.key, analyses[last].examples[:n], nil)
		sameLine := found && earlier.result == e.result
		for i := last - 1; i >= 0 && !found; i-- {
			earlier, found = newest(e.key, analyses[i].examples, changes[i+1:last+1])
		}
		t := ruleStats{first: e.rule, firstURI: e.uri, family: syntax.Of(changes[last].After).Family, leastIndent: e.change.indent}
		if found {
			t = earlier.stats
			t.generalized, t.leastIndent = t.generalized || generalizes(earlier, e), min(t.leastIndent, e.change.indent)
			if earlier.covers(e.uri, e.at) {
				e.scope = earlier.scope
			}
		}
		if t.breaking = t.breaking || e.breaking; !sameLine {
			t.count++
			t.results = append(slices.Clip(t.results[max(0, len(t.results)+1-maxResults):]), e.result)
		}
		e.stats = t
	}
}

// newest returns the last of the examples that has the key, located after the later changes.
func newest(key string, examples []*example, later []text.Change) (locatedExample, bool) {
	for _, e := range slices.Backward(examples) {
		if e.key == key {
			return locate(e, later), true
		}
	}
	return locatedExample{}, false
}

// generalizes reports whether a later example shows that its rule applies beyond the earlier one's function or name.
func generalizes(earlier locatedExample, later *example) bool {
	switch r := later.rule.(type) {
	case rename:
		first := earlier.rule.(rename)
		return r.role == syntax.Local && first.role == syntax.Local && !earlier.covers(later.uri, later.at) && (r.owner == "" || r.owner != first.owner)
	case subwordRename:
		return !slices.EqualFunc(texts(subwords(r.spelling)), texts(subwords(earlier.rule.(subwordRename).spelling)), strings.EqualFold)
	}
	return false
}

var seed = maphash.MakeSeed()

// fingerprint identifies a text whatever its indentation.
func fingerprint(s string) uint64 { return maphash.String(seed, strings.TrimSpace(s)) }

// appliesBelowOnly reports whether the rule can match only on the lines directly below its newest example.
func (active *activeRule) appliesBelowOnly() bool {
	switch active.rule.(type) {
	case affixEdit, alignment:
		return true
	}
	return false
}

// isStale reports whether the rule's only example is too old for any match to pass the threshold.
func (active *activeRule) isStale() bool {
	return !active.stats.breaking && !active.inSequence && active.stats.count == 1 && active.age > maxUnrepeatedAge
}

// searchesDistant reports whether the rule is worth searching for outside the cursor's window.
func (active *activeRule) searchesDistant() bool {
	if active.appliesBelowOnly() || len(active.rule.needles(active, text.File{URI: active.uri})) == 0 {
		return false
	}
	if _, ok := active.rule.(analogy); ok {
		return false // Its needles are common words.
	}
	_, calls := active.rule.(argumentEdit)
	return active.stats.breaking || active.age == 0 && (active.stats.count > 1 || calls)
}
