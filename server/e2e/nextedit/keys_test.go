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

func TestNoEditIsAppliedToAReadOnlyFile(t *testing.T) {
	e := rewriting(t, harness.Config{Text: orders}, "price", "cost")
	e.Press(ask)
	e.wantPreview("-price +cost Tab ✓")
	e.Command("setlocal readonly")
	e.Press("<Tab>")
	e.wantPreview("")
	e.wantFile(orders)
}
