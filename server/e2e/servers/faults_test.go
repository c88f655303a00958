package servers_test

import (
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
)

const totals = "package main\n\nfunc sum(§ int) int {\n\tprintln(§)\n\treturn § + 1\n}\n"

func TestAFrozenServerHoldsNothingBackAndGetsFewQuestions(t *testing.T) {
	e := edit(t, "main.go", spelt(files{"main.go": totals, "cars.go": vehicles}, "count"))
	e.signalServer(syscall.SIGSTOP)
	e.change("sum(‸count", "amount")
	e.wantHint("Tab")
	e.Press("<Esc>Go")
	e.Type("var _ = a.b.c.d.e.f.g.h\nfunc title(v Dog) string {\nreturn v.")
	harness.Eventually(t, "ghost text", func() bool { return strings.HasPrefix(e.Ghost(), "Name") })
	e.Want(`#vim.tbl_filter(function(r) return not r.method:find("semanticTokens") end, vim.lsp.get_clients()[1].requests) <= 4`, "true")
}

func TestWithADeadServerRenamesAreRepeatedAsWithNone(t *testing.T) {
	e := edit(t, "main.go", spelt(files{"main.go": totals}, "count"))
	e.signalServer(syscall.SIGKILL)
	e.Want(`#vim.lsp.get_clients()`, "0")
	e.change("sum(‸count", "amount")
	e.tabUntil(spelt(files{"main.go": totals}, "amount"))
}

const noteMethods = `asked = {}
	vim.api.nvim_create_autocmd("LspRequest", { callback = function(event) asked[event.data.request.method] = true end })`

func TestOnlyReadingMethodsReachAServer(t *testing.T) {
	e := open(t, project(t, spelt(files{"main.go": totals}, "count")), harness.Config{File: "main.go", Before: noteMethods})
	for _, method := range []string{"workspace/executeCommand", "textDocument/rename"} {
		e.Want(`select(2, require("snek.servers").answer({ uri = vim.uri_from_bufnr(0), method = "`+method+`", params = {} })).code`, "-32601")
		e.Want(`asked["`+method+`"]`, "nil")
	}
}

func TestTheOptionKeepsSnekFromAskingAtAll(t *testing.T) {
	config := harness.Config{File: "main.go", Before: noteMethods, Setup: "language_servers = false"}
	e := open(t, project(t, spelt(files{"main.go": totals}, "count")), config)
	e.Do("asked = {}")
	e.change("sum(‸count", "amount")
	e.tabUntil(spelt(files{"main.go": totals}, "amount"))
	e.Want(`asked["textDocument/definition"] or asked["textDocument/references"]`, "nil")
}
