package editor_test

import (
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
)

func TestShiftTabTakesAWordAtATime(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, "total = ‸größe + count")
	editor.Type("itotal = ")
	editor.WantGhost("größe + count")
	editor.Press("<S-Tab>")
	editor.WantText("total = größe‸")
	editor.WantGhost(" + count")
	editor.Press("<Tab>")
	editor.WantText("total = größe + count‸")
}

func TestEachActionIsAFunctionAndAPlugMapping(t *testing.T) {
	t.Parallel()
	for action, want := range map[string]string{
		"accept":      "if ready and able:\n    start()‸",
		"accept_word": "if ready and‸",
		"accept_line": "if ready and able:‸",
		"dismiss":     "if ready ‸",
	} {
		for form, keys := range map[string]string{
			"function": `<Cmd>lua require("snek").` + action + "()<CR>",
			"mapping":  "<Plug>(snek-" + strings.ReplaceAll(action, "_", "-") + ")",
		} {
			t.Run(action+" "+form, func(t *testing.T) {
				editor, _ := edit(t, harness.Config{}, "if ready ‸and able:\n    start()")
				editor.Type("iif ready ")
				editor.WantScreen("    start()")
				editor.Press(keys)
				editor.WantText(want)
				if action == "dismiss" {
					editor.WantNoGhost()
				}
			})
		}
	}
}

func TestAcceptSaysWhetherItActed(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	editor.Want(`require("snek").accept()`, "false")
	offerSum(t, editor)
	if got := editor.Eval(`require("snek").accept()`); got != "true" {
		t.Errorf("accept() gave %s", got)
	}
	editor.WantText("total = a + b‸")
}

func TestAcceptWorksInsideAnExpressionMapping(t *testing.T) {
	editor, _ := edit(t, harness.Config{
		Before: `vim.keymap.set("i", "<F2>", function() return require("snek").accept() and "" or "!" end, { expr = true })`,
	}, sum)
	offerSum(t, editor)
	editor.Press("<F2>")
	editor.WantText("total = a + b‸")
}

func TestAcceptedTextIgnoresIndentingAndMappings(t *testing.T) {
	editor, _ := edit(t, harness.Config{
		Before: `vim.cmd("set textwidth=10 formatoptions+=tro | inoremap ( ()<Left>| iabbrev able ABLE")`,
	}, "if ready ‸and able:\n    # go\n    start(1)")
	editor.Press("iif ready ")
	editor.WantScreen("    start(1)")
	editor.Press("<Tab>")
	editor.WantText("if ready and able:\n    # go\n    start(1)‸")
}

func TestUndoTakesBackOnlyTheAcceptedText(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	editor.Press("<Tab>")
	editor.Press("<Esc>")
	editor.Press("u")
	editor.WantText("total = ")
	editor.Press("<C-R>")
	editor.WantText("total = a + b")
}

func TestKeysInOneBurstWithTabKeepTheirOrder(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"running daemon": syscall.SIGCONT, "stopped daemon": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.Model(harness.Knows(sum))
			editor := box.Edit(harness.Config{})
			offerSum(t, editor)
			box.Signal(signal)
			editor.Press("<Tab> + 1")
			editor.WantText("total = a + b + 1‸")
		})
	}
}

func TestDotRepeatsTypedAndAcceptedText(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "\n\n"}, sum)
	offerSum(t, editor)
	editor.Press("<Tab>")
	editor.Type(" + 1")
	editor.Press("<Esc>")
	editor.Press("j.")
	editor.WantText("total = a + b + 1\ntotal = a + b + 1")
}

func TestAMacroReplaysWhatWasOnScreen(t *testing.T) {
	editor, model := edit(t, harness.Config{Text: "\n\n"}, sum)
	editor.Press("qq")
	offerSum(t, editor)
	editor.Press("<Tab>")
	editor.Type(" + 1")
	editor.Press("<Esc>")
	model.Handle(harness.Knows("total = ‸something_else"))
	editor.Press("qj@q") // One burst leaves Neovim no idle moment before the replay.
	editor.WantText("total = a + b + 1\ntotal = a + b + 1")
}

func TestMarksSurviveAnAccept(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "if ready\nlater()\n"}, "if ready ‸and able:\n    start()")
	editor.Press("wmajmbk")
	editor.Type("A ")
	editor.WantScreen("    start()")
	editor.Press("<Tab>")
	editor.Want(`vim.inspect(vim.api.nvim_buf_get_mark(0, "a"))`, "{ 1, 3 }")
	editor.Want(`vim.inspect(vim.api.nvim_buf_get_mark(0, "b"))`, "{ 3, 3 }")
}

func TestAcceptDuringOmniCompletionInsertsNoCommandText(t *testing.T) {
	editor, _ := edit(t, harness.Config{File: "notes.txt"}, "x = ‸42")
	editor.Command("function Only(start, base)\nreturn a:start ? col('.') - 1 : ['match']\nendfunction")
	editor.Command("setlocal omnifunc=Only completeopt=menu")
	editor.Type("ix = ")
	editor.WantGhost("42")
	editor.Press("<C-X><C-O>")
	editor.Press("<Tab>")
	if text := editor.Text(); text != "x = match\t" && text != "x = match" && text != "x = match42" {
		t.Errorf("the buffer is %q", text)
	}
}
