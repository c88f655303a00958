package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

const (
	// The learning rates.
	modelRate      = 0.002
	confidenceRate = 0.01
	thresholdRate  = 0.01

	// The threshold moves between its limits until targetUsefulShare of the shown suggestions are useful.
	targetUsefulShare = 0.61
	initialThreshold  = 0.4
	minThreshold      = 0.3
	maxThreshold      = 0.7

	// maxPending bounds the predictions that wait for their outcome.
	maxPending = 16
	// maxTypedBytes is how much typing a prediction waits for at most.
	maxTypedBytes = 1 << 10
)

// A pendingPrediction waits to be compared with what the user types next.
type pendingPrediction struct {
	uri    string
	cursor int
	typed  string
	steps  []step
	// firstAccept is that of the best suggestion, shown or not. It is emptied once the outcome is recorded.
	firstAccept string
	features    confidenceFeatures
	// newlyShown is set when the suggestion was shown unasked, and was not the remainder of an earlier one.
	newlyShown bool
}

// A learner adapts the weights to one user's typing, in whatever language.
type learner struct {
	model       model
	calibration confidenceFeatures
	pending     []*pendingPrediction
	// threshold is the confidence that a suggestion needs to be shown unasked.
	threshold float32
	// showing is the remainder of the last suggestion, for as long as the typing agrees with it.
	showing struct {
		uri    string
		cursor int
		text   string
	}
}

// shouldShow decides whether to show a suggestion. One that continues the suggestion on screen
// is always shown, so that it does not flicker.
func (l *learner) shouldShow(p *pendingPrediction, suggested string, confidence float32) bool {
	last := &l.showing
	continues := last.uri == p.uri && last.cursor == p.cursor && text.NonBlankCount(last.text) > 0 &&
		(strings.HasPrefix(suggested, last.text) || strings.HasPrefix(last.text, suggested))
	if !continues && confidence < l.threshold {
		suggested = ""
	}
	if continues {
		p.firstAccept = "" // its outcome is recorded for the prediction that first showed it
	}
	p.newlyShown = suggested != "" && !continues
	last.uri, last.cursor, last.text = p.uri, p.cursor, suggested
	return suggested != ""
}

func (l *learner) track(p *pendingPrediction) {
	if slices.ContainsFunc(l.pending, func(old *pendingPrediction) bool { return old.uri == p.uri && old.cursor == p.cursor }) {
		return
	}
	l.pending = append(l.pending, p)
	l.pending = slices.Delete(l.pending, 0, max(0, len(l.pending)-maxPending))
}

func (l *learner) forget(uri string) {
	l.pending = slices.DeleteFunc(l.pending, func(p *pendingPrediction) bool { return p.uri == uri })
	if l.showing.uri == uri {
		l.showing.text = ""
	}
}

func (l *learner) changed(change text.Change) {
	edit := change.Edit
	if rest, ok := strings.CutPrefix(l.showing.text, edit.Text); ok && edit.Start == edit.End && edit.Start == l.showing.cursor {
		l.showing.cursor, l.showing.text = edit.Start+len(edit.Text), rest
	} else {
		l.showing.text = ""
	}
	l.pending = slices.DeleteFunc(l.pending, func(p *pendingPrediction) bool {
		if change.After.URI != p.uri || edit.Start != edit.End || edit.Start != p.cursor+len(p.typed) {
			if p.typed != "" {
				l.recordOutcome(p, false)
			}
			return true
		}
		p.typed += edit.Text[:min(len(edit.Text), maxTypedBytes)]
		if right := strings.HasPrefix(p.typed, p.firstAccept); right || !strings.HasPrefix(p.firstAccept, p.typed) {
			l.recordOutcome(p, right)
		}
		p.steps = slices.DeleteFunc(p.steps, func(s step) bool {
			right, settled := s.outcome(p.typed)
			if right != nil {
				l.model.learn(s.distribution, right, modelRate)
			}
			return settled
		})
		return p.firstAccept == "" && len(p.steps) == 0 || len(p.typed) >= maxTypedBytes
	})
}

func (l *learner) recordOutcome(p *pendingPrediction, right bool) {
	if p.firstAccept == "" {
		return
	}
	miss := indicator(right) - l.calibration.confidence(&p.features)
	for i, feature := range p.features {
		l.calibration[i] += confidenceRate * miss * feature
	}
	if p.newlyShown {
		l.threshold = min(max(l.threshold+thresholdRate*(targetUsefulShare-indicator(right)), minThreshold), maxThreshold)
	}
	p.firstAccept = ""
}

// outcome returns the choice that the typed text confirms. right is nil while more typing is
// needed to tell, and when the typing departed from the step's lead.
func (s step) outcome(typed string) (right *choice, settled bool) {
	rest, reached := strings.CutPrefix(typed, s.lead)
	if !reached {
		return nil, !strings.HasPrefix(s.lead, typed)
	}
	gap, size := 0, wordLength(rest)
	if !s.inWord {
		if size > 0 && s.afterWord {
			return nil, true
		}
		gap = blankLength(rest)
		rest = rest[gap:]
		size = tokenLength(rest)
	}
	if wordLength(rest) == len(rest) {
		return nil, false
	}
	spaced := gap > 0 && !s.startsLine && rest[0] != '\n'
	for i := range s.choices {
		if ch := &s.choices[i]; ch.text == rest[:size] && ch.spaced == spaced {
			return ch, true
		}
	}
	return &s.none, true
}
