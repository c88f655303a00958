package vim_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

const (
	orders = "def total(orders):\n    result = 0\n    for order in orders:\n        result += order.price\n    return result\n"
	manual = "let g:snek = #{manual: v:true}"
	// offered is the preview of price becoming cost.
	offered = "order.pricecost  Tab ✓"
)

func TestAnEditIsOneUndoStepAndKeepsMarks(t *testing.T) {
	for mode, c := range map[string]struct{ keys, word string }{"n": {"A # sum<Esc>", "cos‸t"}, "i": {"A # sum", "cost‸"}} {
		t.Run(mode, func(t *testing.T) {
			e := rewriting(t, config{text: orders}, "= 0\n", "= 0.5\n    check(orders)\n", "price", "cost")
			typed := strings.Replace(orders, ":", ": # sum", 1)
			e.press("2Gwma4Gmb5Gmcgg" + c.keys)
			e.want("mode()", mode)
			e.wantScreen("    result = 0.5  Tab ✓")
			e.wantScreen("    check(orders)\n    for order in orders:\n        result += order.pricecost")
			e.wantText(typed)
			e.press("<Tab>")
			e.wantText(strings.NewReplacer("= 0\n", "= 0.5\n    check(orders)\n", "price", c.word).Replace(typed))
			e.want(`line("'a") .. col("'a") .. line("'b") .. line("'c")`, "2556")
			e.press("<Esc>u")
			e.wantText(typed)
			e.wantNothingDrawn()
		})
	}
}

func TestTypingAfterAnEditIsItsOwnUndoStep(t *testing.T) {
	e := rewriting(t, config{text: orders}, "price", "cost")
	e.press("A # sum")
	e.wantScreen(offered)
	e.press("<Tab> * 2<Esc>")
	e.want("getline(4) .. mode()", "        result += order.cost * 2n")
	e.press("u")
	e.wantText(strings.NewReplacer("):", "): # sum", "price", "cost").Replace(orders))
}

func TestEditsAtTheEndsOfAFile(t *testing.T) {
	for name, c := range map[string]struct{ old, new string }{
		"a first line":     {"a = 1\n", "import os\na = 1\n"},
		"a last line":      {"c = 3\n", "c = 3\nprint(a)\n"},
		"the first erased": {"a = 1\nb", "b"},
		"the last erased":  {"\nc = 3\n", "\n"},
		"a split line":     {"b = é", "b = (\n    é)"},
	} {
		t.Run(name, func(t *testing.T) {
			const text = "a = 1\nb = é\nc = 3\n"
			box, at := newBox(t), strings.Index(text, c.old)
			box.Model(func(mockmodel.Request) mockmodel.Reply {
				return mockmodel.Reply{Raw: fmt.Sprintf(`{"start_index":%d,"end_index":%d,"completion":%q}`+"\n", at, at+len(c.old), c.new)}
			})
			box.Env["SNEK_PROVIDER"] = "sweepapi"
			e := open(t, box, config{text: text, vimrc: manual})
			e.press("j<F5>")
			e.wantScreen("Tab ✓")
			e.press("<Tab>")
			e.wantText(strings.Replace(text, c.old, c.new, 1))
			e.press("u")
			e.wantText(text)
		})
	}
}

func TestAnEditNeverLandsOnTextThatHasMoved(t *testing.T) {
	e := rewriting(t, config{text: orders, vimrc: manual}, "price", "cost")
	e.press("<F5>")
	e.wantScreen(offered)
	e.press("yyP<Tab>x")
	e.wantText("ef total(orders):\n" + orders)
	e.wantNothingDrawn()
}

func TestKeysThatTakeNoEditAreVims(t *testing.T) {
	e := rewriting(t, config{text: orders, vimrc: manual}, "price", "cost")
	e.press("3GG<F5>")
	e.wantScreen(offered)
	e.press("<C-O>")
	e.want(`line(".")`, "3")
	e.wantScreen(offered)
	e.press("<Down>")
	e.want(`line(".")`, "4")
	e.wantScreen(offered)
	e.press("<C-I>")
	e.want(`line(".")`, "5")
	e.wantScreen(offered)
	e.press("<Esc>")
	e.wantNothingDrawn()
	e.want(`maparg("<Tab>", "n") .. maparg("<Esc>", "n") .. maparg("<C-I>", "n")`, "")
	e.wantText(orders)
}

func TestAPreviewDoesNotShiftWhereAVerticalMoveLands(t *testing.T) {
	e := rewriting(t, config{text: orders, vimrc: manual}, "for order", "for each_order")
	e.press("4G20|<F5>")
	for _, c := range []struct{ keys, place string }{{"k", "3:20"}, {"j", "4:20"}, {"k", "3:20"}, {"h", "3:19"}, {"<Down>", "4:19"}, {"3k", "1:18"}} {
		e.wantScreen("each_order")
		e.press(c.keys)
		e.want(`line(".") .. ":" .. col(".")`, c.place)
	}
}

func TestTabWalksARenameNearFarAndIntoAnotherFile(t *testing.T) {
	greeting := "def greet(person):\n    print(person)\n" + strings.Repeat("    pass\n", 60) + "    return len(person)\n"
	box := newBox(t)
	box.Write("the cällér.py", "from main import greet\n\ngreet(person=\"Ada\")\n")
	e := open(t, box, config{text: greeting})
	harness.Eventually(t, "the index is built", func() bool { index := box.Status().Index; return index.Files >= 2 && !index.Building })
	e.press("fpcwvisitor<Esc>")
	e.want("mode()", "n")
	for _, step := range []string{"print(personvisitor)  Tab ✓", "Tab ↓ 61 lines", "len(personvisitor)  Tab ✓", "Tab → the cällér.py:3", `greet(personvisitor="Ada")  Tab ✓`} {
		e.wantScreen(step)
		e.press("<Tab>")
	}
	e.wantText("from main import greet\n\ngreet(visito‸r=\"Ada\")")
	e.press("<C-O>")
	e.wantText(strings.ReplaceAll(greeting, "person", "visitor"))
}
