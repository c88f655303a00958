package repeat

import (
	"math"

	"snek/server/internal/syntax"
)

// A certainty says how sure a match is from name scope alone.
type certainty uint8

const (
	guessed  certainty = iota // Scope says nothing, so only similarity to the examples counts.
	likely                    // The edit is usually wanted, as for a renamed name in another case style.
	required                  // The code is broken without it.
)

// The features of a guessed match.
const (
	featRename = iota
	featArguments
	featRewrite
	featLines
	featAffix
	featExamples       // how many examples the rule has
	featRepeatRate     // recent edits that repeated an earlier one
	featCoverage       // how much of its example the rule explains
	featSimilarity     // of the line to an example's
	featContext        // equal tokens beside the match
	featEqualLine      // the anchor, or the removed line, equals the example's
	featRepeatedLines  // lines were added or removed more than once
	featAge            // other edits since the last example
	featMisses         // offers refused since the last example
	featDistance       // from the cursor
	featNeedleCount    // how common the needle is
	featSkipped        // matches above that were left unchanged
	featSkippedSimilar // one of those resembled the examples as much
	featOutOfScopeName // the edit uses a name from around the example that is not around here
	featLineCount      // the example also changed the number of lines
	featureCount
)

type features [featureCount]float64

// weights turn features into log odds. They were fitted to commits of junegunn/fzf. Those have few examples of
// argument, line and affix rules, whose weights are set so that a plain repetition is offered.
var weights = features{
	featRename: -3, featArguments: -2.8, featRewrite: -3, featLines: -6.2, featAffix: -5.7,
	featExamples: 0.7, featRepeatRate: 0.7, featCoverage: 0.7, featSimilarity: 2.5, featContext: 0.3, featEqualLine: 2.5, featRepeatedLines: 2.3,
	featAge: -0.7, featMisses: -1.7, featDistance: -0.2, featNeedleCount: -0.2, featSkipped: -0.7, featSkippedSimilar: -0.5, featOutOfScopeName: -0.4, featLineCount: -0.9,
}

// These log odds cannot be fitted to commits, whose changes are replayed from top to bottom and always compile.
const (
	requiredLogOdds = 2.3
	likelyLogOdds   = 0.4
	// maxSupport is the number of examples beyond which a required or likely match gets no surer.
	maxSupport   = 3
	abovePenalty = 2.0
	// skippedPenalty is for a place that the user was offered, or edited past, and left unchanged.
	skippedPenalty = 3.0
)

// A searchPosition says where a match lies relative to the cursor and to the rule's other matches.
type searchPosition struct {
	// from is the offset where the search began, and lines is the match's distance from there.
	from, lines    int
	above, skipped bool
	// needleCount is how often the rule's needles occur on this side of the cursor.
	needleCount int
	// left sums up the matches above the cursor, which the user has left unchanged.
	left placeSummary
}

// A placeSummary counts matches, and keeps their best resemblance to the examples.
type placeSummary struct {
	count       int
	resemblance float64
}

// score sets the log odds that the user wants the candidate.
func (c *candidate) score(at searchPosition) {
	active := c.active
	support, age := math.Log(float64(min(active.stats.count, maxSupport)))/2, math.Log1p(float64(active.age))
	misses := weights[featMisses] * float64(active.misses)
	switch c.certainty {
	case required:
		c.logOdds = requiredLogOdds + support - age/2 + misses
	case likely:
		c.logOdds = likelyLogOdds + support - age*3/2 + misses
	case guessed:
		for i, value := range c.features(at) {
			c.logOdds += weights[i] * value
		}
		c.logOdds -= abovePenalty * indicator(at.above)
	}
	c.logOdds -= skippedPenalty * indicator(at.skipped)
}

func (c *candidate) features(at searchPosition) (s features) {
	active, w, loose := c.active, c.window, false
	switch r := active.rule.(type) {
	case rename, subwordRename:
		s[featRename] = 1
	case argumentEdit:
		s[featArguments], loose = 1, true
	case rewrite:
		s[featRewrite], loose = 1, r.namesCallee(w, c.seen)
	case addition, removal:
		s[featLines] = 1
	case affixEdit, alignment:
		s[featAffix], loose = 1, true
	}
	line := c.anchor
	if line == nil {
		line = syntax.Tokenize(w.Line(c.seen.Start), 0)
	}
	left, right := w.context(c.seen)
	for _, e := range active.examples {
		s[featSimilarity] = max(s[featSimilarity], similarity(e.line, line))
		s[featContext] = max(s[featContext], math.Log1p(sharedBefore(e.left, left))+math.Log1p(sharedAfter(e.right, right)))
	}
	s[featSimilarity] += indicator(loose) * (1 - s[featSimilarity]) / 2 // These rules apply to lines that differ more.
	c.resemblance = s[featSimilarity] + s[featContext]/4
	s[featEqualLine], s[featRepeatedLines] = s[featLines]*indicator(s[featSimilarity] == 1 && len(line) > 3), (s[featLines]+s[featAffix])*indicator(active.stats.count > 1)
	s[featExamples], s[featRepeatRate], s[featCoverage] = math.Log(float64(active.stats.count))*active.coverage, active.repeatRate, active.coverage
	s[featAge], s[featMisses] = math.Log1p(float64(active.age)), float64(active.misses)
	s[featDistance], s[featNeedleCount] = math.Log1p(float64(at.lines)), math.Log(float64(max(at.needleCount, 1)))
	s[featSkipped], s[featSkippedSimilar] = math.Log1p(float64(at.left.count)), indicator(at.left.count > 0 && at.left.resemblance >= c.resemblance)
	s[featOutOfScopeName], s[featLineCount] = indicator(c.usesOutOfScopeName()), indicator(active.changesLineCount)*(1-s[featLines])
	return s
}

func (c *candidate) usesOutOfScopeName() bool {
	for _, t := range syntax.Tokenize(c.edit.Text, 0) {
		borrowed := syntax.IndexWord(c.active.left, t.Text, 0) >= 0 || syntax.IndexWord(c.active.right, t.Text, 0) >= 0
		if isName(t.Text) && borrowed && !c.window.mentions(t.Text, c.seen.End) {
			return true
		}
	}
	return false
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
