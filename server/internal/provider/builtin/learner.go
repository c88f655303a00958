package builtin

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// The signs that bear on whether a guess will be of use.
const (
	always = iota
	ownOdds
	textFollows
	notTyping
	blankLine
	addsIndent
	spansLines
	midWord
	punctuationFirst
	signs
)

type signVector [signs]float32

// confidence is a logistic regression over the signs.
func (w *signVector) confidence(v *signVector) float32 {
	var sum float32
	for i := range v {
		sum += v[i] * w[i]
	}
	return 1 / (1 + exp(-sum))
}

var (
	modelRate      float32 = 0.004
	confidenceRate float32 = 0.01
)

const (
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
}

// A learner adapts the weights to one user's typing, in whatever language.
type learner struct {
	model       model
	calibration signVector
	trials      []*trial
}

func (l *learner) begin(t *trial) {
	l.trials = slices.DeleteFunc(l.trials, func(old *trial) bool { return old.uri != t.uri || old.cursor == t.cursor })
	l.trials = append(l.trials, t)
	l.trials = slices.Delete(l.trials, 0, max(0, len(l.trials)-maxTrials))
}

func (l *learner) changed(change text.Change) {
	edit := change.Edit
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
