package engine_test

import (
	"testing"

	"snek/server/internal/engine"
)

// rivals has each source answer with its odds, the built-in predictor first.
func (w *world) rivals(ours string, ourChance float64, theirs string, theirChance float64) {
	w.t.Helper()
	first, second := w.ghost(builtin, ours), w.ghost(model, theirs)
	first.Confidence, second.Confidence = ourChance, theirChance
	w.answer(builtin, engine.Event{Prediction: first, Final: true})
	w.answer(model, engine.Event{Prediction: second, Final: true})
}

func TestTheLikelierTextWinsUnlessItSaysLess(t *testing.T) {
	for theirs, want := range map[string]string{"other": "other", "name.x": "name.x", "name(a) + 1": "name(a) + 1", "name(": "name(a)"} {
		w := typing(t, localModel, "‸\n")
		w.keys(" ")
		w.rivals("name(a)", 0.5, theirs, 0.7)
		w.shows(want)
	}
}

func TestAModelWhoseOddsProveTooHighLosesCloseContests(t *testing.T) {
	for typed, want := range map[string]string{"o": "ours", "t": "theirs", "?": "theirs"} {
		w := typing(t, localModel, "‸\n")
		for range 6 {
			w.keys(" ")
			w.rivals("ours", 0.5, "theirs", 0.7)
			w.keys(typed + "!")
			w.send(engine.Event{Kind: engine.Abandoned})
		}
		w.keys(" ")
		w.rivals("ours", 0.5, "theirs", 0.7)
		w.shows(want)
	}
}
