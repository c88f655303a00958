package context_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
)

func TestRulesAndPinsReachThePrompt(t *testing.T) {
	box, model := start(t)
	box.Write("style.txt", "one\npinned line\nthree\n")
	doc := box.Connect().Open("main.py", "total = ")
	box.Run("chat", "add", "Never use globals.")
	box.Run("context", "add", "style.txt:2-2")
	wantOut(t, awaitPrompt(t, model, doc, "Never use globals.", "pinned line"), "three")
	box.Run("chat", "clear")
	harness.Eventually(t, "the rule goes", func() bool { return !strings.Contains(promptAt(model, doc), "globals") })
}

func TestDefinitionsAndSimilarCodeComeFromTheIndexAndUnsavedFiles(t *testing.T) {
	box, model := start(t)
	box.Write("geometry.py", "def area_of(shape, unit):\n    return 1\n\n\ndef unrelated():\n    pass\n")
	box.Write("report.py", "ledger_rows = fetch(fiscal_year)\nprint(ledger_rows, 'alike')\n")
	box.Write("draft.py", "def stretch(saved_argument):\n    pass\n")
	client := box.Connect()
	client.Open("draft.py", "def stretch(unsaved_argument):\n    pass\n"+strings.Repeat("# far from the cursor\n", 100)).Type("#")
	doc := client.Open("main.py", "ledger_rows, fiscal_year = 1, 2\nsize = ")
	wantOut(t, awaitPrompt(t, model, doc, "'alike'"), "def area_of", "def stretch")
	doc.Type("area_of")
	wantOut(t, awaitPrompt(t, model, doc, "def area_of(shape, unit):\n    return 1\n"), "unrelated")
	doc.Type("(stretch(")
	wantOut(t, awaitPrompt(t, model, doc, "(unsaved_argument)", "def area_of"), "(saved_argument)")
}

func TestTheViewedPartAndRecentEditsOfOtherFiles(t *testing.T) {
	box, model := start(t)
	client, filler := box.Connect(), strings.Repeat("filler\n", 300)
	other := client.Open("other.py", "top_line\n"+filler+"viewed_line\nlimit = 10‸\n"+filler)
	other.Type("0")
	prompt := awaitPrompt(t, model, client.Open("main.py", "x = "), "viewed_line", "-limit = 10\n+limit = 100\n")
	wantOut(t, prompt, "top_line")
}

func TestDiagnosticsAndScopeComeFromNeovim(t *testing.T) {
	box, model := start(t)
	filler := strings.Repeat("  total = total + 1\n", 400)
	editor := box.Edit(harness.Config{
		File: "main.lua",
		Text: "local json = require('far.json')\nlocal function sibling(a)\nend\nlocal function outer(first,\n  second)\n" +
			filler + "  wrong_line()\n  last_line()\nend\n",
	})
	editor.Press("Gkk")
	editor.Do(`vim.diagnostic.set(vim.api.nvim_create_namespace("x"), 0, { { lnum = 405, col = 0, message = "no such function" } })`)
	editor.Press("jA")
	wanted := []string{"require('far.json')", "function sibling(a)", "function outer(first,\n  second)", "error: no such function"}
	for _, text := range wanted {
		harness.Eventually(t, "a prompt with "+text, func() bool {
			editor.Type(" ")
			editor.Pause()
			return model.Saw(text)
		})
	}

	editor.Press("<Esc>")
	editor.Command("Snek prompt")
	editor.Want("vim.fn.bufname()", "snek://prompt")
	wantIn(t, editor.Text(), append(wanted, "diagnostics", "scope", "Nothing was sent")...)
}

func TestADiagnosticGoesWhenItsLineChanges(t *testing.T) {
	box, model := start(t)
	client := box.Connect()
	doc := client.Open("main.py", "half_typed(‸\nbroken\n")
	harness.Check(t, client.Notify("snek/diagnostics", lspclient.Object{
		"textDocument": lspclient.Object{"uri": doc.URI},
		"diagnostics":  []lspclient.Object{{"line": 0, "message": "never closed"}, {"line": 1, "severity": 2, "message": "unknown"}},
	}))
	awaitPrompt(t, model, doc, "error: never closed", "warning: unknown")
	doc.Type(")\n")
	wantOut(t, awaitPrompt(t, model, doc, "warning: unknown"), "never closed")
}

func TestACommitMessageGetsTheStagedDiff(t *testing.T) {
	box, model := start(t)
	box.Write("small.py", "staged_line = 1\n")
	git(t, box, "add", ".")
	box.Write("small.py", "staged_line = 1\nunstaged_line = 2\n")
	client := box.Connect()
	doc := client.Open(".git/COMMIT_EDITMSG", "Add ‸\n")
	wantOut(t, awaitPrompt(t, model, doc, "+staged_line = 1"), "unstaged_line")
	harness.Check(t, client.DidClose(doc.URI))

	var large strings.Builder
	for n := range 10 {
		fmt.Fprintf(&large, "def step_%d(x):\n%s", n, strings.Repeat("    body_line()\n", 100))
	}
	box.Write("large.py", large.String())
	git(t, box, "add", "large.py")
	doc = client.Open(".git/COMMIT_EDITMSG", "Add ‸\n")
	wantOut(t, awaitPrompt(t, model, doc, "+def step_0(x):", "+def step_9(x):", "small.py"), "body_line")
}

func TestAFailedCommandStaysUntilItSucceeds(t *testing.T) {
	box, model := start(t)
	doc := box.Connect().Open("main.py", "x = ")
	box.Write("check.sh", "echo two tests broke; exit 3\n")
	box.Try("term", "run", "--", "sh", "check.sh")
	awaitPrompt(t, model, doc, "failed with status 3", "two tests broke")
	box.Write("check.sh", "exit 0\n")
	box.Run("term", "run", "--", "sh", "check.sh")
	harness.Eventually(t, "the failure goes", func() bool { return !strings.Contains(promptAt(model, doc), "broke") })
}
