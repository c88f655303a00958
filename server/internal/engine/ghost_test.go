package engine_test

import (
	"testing"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/text"
)

// offered is a world in which the local model has answered "x = " with "a + b".
func offered(t *testing.T) *world {
	w := typing(t, localModel, "x =‸\n")
	w.keys(" ")
	w.says(builtin, "")
	w.says(model, "a + b")
	w.shows("a + b")
	return w
}

func TestTheFourPhases(t *testing.T) {
	w := typing(t, noModel, "x =‸\n")
	w.unseen = true
	w.isIn(engine.Idle)
	w.keys(" ")
	w.isIn(engine.Pending)
	w.wait(3 * ms)
	w.says(builtin, "1")
	w.isIn(engine.HasCompletion)
	w.send(engine.Event{Kind: engine.Shown, ID: w.screen.ID + 1})
	w.isIn(engine.HasCompletion)
	w.send(engine.Event{Kind: engine.Shown, ID: w.screen.ID})
	w.isIn(engine.Displaying)
	expect(t, "latency", w.screen.Latency, 3*ms)
	w.accept()
	w.says(builtin, "")
	w.isIn(engine.Idle)
	w.reported("shown accepted")
}

func TestASuggestionThatWasNeverSeenIsNotCounted(t *testing.T) {
	w := typing(t, noModel, "‸\n")
	w.unseen = true
	w.keys("x")
	w.says(builtin, "yz")
	w.keys("!")
	w.shows("")
	w.reported("")
}

func TestTypingThroughAndPartialAcceptsKeepTheSuggestion(t *testing.T) {
	w := offered(t)
	asked := w.asked
	w.keys("a")
	w.shows(" + b")
	w.accept(text.Insert(w.view.Cursor, " +"))
	w.shows(" b")
	w.accept(text.Insert(w.view.Cursor, " "))
	w.keys("Z")
	w.shows("")
	w.reported("shown accepted accepted")
	expect(t, "the second accept is marked", w.reports[2].Again, true)
	expect(t, "requests, with one for the Z", w.asked[model], asked[model]+1)
}

func TestGhostTextGoesWhenTheUserDoesSomethingElse(t *testing.T) {
	for name, c := range map[string]struct {
		do      func(*world)
		outcome string
	}{
		"another key":         {func(w *world) { w.keys("Z") }, "ignored"},
		"a move":              {func(w *world) { w.move(func(v *engine.View) { v.Cursor-- }) }, "ignored"},
		"another file":        {func(w *world) { w.move(func(v *engine.View) { v.File = file("b", "x = \n") }) }, "ignored"},
		"leaving insert mode": {func(w *world) { w.move(leaveInsert) }, "rejected"},
		"a dismissal":         {(*world).dismiss, "rejected"},
	} {
		t.Run(name, func(t *testing.T) {
			w := offered(t)
			c.do(w)
			w.shows("")
			w.reported("shown " + c.outcome)
		})
	}
}

func TestDismissedGhostTextStaysAwayUntilTheTextChangesOrItIsAskedFor(t *testing.T) {
	w := offered(t)
	w.move(leaveInsert)
	w.move(func(v *engine.View) { v.Typing, v.AutoGhost = true, true })
	w.isIn(engine.Idle)
	w.trigger(engine.Request{Manual: true})
	w.says(model, "again")
	w.shows("again")
	w.dismiss()
	w.keys("a")
	w.shows("gain")
}

func TestNothingIsAskedOnAMoveInsideAWordOrInManualMode(t *testing.T) {
	w := typing(t, localModel, "wo‸rd\n")
	w.keys("r")
	w.move(func(v *engine.View) { v.Cursor, v.AutoGhost = 5, false })
	w.keys(" and more")
	expect(t, "requests", w.asked, [2]int{})
}

func TestAJobIsKeptWhileTheTypingMayMatchIt(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("val")
	w.says(model, "alue")
	w.shows("ue")
	expect(t, "requests, with the prefetch", w.asked[model], 2)
}

func TestAJobIsReplacedOnceItCannotMatch(t *testing.T) {
	for name, do := range map[string]func(*world){
		"erasing":             func(w *world) { w.keys("\b\b") },
		"a long silence":      func(w *world) { w.wait(2 * time.Second); w.keys("l") },
		"another answer":      func(w *world) { w.says(model, "ector") },
		"an answer outtyped":  func(w *world) { w.says(model, "a") },
		"a draft that strays": func(w *world) { w.answer(model, draft(w, "ec")) },
		"a key off the draft": func(w *world) { w.answer(model, draft(w, "alue")); w.keys("r") },
		"new settings":        func(w *world) { w.send(engine.Event{Kind: engine.Configured, Policy: localModel}); w.keys("l") },
	} {
		t.Run(name, func(t *testing.T) {
			w := typing(t, localModel, "‸\n")
			w.keys("va")
			do(w)
			w.shows("")
			expect(t, "the text asked about", w.job(model).View, w.view)
		})
	}
}

func draft(w *world, s string) engine.Event {
	prediction := w.ghost(model, s)
	prediction.Draft = true
	return engine.Event{Prediction: prediction}
}

func TestAMatchingDraftKeepsASlowJobButIsNotShown(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("v")
	w.answer(model, draft(w, "alue"))
	w.wait(2 * time.Second)
	w.keys("al")
	w.shows("")
	expect(t, "requests", w.asked[model], 1)
}

func TestAStreamGrowsOneSuggestionAndAFailureLeavesIt(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("f")
	w.answer(model, engine.Event{Prediction: w.ghost(model, "oo()")})
	w.shows("oo()")
	w.keys("o")
	w.answer(model, engine.Event{Prediction: w.ghost(model, "oo()\nbar()")})
	w.answer(model, engine.Event{Final: true, Failed: true})
	w.shows("o()\nbar()")
	w.reported("shown")
}

func TestDebounce(t *testing.T) {
	fixed := engine.Policy{engine.GhostText: {Present: true, Local: true, Debounce: 75 * ms}}
	for want, policy := range map[time.Duration]engine.Policy{0: localModel, 125 * ms: remoteModel, 75 * ms: fixed} {
		w := typing(t, policy, "‸\n")
		w.keys("ab\b\bx")
		w.keys("\b")
		expect(t, "the model's delay", w.job(model).Delay, want)
		expect(t, "the built-in predictor's delay", w.job(builtin).Delay, 0)
		w.trigger(engine.Request{Manual: true})
		expect(t, "a trigger's delay", w.job(model).Delay, 0)
	}
}

func TestEachKeyOfABurstRestartsTheDebounce(t *testing.T) {
	w := typing(t, remoteModel, "ab‸\n")
	w.keys("\b\bxyz")
	expect(t, "the text asked about", w.job(model).View, w.view)
}

func TestASlowLocalModelGetsADebounce(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("a")
	w.wait(time.Second)
	w.says(model, "")
	w.keys("b")
	expect(t, "delayed", w.job(model).Delay > 0, true)
}

func TestErasingATypoFindsTheCachedAnswerUntilTheSettingsChange(t *testing.T) {
	w := offered(t)
	w.keys("aZ\b")
	w.shows(" + b")
	expect(t, "latency", w.screen.Latency, 0)
	w.send(engine.Event{Kind: engine.Configured, Policy: localModel})
	w.keys("Z\b")
	w.shows("")
}

func TestAFailureIsNotCached(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("a")
	w.answer(model, engine.Event{Final: true, Failed: true})
	w.keys("b\b")
	expect(t, "the text asked about", w.job(model).View, w.view)
}

func TestWhatFollowsAnAcceptIsPrefetched(t *testing.T) {
	for _, answeredFirst := range []bool{true, false} {
		w := offered(t)
		expect(t, "the text asked about", w.job(model).View.File.Doc.String(), "x = a + b\n")
		expect(t, "the accept assumed", w.job(model).Assumed.Edit, text.Insert(4, "a + b"))
		if answeredFirst {
			w.says(model, "\ny = 2")
			w.shows("a + b")
		}
		if w.accept(); !answeredFirst {
			w.says(model, "\ny = 2")
		}
		w.shows("\ny = 2")
	}
}

func TestAGuessThatIsNoLongerSureYieldsToTheModel(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	guesses := func(s string, confidence float64) {
		guess := w.ghost(builtin, s)
		guess.Confidence = confidence
		w.answer(builtin, engine.Event{Prediction: guess, Final: true})
	}
	w.keys("x")
	guesses("= old", 0.9)
	w.keys("=")
	guesses(" old", 0.5)
	w.says(model, "= new")
	w.shows(" new")
}

func TestRivalsBetweenTheSources(t *testing.T) {
	for name, c := range map[string]struct {
		confidence          float64
		before, model, want string
	}{
		"an unsure guess waits and loses": {0.5, "", "model", "model"},
		"a sure guess outlasts silence":   {0.9, "guess", "", "guess"},
		"a sure guess is shown and stays": {0.9, "guess", "model", "guess"},
		"a sure guess is extended":        {0.9, "guess", "guessed", "guessed"},
	} {
		t.Run(name, func(t *testing.T) {
			w := typing(t, localModel, "‸\n")
			w.keys(" ")
			guess := w.ghost(builtin, "guess")
			guess.Confidence = c.confidence
			w.answer(builtin, engine.Event{Prediction: guess, Final: true})
			w.shows(c.before)
			w.says(model, c.model)
			w.shows(c.want)
			w.reported("shown")
		})
	}
}

func sureOf(w *world, s string) engine.Event {
	prediction := w.ghost(builtin, s)
	prediction.Confidence = 1
	return engine.Event{Prediction: prediction, Final: true}
}

func TestAHealthyModelsSilenceOverrulesAnUnsureGuess(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys("a")
	w.says(builtin, "first")
	w.says(model, "")
	w.keys("b")
	w.says(model, "")
	w.says(builtin, "second")
	w.keys("\b")
	w.says(builtin, "cached")
	w.reported("")
	w.keys("b")
	w.answer(builtin, sureOf(w, "sure"))
	w.shows("sure")
}

func TestAModelThatGivesItsOddsIsWeighedAgainstTheGuess(t *testing.T) {
	for _, c := range []struct {
		text string
		odds float64
		want string
	}{{"", 0.1, "guess"}, {"gust", 0.3, "guess"}, {"gust", 0.7, "gust"}, {"guessed", 0.3, "guessed"}} {
		w := typing(t, localModel, "‸\n")
		w.keys(" ")
		guess, rival := w.ghost(builtin, "guess"), w.ghost(model, c.text)
		guess.Confidence, rival.Confidence = 0.5, c.odds
		w.answer(builtin, engine.Event{Prediction: guess, Final: true})
		w.answer(model, engine.Event{Prediction: rival, Final: true})
		w.shows(c.want)
		w.keys("g")
		w.shows(c.want[1:])
	}
}

func TestTheBuiltinPredictorAnswersForAFailedModelAndNeverDisplacesAGoodOne(t *testing.T) {
	w := typing(t, localModel, "‸\n")
	w.keys(" ")
	w.answer(model, engine.Event{Final: true, Failed: true})
	w.says(builtin, "guess")
	w.shows("guess")
	w.keys("!")
	w.says(model, "model")
	w.answer(builtin, sureOf(w, "models"))
	w.shows("model")
	w.send(engine.Event{Kind: engine.Cycled, Step: 1})
	w.shows("models")
}

func TestCyclingAsksForAlternativesAndWrapsAround(t *testing.T) {
	w := offered(t)
	cycle := func(step int) { w.send(engine.Event{Kind: engine.Cycled, Step: step}) }
	cycle(1)
	expect(t, "the alternative asked for", w.job(model).Request.Alternative, 1)
	w.shows("a + b")
	w.says(model, "a - b")
	w.shows("a - b")
	_, rival := w.jobs[builtin]
	expect(t, "a second answer is on its way", rival, false)
	cycle(-1)
	w.shows("a + b")
	cycle(-1)
	w.shows("a - b")
	cycle(1)
	w.says(builtin, "")
	w.says(model, "a - b")
	w.shows("a + b")
}
