package nextedit_test

import (
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestAPreviewShowsOldAndNewInPlaceAndLeavesTheBufferAlone(t *testing.T) {
	const text = "local function f(list)\n  local n = #list\n  trace(n)\n  local m = n\n  return m\nend\n"
	e := rewriting(t, harness.Config{File: "main.lua", Text: text},
		"#list", "#items", "  trace(n)\n", "", "  return m", "  if m > 9 then error('big') end\n  return m")
	e.Press(ask)
	e.WantScreen("  local n = #listitems  Tab ✓\n  trace(n)\n  local m = n\n  if m > 9 then error('big') end\n  return m\n")
	e.wantPreview("-list\n  trace(n) +items +if m > 9 then error('big') end Tab ✓")
	e.Want(`vim.api.nvim_get_hl(0, { name = "SnekDeleted" }).strikethrough`, "true")
	if got := e.Screen().Highlighted("String"); got != "'big'" {
		t.Errorf("coloured as a string: %q", got)
	}
	e.wantFile(text)
}

func TestACertainStageIsShownWhileTheModelStillWrites(t *testing.T) {
	text := "def f():\n    first()\n" + filler("a", 4) + "    second()\n" + filler("b", 2)
	finish := make(chan struct{})
	e := withModel(t, "zeta-2", harness.Config{Text: text, Setup: "manual = true"}, func(request mockmodel.Request) mockmodel.Reply {
		start, rest, _ := strings.Cut(strings.Replace(regionOf(request), "first", "one", 1), "second")
		return mockmodel.Reply{Chunks: []string{start, "two" + rest}, Release: finish}
	})
	e.Press(ask)
	e.wantPreview("-first +one Tab ✓")
	close(finish)
	e.wantAnswered()
	harness.Stays(t, e, "preview", "-first +one Tab ✓", e.preview)
	e.Press("<Tab>")
	e.wantPreview("-second +two Tab ↓ 5 lines")
}

func TestAnEditInAFoldIsOpenedBeforeItIsApplied(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders, Setup: "manual = true"}, "price", "cost")
	e.Command("3,4fold")
	e.Press(ask)
	e.wantPreview("Tab ↓ 3 lines")
	for range 2 {
		e.Press("<Tab>")
		e.wantPreview("-price +cost Tab ✓")
		e.wantFile(orders)
		e.Press("zc")
	}
}

func TestAnEditPastTheWindowsEdgeIsBroughtIntoViewFirst(t *testing.T) {
	long := "    result = " + strings.Repeat("padding + ", 12) + "price\n"
	text := "def f():\n" + long + "    return result\n"
	e := rewriting(t, harness.Config{Text: text, Width: 40, Before: "vim.o.wrap = false"}, "price", "cost")
	e.Press(ask)
	e.wantPreview("Tab ↓ 1 line")
	e.Press("<Tab>")
	e.WantScreen("pricecost")
	e.wantFile(text)
	e.Press("<Tab>")
	e.wantFile(strings.Replace(text, "price", "cost", 1))
}

func TestAnEditOnAWrappedLineIsDrawnWhole(t *testing.T) {
	text := "def f():\n\tresult = " + strings.Repeat("padding + ", 6) + "price\n\treturn result\n"
	added := "audit(" + strings.Repeat("result, ", 7) + "end)"
	e := rewriting(t, harness.Config{Text: text, Width: 40, Before: "vim.o.number = true"}, "price\n", "cost\n\t"+added+"\n")
	e.Press(ask)
	harness.Becomes(t, "preview", "-price +cost +"+added+" Tab ✓", func() string { return strings.ReplaceAll(e.preview(), "\n", "") })
	e.Press("<Tab>")
	e.wantFile(strings.Replace(text, "price\n", "cost\n\t"+added+"\n", 1))
}

func TestLinesThatWrapPastTheWindowAreAppliedOnlyAsTheyAreSeen(t *testing.T) {
	var added string
	for _, name := range strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa") {
		added += "    audit(" + strings.Repeat("result, ", 14) + name + ")\n"
	}
	e := rewriting(t, harness.Config{Text: orders, Width: 40, Setup: "manual = true"}, "    return", added+"    return")
	e.Press("G" + ask)
	for text := e.Text(); !strings.Contains(text, "kappa"); {
		e.Want(`require("snek").is_visible()`, "true")
		screen, err := e.Redraw()
		harness.Check(t, err)
		seen := strings.Join(strings.Fields(screen.Highlighted("SnekAddedLine")), "")
		e.Press("<Tab>")
		for line := range strings.Lines(e.Text()) {
			if !strings.Contains(text, line) && !strings.Contains(seen, strings.Join(strings.Fields(line), "")) {
				t.Fatalf("%q was applied unseen", line)
			}
		}
		text = e.Text()
	}
	e.wantFile(strings.Replace(orders, "    return", added+"    return", 1))
}
