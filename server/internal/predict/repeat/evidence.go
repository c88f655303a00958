package repeat

import "math"

// A grade says how far scope alone speaks for a place.
type grade uint8

const (
	guessed  grade = iota // Only likeness does.
	likely                // It usually follows, as another spelling of a renamed name does.
	required              // The code is broken without it.
)

// The signals that weigh for and against a guessed place.
const (
	ofRename = iota
	ofCall
	ofRewrite
	ofLines
	ofMargin
	bySupport   // examples of the rule
	byMomentum  // recent edits that repeated an earlier one
	byShare     // the rule explains all of its example
	byLikeness  // of the line to an example's
	byContext   // equal tokens beside the match
	byTwin      // lines go beside an equal anchor, or equal lines go
	byRoutine   // lines were added or removed more than once
	byAge       // other edits since the last example
	byMisses    // offers that failed since then
	byDistance  // from the cursor
	byCrowd     // the needle is common
	byLeft      // places above were left alone
	byLeftAlike // one of those was as good a fit
	byStranger  // the edit uses a name from around the example that is not around here
	byReshape   // the example also changed the number of lines
	signalCount
)

type signals [signalCount]float64

// weights turn signals into log odds. They were fitted to commits of junegunn/fzf. Those have few
// cases of calls, lines and margins, whose weights are set so that a plain repetition is offered.
var weights = signals{
	ofRename: -3, ofCall: -2.8, ofRewrite: -3, ofLines: -6.2, ofMargin: -5.7,
	bySupport: 0.7, byMomentum: 0.7, byShare: 0.7, byLikeness: 2.5, byContext: 0.3, byTwin: 2.5, byRoutine: 2.3,
	byAge: -0.7, byMisses: -1.7, byDistance: -0.2, byCrowd: -0.2, byLeft: -0.7, byLeftAlike: -0.5, byStranger: -0.4, byReshape: -0.9,
}

// Log odds that commits cannot teach: their changes come from top to bottom, and each one compiles.
const (
	requiredOdds = 2.3
	likelyOdds   = 0.4
	abovePenalty = 2.0
	// passedPenalty is for a place that the user was offered, or went past, and left alone.
	passedPenalty = 3.0
)

// A situation is where a place stands in the user's work.
type situation struct {
	// from is where the search began, and lines the distance from there.
	from, lines   int
	above, passed bool
	// crowd counts the needles on this side of the cursor.
	crowd int
	// left sums up the places above the cursor.
	left tally
}

// A tally counts places, and keeps their best fit.
type tally struct {
	count int
	fit   float64
}

// assess sets the log odds that the user wants a candidate.
func (c *candidate) assess(at situation) {
	h := c.habit
	support, age := math.Log(float64(min(h.trail.count, maxExamples)))/2, math.Log1p(float64(h.age))
	misses := weights[byMisses] * float64(h.misses)
	switch c.grade {
	case required:
		c.odds = requiredOdds + support - age/2 + misses
	case likely:
		c.odds = likelyOdds + support - age*3/2 + misses
	case guessed:
		for i, signal := range c.signals(at) {
			c.odds += weights[i] * signal
		}
		c.odds -= abovePenalty * truth(at.above)
	}
	c.odds -= passedPenalty * truth(at.passed)
}

func (c *candidate) signals(at situation) (s signals) {
	h, p, loose := c.habit, c.page, false
	switch r := h.rule.(type) {
	case rename, respelling:
		s[ofRename] = 1
	case call:
		s[ofCall], loose = 1, true
	case rewrite:
		s[ofRewrite], loose = 1, r.namesCallee(p, c.seen)
	case addition, removal:
		s[ofLines] = 1
	case margin, alignment:
		s[ofMargin], loose = 1, true
	}
	line := c.anchor
	if line == nil {
		line = tokenize(p.line(c.seen.start), 0)
	}
	left, right := p.context(c.seen)
	for _, e := range h.examples {
		s[byLikeness] = max(s[byLikeness], likeness(e.line, line))
		s[byContext] = max(s[byContext], math.Log1p(sharedBefore(e.left, left))+math.Log1p(sharedAfter(e.right, right)))
	}
	s[byLikeness] += truth(loose) * (1 - s[byLikeness]) / 2 // Arguments, and a margin's line, matter less.
	c.fit = s[byLikeness] + s[byContext]/4
	s[byTwin], s[byRoutine] = s[ofLines]*truth(s[byLikeness] == 1 && len(line) > 3), (s[ofLines]+s[ofMargin])*truth(h.trail.count > 1)
	s[bySupport], s[byMomentum], s[byShare] = math.Log(float64(h.trail.count))*h.share, h.momentum, h.share
	s[byAge], s[byMisses] = math.Log1p(float64(h.age)), float64(h.misses)
	s[byDistance], s[byCrowd] = math.Log1p(float64(at.lines)), math.Log(float64(max(at.crowd, 1)))
	s[byLeft], s[byLeftAlike] = math.Log1p(float64(at.left.count)), truth(at.left.count > 0 && at.left.fit >= c.fit)
	s[byStranger], s[byReshape] = truth(c.bringsStranger()), truth(h.reshapes)*(1-s[ofLines])
	return s
}

func (c *candidate) bringsStranger() bool {
	for _, t := range tokenize(c.edit.Text, 0) {
		borrowed := indexWord(c.habit.left, t.text, 0) >= 0 || indexWord(c.habit.right, t.text, 0) >= 0
		if isName(t.text) && borrowed && !c.page.mentions(t.text, c.seen.end) {
			return true
		}
	}
	return false
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func chance(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }
