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

// An offer is a place that was predicted, and what became of it. It holds no text.
type offer struct {
	path string
	// line is where the place's line starts, and follows edits. Where edits went unseen, context finds the place.
	line            int
	change, context uint64
	// rule and examples identify the habit at the time, and edits the user's work so far.
	rule, edits uint64
	examples    int
	outcome     predict.Outcome
}

func (o *offer) isAt(other offer) bool {
	return o.path == other.path && o.change == other.change && (o.line == other.line || o.context == other.context)
}

// A ledger remembers an editor's offers.
type ledger struct {
	mu     sync.Mutex
	offers []*offer
}

func (l *ledger) add(fresh offer) *offer {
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

// refusals returns the offers that were dismissed, or passed over for another edit.
// One that was ignored while the same edit went on does not count.
func (l *ledger) refusals(edits uint64) (refused []offer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.offers {
		if o.outcome == predict.Ignored && o.edits == edits {
			continue
		}
		if o.isRefused() {
			refused = append(refused, *o)
		}
	}
	return refused
}

// Feedback implements predict.Listener.
func (p *Predictor) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	l := &p.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if o, ok := prediction.Token.(*offer); ok {
		if o.outcome = outcome; o.isRefused() && !slices.Contains(l.offers, o) {
			l.offers = append(l.offers[max(0, len(l.offers)+1-maxOffers):], o)
		}
	}
}

// Changed implements predict.Observer.
func (p *Predictor) Changed(change text.Change) {
	p.ledger.mu.Lock()
	defer p.ledger.mu.Unlock()
	for _, o := range p.ledger.offers {
		if o.path == change.After.Path && (o.line > change.Edit.Start || strings.HasSuffix(change.Edit.Text, "\n")) {
			o.line = change.Edit.Shift(o.line)
		}
	}
}

// Opened implements predict.Observer.
func (p *Predictor) Opened(text.File) {}

// Closed implements predict.Observer.
func (p *Predictor) Closed(string) {}
