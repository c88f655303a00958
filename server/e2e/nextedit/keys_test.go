package nextedit_test

import (
	"testing"

	"snek/server/e2e/harness"
)

func TestCtrlIJumpsForwardWhileAnEditIsOnOffer(t *testing.T) {
	for name, c := range map[string]struct{ before, line string }{
		"unmapped":      {"", "5"},
		"mapped":        {`vim.cmd("nnoremap <C-I> 2G")`, "2"},
		"mapped nearby": {`vim.cmd("autocmd BufEnter * nnoremap <buffer> <C-I> 2G")`, "2"},
		"kept from Tab": {`vim.cmd("nnoremap <C-I> <C-I>|nnoremap <Tab> 2G")`, "5"},
	} {
		t.Run(name, func(t *testing.T) {
			e := rewriting(t, harness.Config{Text: orders, Before: c.before}, "price", "cost")
			mappings := `vim.fn.execute("nmap <C-I>") .. vim.fn.execute("nmap <Tab>")`
			before := e.Eval(mappings)
			e.Press("3GG" + ask)
			e.wantPreview("-price +cost Tab ✓")
			e.Press("<C-O>")
			e.Want(`vim.fn.line(".")`, "3")
			e.wantPreview("-price +cost Tab ✓")
			e.Press("<C-I>")
			e.Want(`vim.fn.line(".")`, c.line)
			e.wantFile(orders)
			e.Press("<Tab>")
			e.wantLine("        result += order.cos‸t")
			e.wantPreview("")
			e.Want(mappings, before)
		})
	}
}

// tally uses a parameter on lines that are too far apart for one step.
var tally = "def tally(amount):\n    print(amount)\n" + filler("a", 6) + "    check(amount)\n" + filler("b", 6) + "    return amount\n"

func TestAfterAnUndoneAcceptNothingIsOfferedUntilARequest(t *testing.T) {
	e := open(t, sandbox(t), harness.Config{Text: tally})
	e.Press("f(lciwtotal<Esc>")
	e.WantScreen("print(amounttotal)")
	e.Press("<Tab>")
	e.WantScreen("check(amounttotal)")
	e.Press("u")
	e.Settle()
	e.wantPreview("")
	e.Press(ask)
	e.WantScreen("amounttotal")
}

func TestARequestOffersDismissedPlacesAgain(t *testing.T) {
	e := open(t, sandbox(t), harness.Config{Text: tally})
	e.Press("f(lciwtotal<Esc>")
	e.WantScreen("print(amounttotal)")
	e.Press("<Esc>")
	e.Settle()
	e.wantPreview("")
	e.Press("a<C-L>")
	e.WantScreen("print(amounttotal)")
}

func TestNoEditIsAppliedToAReadOnlyFile(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost")
	e.Press(ask)
	e.wantPreview("-price +cost Tab ✓")
	e.Command("setlocal readonly")
	e.Press("<Tab>")
	e.wantPreview("")
	e.wantFile(orders)
}
