// Package servers_test edits in a real Neovim with a real gopls, pyright or typescript-language-server attached.
package servers_test

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func TestMain(m *testing.M) { harness.Main(m) }

var serverFor = map[string]sandbox.LanguageServer{".go": sandbox.Gopls, ".py": sandbox.Pyright, ".ts": sandbox.TypeScript, ".tsx": sandbox.TSX}

// ask is the key that asks for a next edit in normal mode.
const ask = "<Plug>(snek-predict)"

type files = map[string]string

type editor struct {
	*harness.Editor
	t   *testing.T
	box *harness.Box
}

func project(t *testing.T, contents files) *harness.Box {
	t.Parallel()
	box := harness.New(t)
	box.Write("go.mod", "module shop\n\ngo 1.22\n")
	box.Write("tsconfig.json", `{"compilerOptions": {"strict": true, "lib": ["es2020"], "types": []}}`)
	for name, content := range contents {
		box.Write(name, content)
	}
	return box
}

// useServer skips the test where the file's server is missing, except in CI.
func useServer(t *testing.T, box *harness.Box, file string) string {
	t.Helper()
	attach, err := box.UseServer(serverFor[path.Ext(file)])
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	harness.Check(t, err)
	return attach
}

// open edits a file once its server and the daemon's index are ready.
func open(t *testing.T, box *harness.Box, config harness.Config) editor {
	t.Helper()
	config.Width = cmp.Or(config.Width, 160)
	config.Before += "\n" + useServer(t, box, config.File) + `
		vim.api.nvim_set_hl(0, "SnekHint", { bold = true })
		vim.api.nvim_create_autocmd("FileType", { command = "setlocal indentexpr= autoindent" })`
	e := editor{box.Edit(config), t, box}
	t.Cleanup(func() { e.signalServer(syscall.SIGKILL) })
	harness.Check(t, sandbox.AwaitServer(e.Editor.Editor))
	harness.Eventually(t, "the index is built", func() bool { index := box.Status().Index; return index.Files > 0 && !index.Building })
	return e
}

func (e editor) signalServer(signal syscall.Signal) {
	e.t.Helper()
	harness.Check(e.t, e.box.SignalServer(signal))
}

func edit(t *testing.T, file string, contents files) editor {
	t.Helper()
	return open(t, project(t, contents), harness.Config{File: file})
}

// goTo puts the cursor at the mark in the first text that matches.
func (e editor) goTo(marked string) {
	e.t.Helper()
	before, after, _ := strings.Cut(marked, harness.Cursor)
	e.Do(fmt.Sprintf(`vim.fn.cursor(1, 1); assert(vim.fn.search(%q, "c") > 0)`, `\V`+before+`\zs`+after))
}

// change replaces the word at a mark, and leaves insert mode.
func (e editor) change(marked, name string) {
	e.t.Helper()
	e.goTo(marked)
	e.Press("ciw")
	e.Type(name)
	e.Press("<Esc>")
}

func (e editor) hint() string { return strings.TrimSpace(e.Screen().Highlighted("SnekHint")) }

func (e editor) wantHint(part string) {
	e.t.Helper()
	harness.Eventually(e.t, "a hint with "+part, func() bool { return strings.Contains(e.hint(), part) })
}

// wantDiagnostic waits until the server has made a complaint, and snek has done all that follows from it.
func (e editor) wantDiagnostic(part string) {
	e.t.Helper()
	e.Want(fmt.Sprintf(`vim.iter(vim.diagnostic.get()):any(function(d) return d.message:find(%q, 1, true) end)`, part), "true")
	e.Settle()
}

func (e editor) wantNoHint() {
	e.t.Helper()
	if e.Settle(); e.hint() != "" {
		e.t.Fatalf("snek offers %q", e.hint())
	}
}

// contentOf returns a file as the editor has it, or else as it is on disk.
func (e editor) contentOf(name string) string {
	e.t.Helper()
	if e.Eval(fmt.Sprintf(`vim.fn.bufloaded(%q)`, e.box.Path(name))) == "0" {
		return e.box.Read(name)
	}
	return e.Eval(fmt.Sprintf(`table.concat(vim.fn.getbufline(%q, 1, "$"), "\n")`, e.box.Path(name))) + "\n"
}

func (e editor) differs(want files) (difference string) {
	for name, content := range want {
		if got := e.contentOf(name); got != content {
			difference += name + " is:\n" + got
		}
	}
	return difference
}

func (e editor) wantFiles(want files) {
	e.t.Helper()
	harness.Becomes(e.t, "files that differ", "", func() string { return e.differs(want) })
}

// tabUntil takes what is offered until the files are as wanted, and checks that nothing more is then offered.
func (e editor) tabUntil(want files) {
	e.t.Helper()
	defer func() {
		if e.t.Failed() {
			e.t.Log(e.differs(want))
		}
	}()
	for range 40 {
		if e.differs(want) == "" {
			e.wantNoHint()
			return
		}
		e.wantHint("Tab")
		e.Press("<Tab>")
		e.Settle()
	}
	e.t.Fatal("Tab never gave the files that are wanted")
}

// spelt puts a name for each "§" in the files.
func spelt(contents files, name string) files {
	out := files{}
	for file, content := range contents {
		out[file] = strings.ReplaceAll(content, "§", name)
	}
	return out
}

func config(file string) harness.Config { return harness.Config{File: file} }
