package editor_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestBuiltinPredictorNeedsNoSettings(t *testing.T) {
	t.Parallel()
	editor := harness.New(t).Edit(harness.Config{Text: repeated})
	offerBuiltin(t, editor)
	editor.Press("<Tab>")
	if text := editor.Text(); !strings.HasPrefix(text, repeated+"connection.commit_changes()") {
		t.Errorf("the buffer is %q", text)
	}
}

func TestGhostTextIsNotInTheBufferUntilTab(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	editor.WantText("total = ‸")
	editor.Press("<Tab>")
	editor.WantText("total = a + b‸")
	editor.WantNoGhost()
}

func TestMultiLineGhostPushesLaterLinesDown(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "\nlater()\n"}, "if ready‸:\n    start()\n    wait()")
	editor.Type("iif ready")
	editor.WantScreen("if ready:\n    start()\n    wait()\nlater()")
	editor.Press("<Tab>")
	editor.WantText("if ready:\n    start()\n    wait()‸\nlater()")
}

func TestTypingThroughASuggestionNeverBlanksIt(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, "total = ‸price * count")
	editor.Type("itotal = ")
	editor.WantGhost("price * count")
	shown := editor.Screen().At
	editor.Type("price *")
	editor.WantGhost(" count")
	for _, frame := range editor.Frames(shown) {
		if line := frame.Line(0); line != "total = price * count" {
			t.Fatalf("a frame showed %q", line)
		}
	}
}

func TestErasingATypoBringsTheSuggestionBackWithoutTheModel(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	model.Handle(mockmodel.Always(""))
	editor.Type("Z")
	editor.WantGhost("")
	editor.Press("<BS>")
	editor.WantGhost("a + b")
}

func TestWhatFollowsAnAcceptIsFetchedAhead(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum, "total = a + b‸\nprint(total)")
	offerSum(t, editor)
	model.Asked("total = a + b")
	model.Handle(mockmodel.Always(""))
	editor.Press("<Tab><CR>")
	editor.WantGhost("print(total)")
}

func TestEnterIndentsAsPlainBesideADeeperSuggestedLine(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "def run():\n"}, "rows = load()‸\n        print(rows)")
	editor.Type("orows = load()")
	editor.WantScreen("        print(rows)")
	editor.Type("\nx = 1")
	editor.WantText("def run():\n    rows = load()\n    x = 1‸")
}

func TestFirstWholeLineShowsWhileTheModelStillWrites(t *testing.T) {
	editor, model := edit(t, harness.Config{})
	rest := make(chan struct{})
	model.Handle(func(request mockmodel.Request) mockmodel.Reply {
		if !strings.HasSuffix(request.BeforeCursor(), "if ready") {
			return mockmodel.Reply{}
		}
		return mockmodel.Reply{Chunks: []string{" and able:\n    sta", "rt()"}, Release: rest}
	})
	editor.Type("iif ready")
	editor.WantGhost(" and able:")
	close(rest)
	editor.WantScreen("if ready and able:\n    start()")
}

func TestOnlyTheAnswerForTheLatestTextIsShown(t *testing.T) {
	editor, model := edit(t, harness.Config{})
	slow, release := harness.Held(t, mockmodel.Always("_stale()"))
	model.Handle(func(request mockmodel.Request) mockmodel.Reply {
		if strings.HasSuffix(request.BeforeCursor(), "x = a") {
			return slow(request)
		}
		return harness.Knows("x = ab‸_fresh()")(request)
	})
	editor.Type("ix = a")
	model.Asked("x = a")
	editor.Type("b")
	release()
	editor.WantGhost("_fresh()")
	harness.Stays(t, editor, "ghost text", "_fresh()", editor.Ghost)
	if ghosts := slices.Compact(editor.GhostsSince(time.Time{})); len(ghosts) != 1 {
		t.Errorf("the screen showed %q", ghosts)
	}
}

func TestCtrlCRemovesTheGhost(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	editor.Press("<C-C>")
	editor.WantNoGhost()
	editor.Want(`#vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {})`, "0")
}

func TestALateAnswerAfterCtrlCDrawsNothing(t *testing.T) {
	editor, model := edit(t, harness.Config{})
	held, release := harness.Held(t, harness.Knows(sum))
	model.Handle(held)
	editor.Type("itotal = ")
	model.Asked("total = ")
	editor.Press("<C-C>")
	release()
	editor.WantNoGhost()
	editor.Want(`#vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, {})`, "0")
}

func TestAnAnswerForOneBufferNeverLandsInAnother(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	held, release := harness.Held(t, harness.Knows("blue ‸sky"))
	model := box.Model(held)
	box.Write("b.txt", "rain \n")
	editor := box.Edit(harness.Config{File: "a.txt", Text: "red\n"})
	editor.Press("cwblue ")
	model.Asked("blue ")
	editor.Press("<Cmd>edit b.txt<CR><End>")
	release()
	editor.WantNoGhost()
	editor.Press("<Tab>")
	editor.WantText("rain \t")
}

func TestAnEditFromElsewhereNeverMisplacesTheSuggestion(t *testing.T) {
	editor, _ := edit(t, harness.Config{File: "notes.txt"}, sum)
	offerSum(t, editor)
	editor.Do(`vim.api.nvim_buf_set_lines(0, 0, 0, true, { "one", "two", "three" })`)
	editor.Press("<Tab>")
	const above = "one\ntwo\nthree\n"
	if text := editor.Text(); text != above+"total = a + b" && text != above+"total = \t" {
		t.Errorf("the buffer is %q", text)
	}
}

func TestDismissedSuggestionStaysAwayUntilTheTextChanges(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum, "total = (‸c + d)")
	offerSum(t, editor)
	editor.Press("<Esc>")
	editor.WantGhost("")
	dismissed := editor.Screen().At
	editor.Settle()
	editor.Press("<Left>")
	editor.Press("<C-C>")
	editor.Press("A")
	editor.WantNoGhost()
	if ghosts := editor.GhostsSince(dismissed); len(ghosts) > 0 {
		t.Fatalf("the screen showed %q again", ghosts)
	}
	editor.Type("(")
	editor.WantGhost("c + d)")
}

func TestADeletedLineIsNotOfferedBack(t *testing.T) {
	editor, model := edit(t, harness.Config{Text: "start()\ntrace(n)\nstop()\n"})
	model.Handle(mockmodel.Always("trace(n)"))
	editor.Press("jcc")
	editor.WantText("start()\n‸\nstop()")
	editor.WantNoGhost()
}

func TestMovingWithoutEditingAsksNothing(t *testing.T) {
	editor, model := edit(t, harness.Config{Text: "total = price * count\n"})
	editor.Type("lllllhhhhh")
	harness.Stays(t, editor, "model requests", 0, model.Count)
}

func TestSuggestionsFitTheTextAroundThem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ keys, knows, want string }{
		"a closer that is there is not doubled": {"i)<Left>max(", "max(‸a, b)", "max(a, b)"},
		"a closer of its own is kept":           {"i)<Left>f(", "f(‸g(1)", "f(g(1))"},
		"after wide characters":                 {`is = "ж😀" + na`, "+ na‸me", `s = "ж😀" + name‸`},
		"key names stay text":                   {"ikeys = ", `keys = ‸"<Esc>:q!<CR>%{1}$0"`, `keys = "<Esc>:q!<CR>%{1}$0"‸`},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{}, c.knows)
			editor.Press(c.keys)
			editor.Want(`require("snek").is_visible()`, "true")
			editor.Press("<Tab>")
			editor.WantText(c.want)
		})
	}
}

func TestNextAndPreviousCycleThroughAlternatives(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	model.Handle(harness.Knows("total = ‸sum(prices)"))
	editor.Press("<M-]>")
	editor.WantGhost("sum(prices)")
	editor.Press("<M-[>")
	editor.WantGhost("a + b")
	editor.Press("<Plug>(snek-next)")
	editor.WantGhost("sum(prices)")
	editor.Press("<Tab>")
	editor.WantText("total = sum(prices)‸")
}
