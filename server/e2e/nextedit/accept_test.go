package nextedit_test

import (
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
)

const orders = `def total(orders):
    result = 0
    for order in orders:
        result += order.price
    return result
`

func TestAnAcceptIsOneUndoStepAndKeepsMarks(t *testing.T) {
	for mode, c := range map[string]struct{ keys, line string }{
		"normal": {"A # sum<Esc>", "        result += order.cos‸t"},
		"insert": {"A # sum", "        result += order.cost‸"},
	} {
		t.Run(mode, func(t *testing.T) {
			e := rewriting(t, harness.Config{Text: orders}, "= 0\n", "= 0.5\n    check(orders)\n", "price", "cost")
			e.Press("2Gwma4Gmb5Gmcgg" + c.keys)
			e.wantPreview("-price +.5\ncost +check(orders) Tab ✓")
			e.Press("<Tab>")
			e.wantLine(c.line)
			e.Want(`vim.fn.line("'a") .. vim.fn.col("'a") .. vim.fn.line("'b") .. vim.fn.line("'c")`, "2556")
			e.Press("<Esc>u")
			e.wantFile(strings.Replace(orders, ":", ": # sum", 1))
		})
	}
}

func TestTypingAfterAnAcceptIsItsOwnUndoStep(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost")
	e.Press("A # sum")
	e.wantPreview("-price +cost Tab ✓")
	e.Press("<Tab> * 2<Esc>")
	e.wantLine("        result += order.cost * ‸2")
	e.Press("u")
	e.wantFile(strings.NewReplacer("):", "): # sum", "price", "cost").Replace(orders))
}

func TestPartialAcceptsTakeAWordOrALine(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders, Setup: `keys = { accept_line = "<C-J>" }`},
		"= 0\n", "= start or 0\n", "price\n", "cost\n        log(order)\n        seen.add(order)\n")
	e.Press("j" + ask)
	e.wantPreview("-price +start or \ncost +log(order)\n        seen.add(order) Tab ✓")
	e.Press("<S-Tab>")
	e.wantLine("    result = star‸t0")
	harness.Eventually(t, "the rest is offered", func() bool { return strings.Contains(e.preview(), "or") })
	e.Press("<C-J>")
	e.wantPreview("-price +cost +log(order)\n        seen.add(order) Tab ✓")
	e.Press("<C-J>")
	e.wantPreview("+log(order)\n        seen.add(order) Tab ✓")
	e.Press("<C-J>")
	e.wantLine("        log(order‸)")
	e.wantPreview("+seen.add(order) Tab ✓")
	e.wantFile(strings.NewReplacer("= 0", "= start or 0", "price\n", "cost\n        log(order)\n").Replace(orders))
}

func TestStagesComeNearestFirstFromOnePrediction(t *testing.T) {
	text := "def f():\n" + filler("a", 2) + "    first()\n" + filler("b", 8) + "    here()\n" + filler("c", 2) + "    second()\n" + filler("d", 2)
	e := rewriting(t, harness.Config{Text: text, Setup: "manual = true"}, "first", "one", "second", "two")
	e.Press("13G" + ask)
	e.wantPreview("-second +two Tab ✓")
	e.Press("<Tab>")
	e.wantPreview("-first +one Tab ↑ 12 lines")
	e.Press("<Tab><Tab>")
	e.wantFile(strings.NewReplacer("first", "one", "second", "two").Replace(text))
	if e.model.Count() != 1 {
		t.Errorf("%d requests", e.model.Count())
	}
}

func TestTheNextPredictionIsFetchedDuringTheLastStage(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost", "cost\n    return result", "cost\n    yield result")
	e.Press("A # sum<Esc>")
	e.wantPreview("-price +cost Tab ✓")
	harness.Eventually(t, "a request about the accepted text", func() bool { return e.model.Saw("order.cost") })
	e.wantAnswered()
	e.model.Handle(replacing())
	e.Press("<Tab>")
	e.wantPreview("-return +yield Tab ✓")
}

func TestTheNextStageIsDrawnWithNoWordFromTheDaemon(t *testing.T) {
	text := "def f():\n    first()\n" + filler("a", 2) + "    second()\n" + filler("b", 2)
	e := rewriting(t, harness.Config{Text: text, Setup: "manual = true"}, "first", "one", "second", "two")
	e.Press(ask)
	e.Want(`(require("snek.suggestion").current() or {}).next ~= nil`, "true")
	e.box.Signal(syscall.SIGSTOP)
	e.Press("<Tab>")
	e.wantPreview("-second +two Tab ✓")
	e.Press("<Tab>")
	e.wantFile(strings.NewReplacer("first", "one", "second", "two").Replace(text))
}

func TestTabOnABlankLineIndentsWhileADeletionIsPending(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "        result += order.price\n", "")
	e.Press("3Go<Esc>")
	e.wantPreview("-result += order.price Tab ✓")
	e.Press("i")
	harness.Stays(t, e, "preview", "-result += order.price Tab ✓", e.preview)
	e.Press("<Tab>")
	e.wantFile(strings.Replace(orders, "orders:\n", "orders:\n    \n", 1))
}

func TestBytesThatAreNotTextSurviveAnEditBesideThem(t *testing.T) {
	const text = "def f():\n    a = '\xff\xfe' + price\n    b = price\n    return a + b\n"
	e := rewriting(t, harness.Config{Text: text, Before: `vim.o.fileencodings = "utf-8"`}, "price", "cost")
	e.Command("silent edit ++bad=keep | set noreadonly")
	e.Press(ask)
	e.wantPreview("-price\nprice +cost\ncost Tab ✓")
	e.Press("<Tab>")
	e.Command("silent write")
	if got := e.box.Read("main.py"); got != strings.ReplaceAll(text, "price", "cost") {
		t.Errorf("saved %q", got)
	}
}

func TestAnAcceptNeverWritesTheMaskOfAKey(t *testing.T) {
	const key = "AKIA" + "QZXW7RT2PLMN4VBC"
	const text = "def connect():\n    access = \"" + key + "\"\n\n\n    region = \"north\"\n    return login(access, region)\n"
	e := rewriting(t, harness.Config{Text: text, Setup: "manual = true"}, "north", "south", "    return", "    pass\n    return", "access = ", "token = ")
	e.Press(ask)
	e.wantPreview("-access +token Tab ✓")
	e.Press("<Tab>")
	e.wantPreview("-north +south +pass Tab ✓")
	e.Press("<Tab>")
	e.wantFile(strings.NewReplacer("north", "south", "    return", "    pass\n    return", "access = ", "token = ").Replace(text))
	if e.model.Saw(key) || strings.Contains(e.box.Log(), key) {
		t.Error("the key left the editor")
	}
}
