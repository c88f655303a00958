package servers_test

import (
	"testing"

	"snek/server/e2e/harness"
)

func TestAFailedMakeLeadsToTheServersFixInAFileThatWasNotOpen(t *testing.T) {
	box := project(t, files{
		"main.go":  "package shop\n",
		"lower.go": "package shop\n\nfunc lower(name string) string {\n\treturn strings.ToLower(name)\n}\n",
	})
	e := open(t, box, harness.Config{File: "main.go", Before: `vim.o.makeprg = "go build ./..."`})
	e.Command("silent make!")
	e.wantHint("lower.go:4 · undefined: strings")
	e.Press("<Tab>")
	e.wantHint("import")
	e.Press("<Tab>")
	e.Want(`vim.fn.search('import "strings"', "nb") > 0`, "true")
}
