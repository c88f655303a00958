package nextedit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

// greeting uses its parameter near, far, and from another file.
var greeting = "def greet(person):\n    print(person)\n" + filler("greet", 60) + "    return len(person)\n"

const caller = "from main import greet\n\ngreet(person=\"Ada\")\n"

func greeter(t *testing.T) editor {
	t.Helper()
	box := sandbox(t)
	box.Write("caller.py", caller)
	e := open(t, box, harness.Config{Text: greeting})
	harness.Eventually(t, "the index is built", func() bool { index := box.Status().Index; return index.Files >= 2 && !index.Building })
	return e
}

func TestTabWalksARenameNearFarAndIntoAnotherFile(t *testing.T) {
	for mode, c := range map[string]struct{ keys, renamed string }{
		"n": {"fpcwvisitor<Esc>", "visito‸r"},
		"i": {"fpcwvisitor", "visitor‸"},
	} {
		t.Run(mode, func(t *testing.T) {
			e := greeter(t)
			e.Press(c.keys)
			e.wantPreview("-person +visitor Tab ✓")
			e.Press("<Tab>")
			e.wantLine("    print(" + c.renamed + ")")

			e.wantPreview("Tab ↓ 61 lines")
			e.Press("<Tab>")
			e.wantLine("    return len(‸person)")
			e.wantPreview("-person +visitor Tab ✓")
			e.Press("<Tab>")
			e.wantFile(strings.ReplaceAll(greeting, "person", "visitor"))

			e.wantPreview("Tab → caller.py:3")
			e.Press("<Tab>")
			e.wantLine(`greet(‸person="Ada")`)
			e.wantPreview("-person +visitor Tab ✓")
			e.Press("<Tab>")
			e.wantLine("greet(" + c.renamed + `="Ada")`)
			e.wantNoPreview()
			e.Want("vim.fn.mode()", mode)

			e.Press("<Esc><C-O>")
			e.Want(`vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")`, "main.py:63")
			e.Press("<C-O>")
			e.Want(`vim.fn.line(".")`, "2")
			if e.box.Read("caller.py") != caller || e.box.Read("main.py") != greeting {
				t.Error("a file was written")
			}
		})
	}
}

func TestUndoingAnAcceptIsNotAnsweredWithTheSameEdit(t *testing.T) {
	e := greeter(t)
	e.Press("fpcwvisitor<Esc>")
	e.wantPreview("-person +visitor Tab ✓")
	e.Press("<Tab>")
	e.wantPreview("Tab ↓ 61 lines")
	e.Press("u")
	e.wantFile(strings.Replace(greeting, "person", "visitor", 1))
	harness.Stays(t, e, "struck text", "", func() string { return e.Screen().Highlighted("SnekDeleted") })
	e.Press("u")
	e.wantFile(greeting)
	e.wantNoPreview()
}

func TestStatsCountAWalkWhileTheDaemonRunsAndAfterItStops(t *testing.T) {
	e := greeter(t)
	type row struct {
		Provider, Kind            string
		Shown, Accepted, Rejected int
		Saved                     int `json:"characters_saved"`
	}
	edits := func() row {
		var report struct{ Rows []row }
		harness.Check(t, json.Unmarshal([]byte(e.box.Run("stats", "--json")), &report))
		return append(report.Rows, row{})[0]
	}
	e.Press("fpcwvisitor<Esc>")
	e.wantPreview("-person +visitor Tab ✓")
	e.Press("<Tab>")
	e.wantPreview("Tab ↓ 61 lines")
	harness.Becomes(t, "counts", row{"builtin", "edit", 2, 1, 0, len("visitor")}, edits)
	e.Press("<Esc>")
	e.wantIdle()
	e.box.Run("stop")
	harness.Becomes(t, "counts", row{"builtin", "edit", 2, 1, 1, len("visitor")}, edits)
	if table := e.box.Try("stats"); !strings.Contains(table.Stdout, "1 (50%)") || table.Stderr != "" {
		t.Errorf("snek stats: %+v", table)
	}
}
