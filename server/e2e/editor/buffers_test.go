package editor_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestAcceptKeepsAFilesBytes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ saved, want string }{
		"Latin-1":                 {"caf\xe9 =\n", "caf\xe9 = 1\n"},
		"UTF-8 with a BOM":        {"\ufeffcafé =\n", "\ufeffcafé = 1\n"},
		"invalid UTF-8 above":     {"\ufeff# \xff\xfe\ncafé =\n", "\ufeff# \xff\xfe\ncafé = 1\n"},
		"invalid UTF-8 on a line": {"\ufeff\xff\xfe café =\n", "\ufeff\xff\xfe café = 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.Model(harness.Knows("café = ‸1"))
			box.Write("menu.txt", c.saved)
			editor := box.Edit(harness.Config{File: "other.txt"})
			encoding := "utf-8"
			if name == "Latin-1" {
				encoding = "latin1"
			}
			editor.Command("edit ++bad=keep ++enc=" + encoding + " menu.txt | set noreadonly")
			editor.Type("GA ")
			editor.WantGhost("1")
			editor.Press("<Tab>")
			editor.Command("write")
			if got := box.Read("menu.txt"); got != c.want {
				t.Errorf("the file holds %q, want %q", got, c.want)
			}
		})
	}
}

func TestLineEndsChangeNeitherThePromptNorTheFile(t *testing.T) {
	t.Parallel()
	var prompts []string
	for _, end := range []string{"\n", "\r\n"} {
		box := harness.New(t)
		model := box.Model(harness.Knows("if ready ‸and able:\n    start()"))
		editor := box.Edit(harness.Config{Text: strings.ReplaceAll("load()\nif ready\nstop()\n", "\n", end)})
		editor.Type("jA ")
		editor.WantScreen("    start()")
		editor.Press("<Tab>")
		editor.Command("write")
		want := strings.ReplaceAll("load()\nif ready and able:\n    start()\nstop()\n", "\n", end)
		if got := box.Read("main.py"); got != want {
			t.Errorf("the file holds %q, want %q", got, want)
		}
		prompts = append(prompts, model.Asked("if ready ").Prompt())
	}
	if prompts[0] != prompts[1] {
		t.Errorf("the prompts differ: %q", prompts)
	}
}

func TestUnnamedBuffersStayDistinct(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, "first\nx = ‸1", "second\nx = ‸2")
	editor.Press(":enew<CR>ifirst<CR>x =<Esc>")
	first := editor.Eval("vim.fn.bufnr()")
	editor.Press(":enew<CR>isecond<CR>x = ")
	editor.WantGhost("2")
	editor.Press("<C-C>")
	editor.Press(":buffer " + first + "<CR>GA ")
	editor.WantGhost("1")
}

func TestReloadedAndRenamedBuffersStayInStep(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("old = ‸1", "new = ‸2", "new = 2, ‸3"))
	editor := box.Edit(harness.Config{Text: "old =\n"})
	editor.Type("A ")
	editor.WantGhost("1")
	editor.Press("<C-C>")

	box.Write("main.py", "# rewritten\nnew =\n")
	editor.Press(":edit!<CR>GA ")
	editor.WantGhost("2")
	editor.Press("<Tab>")
	editor.Press("<C-C>")

	editor.Press(":saveas renamed.py<CR>A, ")
	editor.WantGhost("3")
}

func TestTheDaemonsCopyFollowsAnyEditing(t *testing.T) {
	editor, model := edit(t, harness.Config{
		File: "notes.txt", Text: "alpha beta\n\tгамма 😀\n\ndelta\nepsilon zeta\n",
		Before: "vim.o.report = 999", Setup: "manual = true",
	})
	edits := []string{
		"dd", "J", "gJ", "yyp", "yyP", "u", "<C-R>", "x", ">>", "ddp", "dG", "ggdG", "ggVjd", "<C-V>jIж<Esc>",
		"oone 本<CR>two<Esc>", "Othree<Esc>", "A<CR><CR><Esc>", "I<BS><Esc>", ":sort<CR>", `:%s/e/\r/e<CR>`, "j", "k", "G", "w",
	}
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 8 {
		for range 15 {
			editor.Press(edits[random.IntN(len(edits))])
		}
		cue := fmt.Sprintf("round%d = ", round)
		editor.Press("<Esc>Go" + cue)
		editor.Press("<Plug>(snek-trigger)")
		if got, want := model.Asked(cue).BeforeCursor(), editor.Text(); !strings.HasSuffix(got, want) {
			t.Fatalf("round %d: the model saw %q, but the buffer is %q", round, got, want)
		}
		editor.Press("<C-C>")
	}
}

func TestRequestsStaySmallInsideAHugeLine(t *testing.T) {
	half := strings.Repeat("item, ", 1<<20/6)
	editor, model := edit(t, harness.Config{File: "bundle.txt", Text: half + "@" + half + "\n"})
	model.Handle(mockmodel.Always(""))
	editor.Press("f@s")
	editor.Type("total = ")
	editor.Want(`require("snek").trigger()`, "false")
	editor.Press("<Esc>o")
	editor.Type("short = ")
	model.Asked("short = ")
	for _, request := range model.Requests() {
		if len(request.Raw) > 16<<10 {
			t.Fatalf("a request has %d bytes", len(request.Raw))
		}
	}
	editor.Want("#vim.fn.getline(1)", fmt.Sprint(2*len(half)+len("total = ")))
}

func TestAnotherLanguageServerHearsNoExtraChanges(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	// Neovim shortens every server's debounce to that of the most eager LSP client.
	editor.Want("#vim.lsp.get_clients()", "0")
}
