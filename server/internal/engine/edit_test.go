package engine_test

import (
	"strings"
	"testing"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// program has `old` on lines 0, 4 and 8.
const program = "def f(old):\n\n\n\n  g(old)\n\n\n\n  return old\n"

// renaming is a world in which the first `old` was renamed, and the other two are on suggestion.
func renaming(t *testing.T) *world {
	w := editing(t, noModel, "‸"+program)
	w.change("old", "new")
	w.rewrites(builtin, "old", "new")
	w.shows("4:old>new")
	return w
}

func TestEachStageIsShownAndCountedByItself(t *testing.T) {
	w := renaming(t)
	w.accept()
	w.shows("8:old>new")
	w.says(builtin, "")
	w.accept()
	expect(t, "text", w.view.File.Doc.String(), strings.ReplaceAll(program, "old", "new"))
	w.reported("shown accepted shown accepted")
	expect(t, "the delay before the walk goes on", w.job(builtin).Delay, 0)
}

func TestTheBuiltinPredictorWorksAheadDuringTheLastStage(t *testing.T) {
	w := renaming(t)
	w.accept()
	w.rewrites(builtin, "g(", "h(")
	w.shows("8:old>new")
	w.accept()
	w.shows("4:g>h")
}

func TestAPartlyAcceptedStageStaysOneSuggestion(t *testing.T) {
	w := editing(t, noModel, "‸a\nf(x, x)\n")
	w.change("a", "b")
	w.rewrites(builtin, "x", "y")
	id := w.screen.ID
	w.accept(w.screen.Step[0])
	w.shows("1:x>y")
	expect(t, "suggestion", w.screen.ID, id)
}

func TestAnEditThatIsNotTheAcceptEndsTheWalk(t *testing.T) {
	w := renaming(t)
	w.send(engine.Event{Kind: engine.Accepted, ID: w.screen.ID})
	w.change("def", "async def")
	w.shows("")
}

func TestANextEditIsSoughtOnceForEachTextWhenTypingRests(t *testing.T) {
	w := start(t, noModel, "‸\n", engine.View{Typing: true, AutoGhost: true, AutoEdit: true})
	w.keys("x")
	w.wait(20 * ms)
	w.says(builtin, "")
	expect(t, "kind", w.job(builtin).Request.Kind, engine.NextEdit)
	expect(t, "delay", w.job(builtin).Delay, 280*ms)
	w.move(leaveInsert)
	expect(t, "delay in normal mode", w.job(builtin).Delay, 0)
	w.says(builtin, "")
	w.move(func(v *engine.View) { v.Typing = true })
	w.move(leaveInsert)
	w.isIn(engine.Idle)
}

func TestAnAutomaticNextEditSurvivesMovesAndModes(t *testing.T) {
	w := renaming(t)
	w.move(func(v *engine.View) { v.Cursor, v.Typing = 0, true })
	w.move(leaveInsert)
	w.move(func(v *engine.View) { v.File.Version++ })
	w.shows("4:old>new")
	expect(t, "file", w.screen.File, w.view.File)
	w.move(func(v *engine.View) { v.File = file("b", program) })
	w.shows("")
	w.isIn(engine.Idle)
}

func TestAPredictionAskedForInInsertModeEndsWithIt(t *testing.T) {
	w := typing(t, noModel, "‸"+program)
	w.trigger(engine.Request{Kind: engine.NextEdit, Manual: true})
	w.rewrites(builtin, "g(", "h(")
	w.shows("4:g>h")
	w.move(leaveInsert)
	w.shows("")
	w.reported("shown rejected")
}

func TestAnAnswerForAnotherBufferOrAReloadedOneIsDropped(t *testing.T) {
	for _, other := range []text.File{file("b", program), file("a", "reloaded\n")} {
		w := editing(t, editModel, "‸"+program)
		w.change("old", "new")
		w.move(func(v *engine.View) { v.File, v.Cursor = other, 0 })
		expect(t, "requests running", len(w.jobs), 0)
	}
}

func TestDismissedEditsStayDismissedHoweverTheyAreStaged(t *testing.T) {
	w := editing(t, noModel, "‸a\n\n\nf(x)\ng(x)\n\n\nh(y)\n")
	w.view.Viewport.Bottom, w.view.Viewport.Rows = 3, 3
	w.change("a", "b")
	w.rewrites(builtin, "x", "z")
	w.shows("3:x>z")
	w.dismiss()
	w.isIn(engine.Idle)
	w.view.Viewport.Bottom = 20
	w.change("b", "longer\nb")
	w.rewrites(builtin, "x", "z", "y", "z")
	w.shows("8:y>z")
	w.trigger(engine.Request{Kind: engine.NextEdit, Manual: true})
	w.rewrites(builtin, "x", "z")
	w.shows("4:x>z 5:x>z")
}

func TestAStreamedStageStaysFirstAndMayGrow(t *testing.T) {
	w := editing(t, editModel, "far(x)\nfar(y)\n\n\n\n\n‸a\nnear(z)\n")
	w.change("a\n", "b\n")
	w.answer(model, engine.Event{Prediction: rewrite(w.view.File, "x", "1")})
	w.shows("0:x>1")
	w.rewrites(model, "x", "1", "y", "2", "z", "3")
	w.shows("0:x>1 1:y>2")
	w.accept()
	w.shows("7:z>3")
}

func TestTheNextPredictionIsFetchedDuringTheLastStage(t *testing.T) {
	for _, last := range [][]string{{"return", "yield"}, {"  return", "  log()\n  return"}} {
		w := editing(t, editModel, "‸"+program)
		w.change("def", "fun")
		w.says(builtin, "")
		w.rewrites(model, append(last, "g(", "h(")...)
		expect(t, "requests during the first stage", len(w.jobs), 0)
		w.accept()
		w.rewrites(model, "fun", "func")
		w.accept()
		w.shows("0:>c")
	}
}

func TestACachedEditIsNotSuggestionedForOtherText(t *testing.T) {
	filler := strings.Repeat("filler\n", 2000)
	w := editing(t, editModel, "‸a\n"+filler+"f(old)\n")
	w.change("a", "b")
	w.rewrites(model, "old", "new")
	w.change("old", "own")
	w.change("b", "a")
	w.change("a", "b")
	w.shows("")
}

func TestAnEditInAnotherFileIsShownAgainOnArrival(t *testing.T) {
	for buffer, want := range map[string]string{"g(old)\n": "0:old>new", "changed(old)\n": ""} {
		for _, manual := range []bool{false, true} {
			w := start(t, noModel, "‸"+program, engine.View{Typing: manual, AutoEdit: true})
			w.trigger(engine.Request{Kind: engine.NextEdit, Manual: manual})
			w.answer(builtin, engine.Event{Prediction: rewrite(file("b", "g(old)"), "old", "new"), Final: true})
			w.move(func(v *engine.View) { v.File = file("b", buffer) })
			if w.shows(want); want == "" {
				expect(t, "the text asked about", w.job(builtin).View.File, w.view.File)
			}
		}
	}
}

func TestANextEditAtTheTypistsCursorIsGhostText(t *testing.T) {
	w := start(t, noModel, "f(a‸)\n\n\n\nf(b)\n", engine.View{Typing: true, AutoEdit: true})
	w.keys(",")
	w.rewrites(builtin, "a,", "a, ctx", "b", "b, ctx")
	w.shows(" ctx")
	w.keys(" c")
	w.shows("tx")
	w.accept()
	w.shows("4:>, ctx")
	w.move(func(v *engine.View) { v.Cursor = w.screen.Step[0].Start })
	w.move(leaveInsert)
	w.shows("4:>, ctx")
}

func TestBlankOrTooTallGhostTextIsDrawnAsAnEdit(t *testing.T) {
	for _, added := range []string{"\n", "1\n2\n3\n"} {
		w := start(t, noModel, "a‸\n", engine.View{Typing: true, AutoEdit: true, Viewport: stage.Viewport{Bottom: 3, Rows: 3}})
		w.keys("\n")
		w.rewrites(builtin, "a\n", "a\n"+added)
		expect(t, "drawn as ghost text", w.screen.Ghost(), "")
		expect(t, "added", w.screen.Step[0].Text, added)
	}
}

func TestNothingIsSuggestionedThatCannotBeSeen(t *testing.T) {
	w := editing(t, noModel, "‸a\nlast\n")
	w.change("a", "b")
	w.rewrites(builtin, "last\n", "last")
	w.shows("")
	w.change("b", "c")
	w.answer(builtin, engine.Event{Prediction: predict.Prediction{File: w.view.File}, Final: true})
	w.isIn(engine.Idle)
}

func TestALongEditComesAScreenfulAtATime(t *testing.T) {
	w := editing(t, noModel, "‸a\n")
	w.view.Viewport.Bottom, w.view.Viewport.Rows = 3, 2
	w.change("a", "b")
	w.rewrites(builtin, "b\n", "b\n1\n2\n3\n")
	w.shows("1:>1\n2\n")
	w.accept()
	w.shows("3:>3\n")
}
