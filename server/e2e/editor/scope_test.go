package editor_test

import (
	"testing"

	"snek/server/e2e/harness"
)

// wantSilence checks that typing the cue of sum, in insert mode, neither asks nor shows anything.
func wantSilence(t *testing.T, editor *harness.Editor, model *harness.Model) {
	t.Helper()
	editor.Type("silent, total = ")
	editor.WantNoGhost()
	if model.Saw("silent") {
		t.Fatal("the model was asked")
	}
}

func TestManualModeAsksOnlyOnTheTrigger(t *testing.T) {
	editor, model := edit(t, harness.Config{Setup: `manual = true, keys = { trigger = "<C-Space>" }`}, sum)
	editor.Type("ithe grand, total = ")
	harness.Stays(t, editor, "model requests", 0, model.Count)
	editor.Press("<C-Space>")
	editor.WantGhost("a + b")
	harness.Stays(t, editor, "model requests", 1, model.Count)
}

func TestTriggerBringsBackADismissedSuggestion(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	editor.Do(`require("snek").dismiss()`)
	editor.WantGhost("")
	editor.Do(`require("snek").trigger()`)
	editor.WantGhost("a + b")
}

func TestAFiletypeCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	model := box.Model(harness.Knows(sum))
	editor := box.Launch(harness.Config{File: "notes.md", Setup: "filetypes = { markdown = false }"})
	editor.Press("i")
	wantSilence(t, editor, model)
	editor.Press("<Esc>:edit main.py<CR>")
	offerSum(t, editor)
}

func TestABufferCanBeTurnedOffAndOn(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum)
	editor.Do("vim.b.snek_enabled = false")
	editor.Press("i")
	wantSilence(t, editor, model)
	editor.Do("vim.b.snek_enabled = true")
	editor.Press("<BS>")
	editor.Type(" ")
	editor.WantGhost("a + b")
}

func TestToggleTurnsEverythingOffAndOn(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum, "count(‸items)")
	offerSum(t, editor)
	editor.Command("Snek toggle")
	editor.WantGhost("")
	wantSilence(t, editor, model)
	editor.Do(`require("snek").toggle()`)
	editor.Type("\ncount(")
	editor.WantGhost("items)")
}

func TestInsertModeCanBeTurnedOff(t *testing.T) {
	editor, model := edit(t, harness.Config{Setup: "modes = { insert = false }"}, sum)
	editor.Press("i")
	wantSilence(t, editor, model)
}

func TestTreesitterScopesCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{"comment": "i-- ", "string": `iprint("")<Left><Left>`} {
		t.Run(name, func(t *testing.T) {
			editor, model := edit(t, harness.Config{File: "main.lua", Setup: `disabled_scopes = { "comment", "string" }`}, sum)
			editor.Press(keys)
			wantSilence(t, editor, model)
			editor.Press("<Esc>O<C-U>")
			editor.Type("total = ")
			editor.WantGhost("a + b")
		})
	}
}

func TestScopesAreIgnoredWhereThereIsNoParser(t *testing.T) {
	editor, _ := edit(t, harness.Config{File: "notes.txt", Setup: `disabled_scopes = { "comment" }`}, sum)
	offerSum(t, editor)
}

func TestPromptBuffersGetNoSuggestions(t *testing.T) {
	editor, model := edit(t, harness.Config{}, sum)
	editor.Press(":enew | setlocal buftype=prompt<CR>i")
	wantSilence(t, editor, model)
}
