package editor_test

import (
	"slices"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func wantGhostAtTheCursor(t *testing.T, editor *harness.Editor) {
	t.Helper()
	harness.Eventually(t, "the ghost text starts in the cursor's cell", func() bool {
		screen := editor.Screen()
		for row, cells := range screen.Rows {
			for col, cell := range cells {
				if slices.Contains(cell.Groups, sandbox.GhostGroup) {
					return row == screen.CursorRow && col == screen.CursorCol
				}
			}
		}
		return false
	})
}

func TestGhostTextSharesALineWithAnInlineHint(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "add(1,\n"}, "add(1, ‸2)")
	editor.Do(`vim.api.nvim_buf_set_extmark(0, vim.api.nvim_create_namespace("hint"), 0, 4, { virt_text = { { "x:" } }, virt_text_pos = "inline" })`)
	editor.Type("A ")
	editor.WantScreen("add(x:1, 2)")
	wantGhostAtTheCursor(t, editor)
}

func TestGhostTextInsideALineHidesNothing(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "max)\n"}, "max(‸a, b")
	editor.Type("$i(")
	editor.WantScreen("max(a, b)")
	wantGhostAtTheCursor(t, editor)
}

func TestGhostTextFollowsTheCursorOnAWrappedLine(t *testing.T) {
	editor, _ := edit(t, harness.Config{
		File: "notes.txt", Text: "\t" + strings.Repeat("word ", 13) + "sum =\n", Width: 40, Before: "vim.o.number = true",
	}, "sum = ‸a + b")
	editor.Type("A ")
	editor.WantGhost("a + b")
	wantGhostAtTheCursor(t, editor)
	if row := editor.Screen().CursorRow; row != 2 {
		t.Errorf("the cursor is on row %d", row)
	}
}

func TestTabsInGhostTextLineUpAsTheyWillOnceAccepted(t *testing.T) {
	editor, _ := edit(t, harness.Config{File: "main.go", Text: "func f() {\n\tif ok\n}\n", Before: "vim.o.tabstop = 4"},
		"if ok ‸{\n\t\tstart()\n\t}")
	editor.Type("jA ")
	const shown = "    if ok {\n        start()\n    }\n}"
	editor.WantScreen(shown)
	editor.Press("<Tab>")
	editor.WantText("func f() {\n\tif ok {\n\t\tstart()\n\t}‸\n}")
}

func TestTabInsertsNothingThatWasNotVisible(t *testing.T) {
	t.Parallel()
	const long = "alpha + bravo + charlie + delta + echo + foxtrot + golf + hotel + india"
	for name, c := range map[string]struct{ before, suggestion string }{
		"wide first line, wrapped":   {"", long},
		"wide first line, unwrapped": {"vim.o.wrap = false", long},
		"wide later line, wrapped":   {"", "(\n    " + long + "\n)"},
		"wide later line, unwrapped": {"vim.o.wrap = false", "(\n    " + long + "\n)"},
		"below the window's end":     {"vim.o.cmdheight = 36", "(\n    alpha,\n    bravo,\n    charlie,\n    delta,\n)"},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{Width: 40, Before: c.before}, "total = ‸"+c.suggestion)
			editor.Type("itotal = ")
			harness.Eventually(t, "ghost text", func() bool { return editor.Ghost() != "" })
			visible := withoutSpace(editor.Ghost())
			harness.Stays(t, editor, "ghost text", editor.Ghost(), editor.Ghost)
			editor.Press("<Tab>")
			inserted := withoutSpace(strings.TrimPrefix(editor.Text(), "total = "))
			if inserted == "" || !strings.HasPrefix(visible, inserted) {
				t.Errorf("the screen showed %q, but Tab inserted %q", visible, inserted)
			}
		})
	}
}

func withoutSpace(text string) string {
	return strings.Join(strings.Fields(text), "")
}

func TestGhostHighlightHasADefaultThatOutlivesAColourScheme(t *testing.T) {
	editor, _ := edit(t, harness.Config{Before: `vim.cmd("highlight clear SnekGhost")`})
	editor.Command("colorscheme habamax")
	editor.Want(`vim.api.nvim_get_hl(0, { name = "SnekGhost", link = false }).fg ~= nil`, "true")
}
