package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/text"
)

const (
	// maxPending bounds the predictions that wait for their outcome.
	maxPending = 16
	// maxTypedBytes is how much typing a prediction waits for at most.
	maxTypedBytes = 1 << 10
)

// A pendingPrediction waits to be compared with what the user types next.
type pendingPrediction struct {
	uri       string
	cursor    int
	typed     string
	steps     []step
	eagerness predict.Eagerness
	// suggested is the answer, if there was one. It is emptied once its outcome is recorded.
	suggested string
	// counts is set when the answer was unasked, and not the remainder of an earlier one. shown is set when the editor has shown it.
	counts, shown bool
}

// A learner follows what becomes of predictions, and adapts to one user's typing, in whatever language.
type learner struct {
	adaptation
	pending []*pendingPrediction
	// showing is the remainder of the suggestion on screen, for as long as the typing agrees with it.
	showing struct {
		uri    string
		cursor int
		text   string
	}
}

// continues reports whether a suggestion goes on with the one on screen. Such a one is always shown, so that it does not flicker.
func continues(suggested, onScreen string) bool {
	return suggested != "" && text.NonBlankCount(onScreen) > 0 && (strings.HasPrefix(suggested, onScreen) || strings.HasPrefix(onScreen, suggested))
}

// decide returns the text to show unasked for a prediction, or nothing.
func (l *learner) decide(p *pendingPrediction, sug suggestion, policy *policy) string {
	if last := &l.showing; last.uri == p.uri && last.cursor == p.cursor && continues(sug.text, last.text) {
		last.text = sug.text
		return sug.text
	}
	if p.counts = policy.passes(sug, p.eagerness, l.thresholdShift); !p.counts {
		return ""
	}
	return sug.text
}

func (l *learner) track(p *pendingPrediction) {
	if slices.ContainsFunc(l.pending, func(old *pendingPrediction) bool { return old.uri == p.uri && old.cursor == p.cursor }) {
		p.steps = nil // The same tokens must not be learnt twice.
	}
	l.pending = append(l.pending, p)
	l.pending = slices.Delete(l.pending, 0, max(0, len(l.pending)-maxPending))
}

// shown notes that the editor has drawn a prediction. atCursor tells whether the last change ended at its place.
func (l *learner) shown(p *pendingPrediction, atCursor bool) {
	p.shown = true
	if rest, agrees := strings.CutPrefix(p.suggested, p.typed); agrees {
		l.showing.uri, l.showing.cursor, l.showing.text = p.uri, p.cursor+len(p.typed), rest
	}
	// One that was made ahead, for the text after an accept, was dropped at that accept.
	if atCursor && p.typed == "" && !slices.Contains(l.pending, p) {
		l.track(p)
	}
	l.judge(p)
}

// dismissed notes that the user has turned a prediction down.
func (l *learner) dismissed(p *pendingPrediction) {
	l.showing.text = ""
	l.recordOutcome(p, false)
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
		l.judge(p)
		p.steps = slices.DeleteFunc(p.steps, func(s step) bool {
			right, settled := s.outcome(p.typed)
			if right != nil {
				l.learnToken(s.distribution, right)
			}
			return settled
		})
		return (p.suggested == "" || !p.counts) && len(p.steps) == 0 || len(p.typed) >= maxTypedBytes
	})
}

// judge records a suggestion's outcome once the typing tells it.
func (l *learner) judge(p *pendingPrediction) {
	if useful, known := predict.IsUseful(p.suggested, p.typed); known {
		l.recordOutcome(p, useful)
	}
}

func (l *learner) recordOutcome(p *pendingPrediction, useful bool) {
	if p.suggested != "" && p.counts && p.shown {
		l.learnOutcome(p.eagerness, useful)
		p.suggested = ""
	}
}

// outcome returns the choice that the typed text confirms. right is nil while more typing is
// needed to tell, and when the typing departed from the step's lead.
func (s step) outcome(typed string) (right *choice, settled bool) {
	rest, reached := strings.CutPrefix(typed, s.lead)
	if !reached {
		return nil, !strings.HasPrefix(s.lead, typed)
	}
	gap, size := 0, lex.WordLength(rest)
	if s.network == betweenTokens {
		if size > 0 && s.afterWord {
			return nil, true
		}
		gap = lex.BlankLength(rest)
		rest = rest[gap:]
		size = lex.TokenLength(rest)
	}
	if lex.WordLength(rest) == len(rest) {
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
