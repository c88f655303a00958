// Package editor_test uses snek as a person does: through keys and the screen of a real Neovim.
package editor_test

import (
	"testing"

	"snek/server/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// sum is the suggestion that most tests need.
const sum = "total = ‸a + b"

// edit opens Neovim, in a parallel test, with a model that knows texts.
func edit(t *testing.T, config harness.Config, texts ...string) (*harness.Editor, *harness.Model) {
	t.Helper()
	t.Parallel()
	box := harness.New(t)
	model := box.Model(harness.Knows(texts...))
	return box.Edit(config), model
}

// offerSum types the cue of sum from normal mode, and waits for its ghost text.
func offerSum(t *testing.T, editor *harness.Editor) {
	t.Helper()
	editor.Type("Atotal = ")
	editor.WantGhost("a + b")
}

// repeated is a file in which the built-in predictor can be sure of what follows "connection.".
const repeated = `connection.commit_changes()
first = 1
connection.commit_changes()
second = 2
connection.commit_changes()
third = 3
`

// offerBuiltin types a new last line of repeated, and waits for the built-in predictor to finish it.
func offerBuiltin(t *testing.T, editor *harness.Editor) {
	t.Helper()
	editor.Press("<C-C>")
	editor.Type("Goconnection.com")
	harness.Eventually(t, "the built-in suggestion", func() bool {
		screen := editor.Screen()
		return editor.Ghost() != "" && screen.Line(screen.CursorRow) == "connection.commit_changes()"
	})
}
