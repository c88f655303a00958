package engine_test

import (
	"testing"

	"snek/server/internal/engine"
)

// mixes gives the model's whole answer as a decoder does, which then goes on to prepare.
func (w *world) mixes(s string) {
	w.t.Helper()
	prediction := w.ghost(model, s)
	prediction.Mixed, prediction.Final = true, true
	w.answer(model, engine.Event{Prediction: prediction})
}

func TestAMixedSuggestionOnlyGrowsWhileItIsTypedThrough(t *testing.T) {
	w := typing(t, localModel, "‸")
	w.keys("t")
	w.mixes("otal")
	id := w.screen.ID
	for _, step := range []struct{ key, answer, shown string }{{"o", "tal = 1", "tal = 1"}, {"t", "", "al = 1"}, {"a", "lly", "l = 1"}} {
		w.keys(step.key)
		expect(t, "the cursor that the model is asked about", w.job(model).View.Cursor, w.view.Cursor)
		w.mixes(step.answer)
		w.shows(step.shown)
	}
	expect(t, "suggestion", w.screen.ID, id)
	w.reported("shown")
}

func TestAMixingModelIsAskedAtEveryKeyHoweverSlowItWas(t *testing.T) {
	w := typing(t, localModel, "‸")
	w.keys("a")
	w.wait(5000 * ms)
	w.mixes("")
	w.keys("bcd")
	expect(t, "requests", w.asked[model], 4)
	expect(t, "delay", w.job(model).Delay, 0)
}

func TestPreparingOutlastsTheSearchForANextEditButNotTyping(t *testing.T) {
	for name, end := range map[string]func(*world){
		"a key":               func(w *world) { w.keys("b") },
		"leaving insert mode": func(w *world) { w.move(leaveInsert) },
		"new settings":        func(w *world) { w.send(engine.Event{Kind: engine.Configured, Policy: localModel}) },
	} {
		w := start(t, localModel, "‸", engine.View{Typing: true, AutoGhost: true, AutoEdit: true})
		w.keys("a")
		w.says(builtin, "")
		id := w.job(model).ID
		w.mixes("")
		expect(t, "kind", w.job(builtin).Request.Kind, engine.NextEdit)
		expect(t, "preparing", w.preparing, id)
		end(w)
		expect(t, "preparing after "+name, w.preparing, 0)
	}
}

func TestAMixingModelIsNotWarmed(t *testing.T) {
	w := start(t, cachingModel, "‸\n", engine.View{Typing: true, AutoGhost: true, AutoEdit: true})
	w.keys("a")
	w.mixes("")
	w.move(leaveInsert)
	w.says(builtin, "")
	w.move(moveTo(0))
	expect(t, "requests", w.asked[model], 1)
}

func TestAPullWaitsForAMixedAnswerToExtendWhatIsLeft(t *testing.T) {
	w := start(t, localModel, "‸", engine.View{Typing: true})
	w.trigger(engine.Request{Pulled: true})
	w.mixes("total")
	w.keys("t")
	w.trigger(engine.Request{Pulled: true})
	w.says(builtin, "ime")
	w.mixes("otal = 1")
	expect(t, "reply", w.replies[1].Ghost(), "otal = 1")
}
