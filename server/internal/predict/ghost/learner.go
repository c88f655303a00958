package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

const (
	// These are the sizes of the steps by which the learner adapts.
	modelRate      = 0.002
	confidenceRate = 0.01
	barRate        = 0.01

	// The bar moves between its limits until wantedShare of the suggestions are of use.
	wantedShare = 0.61
	initialBar  = 0.4
	lowestBar   = 0.3
	highestBar  = 0.7

	// maxTrials bounds the predictions that wait for their outcome.
	maxTrials = 16
)

// A trial is a prediction that waits to be compared with what the user types.
type trial struct {
	uri    string
	cursor int
	typed  string
	asked  []asked
	// useful is that of the best guess, whether shown or not, and empty once judged.
	useful string
	signs  signVector
	// fresh is set when the guess was shown unasked, and was not the rest of an earlier one.
	fresh bool
}

// A learner adapts the weights to one user's typing, in whatever language.
type learner struct {
	model       model
	calibration signVector
	trials      []*trial
	// bar is the confidence that a guess needs to be shown unasked.
	bar float32
	// showing is the part of the last suggestion that the typing has not yet reached or left.
	showing struct {
		uri    string
		cursor int
		text   string
	}
}

// admits decides whether to show a guess. One that goes on with the last stays, so that it does not flicker.
func (l *learner) admits(t *trial, guess string, confidence float32) bool {
	last := &l.showing
	continues := last.uri == t.uri && last.cursor == t.cursor && text.NonBlankCount(last.text) > 0 &&
		(strings.HasPrefix(guess, last.text) || strings.HasPrefix(last.text, guess))
	if !continues && confidence < l.bar {
		guess = ""
	}
	if continues {
		t.useful = "" // it was judged when first shown
	}
	t.fresh = guess != "" && !continues
	last.uri, last.cursor, last.text = t.uri, t.cursor, guess
	return guess != ""
}

func (l *learner) begin(t *trial) {
	if slices.ContainsFunc(l.trials, func(old *trial) bool { return old.uri == t.uri && old.cursor == t.cursor }) {
		return
	}
	l.trials = append(l.trials, t)
	l.trials = slices.Delete(l.trials, 0, max(0, len(l.trials)-maxTrials))
}

func (l *learner) forget(uri string) {
	l.trials = slices.DeleteFunc(l.trials, func(t *trial) bool { return t.uri == uri })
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
	l.trials = slices.DeleteFunc(l.trials, func(t *trial) bool {
		if change.After.URI != t.uri || edit.Start != edit.End || edit.Start != t.cursor+len(t.typed) {
			if t.typed != "" {
				l.judge(t, false)
			}
			return true
		}
		t.typed += edit.Text[:min(len(edit.Text), maxRemembered)]
		if right := strings.HasPrefix(t.typed, t.useful); right || !strings.HasPrefix(t.useful, t.typed) {
			l.judge(t, right)
		}
		t.asked = slices.DeleteFunc(t.asked, func(a asked) bool {
			right, settled := a.outcome(t.typed)
			if right != nil {
				l.model.learn(a.forecast, right, modelRate)
			}
			return settled
		})
		return t.useful == "" && len(t.asked) == 0 || len(t.typed) >= maxRemembered
	})
}

func (l *learner) judge(t *trial, right bool) {
	if t.useful == "" {
		return
	}
	miss := indicator(right) - l.calibration.confidence(&t.signs)
	for i, sign := range t.signs {
		l.calibration[i] += confidenceRate * miss * sign
	}
	if t.fresh {
		l.bar = min(max(l.bar+barRate*(wantedShare-indicator(right)), lowestBar), highestBar)
	}
	t.useful = ""
}

// outcome returns the choice that typed bears out. It is nil while that is
// not settled, and when the typing never came to the forecast's question.
func (a asked) outcome(typed string) (right *choice, settled bool) {
	rest, reached := strings.CutPrefix(typed, a.lead)
	if !reached {
		return nil, !strings.HasPrefix(a.lead, typed)
	}
	gap, size := 0, wordLength(rest)
	if !a.inWord {
		if size > 0 && a.afterWord {
			return nil, true
		}
		gap = blankLength(rest)
		rest = rest[gap:]
		size = tokenLength(rest)
	}
	if wordLength(rest) == len(rest) {
		return nil, false
	}
	spaced := gap > 0 && !a.startsLine && rest[0] != '\n'
	for i := range a.choices {
		if ch := &a.choices[i]; ch.text == rest[:size] && ch.spaced == spaced {
			return ch, true
		}
	}
	return &a.none, true
}
