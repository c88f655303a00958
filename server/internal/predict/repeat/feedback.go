package repeat

import (
	"slices"
	"strings"
	"sync"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	maxOffers = 256
	// maxPending is how many offers may wait for an outcome.
	maxPending = 3
)

// An offer records a prediction and what became of it. It holds no text of the user's.
type offer struct {
	path string
	// line is the offset of the offer's line, kept up to date as the file changes. If changes were missed, as in a closed
	// file, the fingerprint in context still identifies the place.
	line            int
	change, context uint64
	// rule is the fingerprint of the rule's key, examples is how many examples it had, and edits is the editID of the
	// user's last edit, all at the time of the offer.
	rule, edits uint64
	examples    int
	outcome     predict.Outcome
	// kind and logOdds are the candidate's. teaches is set for a guess until its outcome has been learnt from.
	kind    int
	logOdds float32
	teaches bool
}

func (o *offer) isAt(other offer) bool {
	return o.path == other.path && o.change == other.change && (o.line == other.line || o.context == other.context)
}

// An offerLog remembers an editor's offers.
type offerLog struct {
	mu      sync.Mutex
	offers  []*offer
	learner learner
	// reports is set once the editor has told what became of an offer.
	reports bool
}

func (l *offerLog) add(fresh offer) *offer {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Only the last few offers can still get an outcome, and only a refusal is worth keeping.
	if last := len(l.offers) - maxPending; last >= 0 && !l.offers[last].isRefused() {
		l.offers = slices.Delete(l.offers, last, last+1)
	}
	if len(l.offers) == maxOffers {
		oldest := slices.IndexFunc(l.offers, func(o *offer) bool { return o.outcome != predict.Rejected })
		l.offers = slices.Delete(l.offers, max(oldest, 0), max(oldest, 0)+1)
	}
	l.offers = append(l.offers, &fresh)
	return &fresh
}

func (o *offer) isRefused() bool {
	return o.outcome == predict.Rejected || o.outcome == predict.Ignored
}

// review returns the offers that the user dismissed, or ignored to make another edit, and what has been learnt so far.
// An offer that was ignored because the user went on typing the current edit is not a refusal.
func (l *offerLog) review(edits uint64, rules []*activeRule) (refused []offer, learnt biases) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// An editor that only asks, and reports nothing, has shown the last answer before the user's next edit. If they
	// took it, its place is done and its rule has a new example, so that the refusal counts for nothing.
	if last := len(l.offers) - 1; !l.reports && last >= 0 && l.offers[last].edits != edits {
		l.offers[last].outcome, l.offers[last].teaches = predict.Ignored, false
	}
	for _, o := range l.offers {
		if !o.isRefused() || o.outcome == predict.Ignored && o.edits == edits {
			continue
		}
		// A user who ignores an offer and makes its edit by hand did want it.
		l.learn(o, slices.ContainsFunc(rules, func(active *activeRule) bool {
			return fingerprint(active.key) == o.rule && active.stats.count > o.examples
		}))
		refused = append(refused, *o)
	}
	return refused, l.learner.current()
}

// countMisses counts the refusals of a rule since its newest example.
func countMisses(refused []offer, rule uint64, examples int) (misses int) {
	for _, o := range refused {
		if o.rule == rule && o.examples == examples {
			misses++
		}
	}
	return misses
}

// learn lets an offer teach once.
func (l *offerLog) learn(o *offer, wanted bool) {
	if o.teaches {
		o.teaches = false
		l.learner.learn(o.kind, o.logOdds, wanted)
	}
}

// Feedback implements predict.Listener.
func (p *Predictor) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	l := &p.offerLog
	l.mu.Lock()
	defer l.mu.Unlock()
	if o, ok := prediction.Token.(*offer); ok {
		l.reports = true
		if o.outcome = outcome; o.isRefused() && !slices.Contains(l.offers, o) {
			l.offers = append(l.offers[max(0, len(l.offers)+1-maxOffers):], o)
		}
		if outcome == predict.Accepted || outcome == predict.Rejected {
			l.learn(o, outcome == predict.Accepted)
		}
	}
}

// Changed implements predict.Observer.
func (p *Predictor) Changed(change text.Change) {
	p.offerLog.mu.Lock()
	defer p.offerLog.mu.Unlock()
	for _, o := range p.offerLog.offers {
		if o.path == change.After.Path && (o.line > change.Edit.Start || strings.HasSuffix(change.Edit.Text, "\n")) {
			o.line = change.Edit.Shift(o.line)
		}
	}
}

// Opened implements predict.Observer.
func (p *Predictor) Opened(text.File) {}

// Closed implements predict.Observer.
func (p *Predictor) Closed(string) {}
