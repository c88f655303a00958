package nextedit_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestAnEditSurvivesLeavingInsertModeAndOnceDismissedStaysAway(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost")
	e.Press("A # sum")
	e.wantPreview("-price +cost Tab ✓")
	e.Press("<Esc>")
	harness.Stays(t, e, "preview", "-price +cost Tab ✓", e.preview)
	e.Press("<Esc>")
	e.wantPreview("")
	e.Press("hOimport math<Esc>")
	harness.Eventually(t, "a request about the new text", func() bool { return e.model.Saw("import mat") })
	e.wantAnswered()
	e.wantNoPreview()
	e.Press("j" + ask)
	e.wantPreview("-price +cost Tab ✓")
}

func TestWhatTheUserJustDidIsNotUndone(t *testing.T) {
	const text = "def f(n):\n    start(n)\n    trace(n)\n    limit = 10\n    stop(n)\n"
	for name, keys := range map[string]string{"a deleted line": "3Gdd", "a changed word": "4G$ciw25<Esc>", "a new line": "2Gowait(n)<Esc>"} {
		t.Run(name, func(t *testing.T) {
			e := withModel(t, "zeta-2", harness.Config{Text: text}, mockmodel.Always(text))
			e.Press(keys)
			e.wantAnswered()
			e.wantNoPreview()
		})
	}
}

func TestMovingAboutAsksNothing(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost")
	e.Type("lhlhlhlhlhjk")
	harness.Stays(t, e, "requests", 0, e.model.Count)
}

func TestABadReplyAndThenTabChangesNothing(t *testing.T) {
	text := "def f():\n" + filler("body", 19)
	start := "def g():\n" + filler("body", 2)
	for name, reply := range map[string]mockmodel.Reply{
		"500":      {Status: http.StatusInternalServerError},
		"429":      {Status: http.StatusTooManyRequests},
		"nothing":  {},
		"NO_EDITS": {Text: "NO_EDITS"},
		"garbage":  {Raw: "<html>"},
		"length":   {Text: strings.Replace(start, "g()", "f()", 1), Finish: "length"},
		"cut":      {Text: "def f():\n    # bo", Cut: true},
	} {
		t.Run(name, func(t *testing.T) {
			e := withModel(t, "zeta-2", harness.Config{Text: text}, func(mockmodel.Request) mockmodel.Reply { return reply })
			e.Press(ask)
			e.wantAnswered()
			e.wantNothingToOffer()
			e.Press("<Tab><Tab>")
			e.wantFile(text)
		})
	}
}

func TestAnEditNeverLandsOnTextThatHasMoved(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders, Setup: "manual = true"}, "price", "cost")
	e.Press(ask)
	e.wantPreview("-price +cost Tab ✓")
	e.Press("O#<CR>#<CR>#")
	e.Press("<C-C>")
	e.Press("<Tab>")
	e.wantNoPreview()
	e.wantFile("#\n#\n#\n" + orders)
}

func TestAnAnswerForOneFileNeverAppliesToAnother(t *testing.T) {
	handler, release := harness.Held(t, replacing("price", "cost"))
	e := withModel(t, "zeta-2", harness.Config{Text: orders}, handler)
	e.box.Write("twin.py", strings.Replace(orders, "= 0", "= 7", 1))
	e.Press("j$r7")
	harness.Eventually(t, "a request", func() bool { return e.model.Count() > 0 })
	e.Command("silent edit twin.py")
	e.wantIdle()
	release()
	e.wantNoPreview()
	e.Press(ask)
	e.wantPreview("-price +cost Tab ✓")
	if prompt := e.model.Requests()[1].Prompt(); !strings.Contains(prompt, "--- a/main.py") || strings.Contains(prompt, "--- a/twin.py") {
		t.Errorf("the history is mislabelled:\n%s", prompt)
	}
}

func TestAnEditThatArrivesAfterItsFileWasLeftIsNoJumpBack(t *testing.T) {
	handler, release := harness.Held(t, replacing("price", "cost"))
	e := withModel(t, "zeta-2", harness.Config{Text: orders, Setup: "manual = true"}, handler)
	e.box.Write("twin.py", orders)
	e.Press(ask)
	harness.Eventually(t, "a request", func() bool { return e.model.Count() > 0 })

	// The shim holds the edit back, and then the daemon cannot withdraw it.
	e.box.SignalShim(syscall.SIGSTOP)
	release()
	harness.Eventually(t, "the edit is sent", func() bool { return strings.Contains(e.box.Run("status", "--json"), `"has-completion"`) })
	e.Command("silent edit twin.py")
	e.box.Signal(syscall.SIGSTOP)
	e.Do(`local handlers = require("snek.client").handlers
		local handle = handlers["snek/suggestion"]
		handlers["snek/suggestion"] = function(params, from)
			handle(params, from)
			_G.arrived = _G.arrived or #(params.edits or {}) > 0
		end`)
	e.box.SignalShim(syscall.SIGCONT)
	e.Want("_G.arrived", "true")
	_, err := e.Redraw()
	harness.Check(t, err)
	if shown := e.preview(); shown != "" {
		t.Fatalf("the late edit is shown as %q", shown)
	}

	e.box.Signal(syscall.SIGCONT)
	e.Press(ask)
	e.wantPreview("-price +cost Tab ✓")
}

func TestWithNoEditTabInNormalModeGoesForwardInTheJumplist(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders, Setup: "manual = true"}, "price", "cost")
	e.Press("G<C-O>" + ask)
	e.wantPreview("-price +cost Tab ✓")
	e.Press("<Esc><Tab>")
	e.Want(`vim.fn.line(".")`, "5")
	e.wantFile(orders)
}
