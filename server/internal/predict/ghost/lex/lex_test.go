package lex

import (
	"strings"
	"testing"

	"snek/server/internal/syntax"
)

func TestRoles(t *testing.T) {
	// A letter for each token: code, parameters, string or remark.
	for _, c := range []struct{ path, text, want string }{
		{"a.go", `f("a b") // c`, "cccssscccr"},
		{"a.go", "func f(a int) {", "cccpppc"},
		{"a.go", "x := f(a)", "ccccccc"},
		{"a.py", "def f(a: int", "cccppp"},
		{"a.py", "a // b # c", "cccccr"},
		{"a.md", "some words", "rr"},
	} {
		got := ""
		for token := range Scan(syntax.ByPath(c.path), c.text, 0).Tokens(0) {
			got += "cpsr"[token.Role:][:1]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func FuzzTokensCoverTheText(f *testing.F) {
	f.Add("a.go", "func (t T) f(a,\n\tb int) { // é本\n`x\n")
	f.Add("a.ts", "const s = `a${f(b)}c` /* d")
	f.Add("a.py", "def f(\n  a='''\xff")
	f.Fuzz(func(t *testing.T, path, s string) {
		scanned, joined := Scan(syntax.ByPath(path), s, 0), ""
		for token := range scanned.Tokens(0) {
			joined += token.Gap + token.Text
		}
		if joined != strings.TrimRight(s, " \t") || !strings.Contains(s, scanned.Opening()) {
			t.Errorf("got %q and the opening %q", joined, scanned.Opening())
		}
	})
}
