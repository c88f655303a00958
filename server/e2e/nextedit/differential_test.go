package nextedit_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/internal/nvimui"
)

var differentialSeeds = flag.Int("differential.seeds", 1, "seeds for each file type of the differential test")

// differentialInit is the configuration that both editors share.
const differentialInit = `
vim.o.report, vim.o.cmdheight, vim.o.textwidth, vim.o.completeopt = 999, 4, 40, "menuone"
vim.opt.shortmess:append("c")
vim.fn.setreg('"', "yanked")
vim.cmd("iabbrev abr the| inoremap [ []<C-G>U<Left>| nnoremap <Esc> mx")
vim.keymap.set("i", "<F2>", function() vim.snippet.expand("move(${1:a}, ${2:b}, ${3:c})") end)
function _G.editor_state()
  local function untimed(node)
    node.time, node.time_cur = nil, nil
    vim.tbl_map(untimed, node.entries or node.alt or {})
    return node
  end
  return vim.inspect({
    lines = vim.fn.getline(1, "$"), cursor = vim.api.nvim_win_get_cursor(0), mode = vim.fn.mode(true),
    registers = vim.tbl_map(vim.fn.getreg, vim.split('"01239-.q', "")),
    jumps = vim.fn.getjumplist(), changes = vim.fn.getchangelist(), undo = untimed(vim.fn.undotree()),
    marks = vim.tbl_map(vim.fn.getpos, { "'[", "']", "'^", "'x" }),
  }, { newline = " ", indent = "" })
end`

// The steps for each mode. Tab and Shift-Tab come only straight after a key that makes the suggestion stale.
var (
	insertSteps = []string{
		"a", "x = ", "price ", "abr ", "abr", "if a:", "else:", "}", "f(x) {", "[", "# ", "- ", "é語", "some more words to wrap ",
		"<CR>", "<CR>", "<CR>", "<BS>", "<C-W>", "<C-U>", "<C-T>", "<C-D>", "<C-F>", "<C-Y>", "<C-R>0", "<C-O>b", "<C-G>u", "<C-V><Tab>",
		"<Left>", "<Right>", "<Up>", "<Down>", "<Home>", "<End>", "<Del>", "<C-I>", "k<Tab>", "k<S-Tab>", "abr<Tab>", "<F2>", "<F2>",
		"pr<C-P>", "<Esc>", "<Esc>", "<Esc>", "<C-C>", "<C-[>",
	}
	normalSteps = []string{
		"i", "A", "A", "o", "o", "O", "ciw", "cc", "j", "j", "k", "k", "w", "b", "$", "G", "gg", "3G", "x", "dd", "yy", "yiw", "p", "J", ">>", "==",
		"u", "<C-R>", "g-", ".", "<C-O>", "<C-I>", "<C-O>2<C-I>", "<Esc>", "gqq", "vey", "<C-V>jy", "rz", "qq", "@q",
	}
)

// nextStep picks keys that take no suggestion, by the state of the editor with no plugin.
func nextStep(r *rand.Rand, plain *harness.Editor) string {
	mode, recording := plain.Eval("vim.fn.mode()"), plain.Eval("vim.fn.reg_recording()") != ""
	if mode != "n" && plain.Eval("vim.snippet.active({ direction = 1 })") == "true" && r.IntN(2) == 0 {
		return "<Tab>"
	}
	switch mode {
	case "n":
		step := normalSteps[r.IntN(len(normalSteps))]
		if recording && (strings.HasSuffix(step, "q") || r.IntN(4) == 0) {
			return "q"
		}
		return step
	case "i":
		return insertSteps[r.IntN(len(insertSteps))]
	}
	return "src"
}

func TestKeysThatTakeNoSuggestionDoWhatTheyDoWithNoPlugin(t *testing.T) {
	const steps = 150
	for kind, c := range []struct{ file, text string }{
		{"main.py", orders},
		{"main.c", "/* The price of all orders. */\nint total(int n) {\n\tif (n) {\n\t\treturn price * n;\n\t}\n\treturn price;\n}\n"},
		{"notes.md", "# Orders\n\nThe price of an order is fixed.\n\n- a price for one\n- a price for two\n"},
	} {
		for seed := range *differentialSeeds {
			t.Run(fmt.Sprintf("%s %d", c.file, seed), func(t *testing.T) {
				box := sandbox(t)
				edits := replacing("price", "cost")
				box.Model(func(request mockmodel.Request) mockmodel.Reply {
					if regionOf(request) != "" {
						return edits(request)
					}
					return mockmodel.Reply{Text: "zq_offered(1, 2)\n            zq_deeper()"}
				})
				box.Env["SNEK_EDIT_PROVIDER"], box.Env["SNEK_EDIT_MODEL"] = "zeta-2", "zeta-2"
				config := harness.Config{File: c.file, Text: c.text, Before: differentialInit}
				e, plain := open(t, box, config), box.Plain(differentialInit, nvimui.Options{Args: []string{c.file}})

				r := rand.New(rand.NewPCG(uint64(seed), uint64(kind)))
				var pressed []string
				offers := map[string]int{}
				for range steps {
					e.Settle()
					offers[e.Eval(`(require("snek.suggestion").current() or {}).kind`)]++
					step := nextStep(r, plain)
					pressed = append(pressed, step)
					plain.Press(step)
					e.Press(step)
					if got, want := e.Eval("editor_state()"), plain.Eval("editor_state()"); got != want {
						t.Fatalf("after %q\nwith snek: %s\nwithout:   %s", pressed, got, want)
					}
				}
				if t.Log(offers); offers["ghost"] < steps/10 || offers["edit"] == 0 {
					t.Errorf("too few keys met a suggestion: %v", offers)
				}
			})
		}
	}
}
