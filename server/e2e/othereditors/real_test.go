package othereditors_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/internal/nvimui"
)

// need finds a program. Without it the test is skipped, except in CI.
func need(t *testing.T, name string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", name)
	}
	harness.Check(t, err)
	return program
}

func TestHelix(t *testing.T) {
	t.Parallel()
	helix := need(t, "hx")
	box := harness.New(t)
	box.Model(harness.Knows("total = pr‸ice(a, b)"))
	box.Write("main.py", greeter)
	settings := filepath.Join(box.Env["XDG_CONFIG_HOME"], "helix")
	harness.Check(t, os.MkdirAll(settings, 0o700))
	harness.Check(t, os.WriteFile(filepath.Join(settings, "languages.toml"), []byte(box.Run("setup", "helix")), 0o600))
	harness.Check(t, os.WriteFile(filepath.Join(settings, "config.toml"), []byte("[editor]\nend-of-line-diagnostics = \"hint\"\n"), 0o600))
	term := inTerminal(t, box, helix, "main.py")
	harness.Eventually(t, "Helix opens the file in snek", func() bool {
		return strings.Contains(box.Try("status").Stdout, "helix: 1 open")
	})

	term.press("10l", "e", "c", "person")
	term.see("→ first = person.title()")
	term.press("Escape")
	term.see("NOR")
	term.press("Space", "a")
	term.see("snek: line 2")
	term.press("Enter")
	term.see("→ return person")

	box.WantGone(box.Signal(syscall.SIGKILL))
	term.press("g", "e", "o", "total = pr")
	term.see("total = pr")
	harness.Eventually(t, "the menu has the suggestion", func() bool {
		if strings.Contains(term.screen(), "price(a, b)") {
			return true
		}
		term.press("C-x")
		return false
	})
	term.press("Tab", "Enter")
	term.see("total = price(a, b)")
}

func TestEmacsWithEglot(t *testing.T) {
	t.Parallel()
	emacs := need(t, "emacs")
	box := harness.New(t)
	box.Model(harness.Knows("total = pr‸ice(a, b)"))
	box.Write("main.py", greeter)
	init := filepath.Join(box.Root, "init.el")
	harness.Check(t, os.WriteFile(init, []byte(box.Run("setup", "emacs")), 0o600))
	script, err := filepath.Abs("testdata/eglot.el")
	harness.Check(t, err)
	if out, err := box.Command(emacs, "-Q", "--batch", "-l", init, "main.py", "-l", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got, want := box.Read("main.py"), strings.ReplaceAll(greeter, "name", "person")+"total = price(a, b)\n"; got != want {
		t.Errorf("the file is %q, want %q", got, want)
	}
}

func TestNeovimsOwnInlineCompletion(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("ж😀 = ‸a + b"))
	editor, err := box.StartNeovim(box.Run("setup", "neovim-lsp"), nvimui.Options{Args: []string{"main.py"}})
	harness.Check(t, err)
	defer editor.Kill()
	holds := func(expression string) func() bool {
		return func() (yes bool) { return editor.Lua("return "+expression, &yes) == nil && yes }
	}
	if _, err := editor.Press("<CR>"); err != nil || !holds(`vim.fn.has("nvim-0.12") == 1`)() {
		t.Skip("inline completion needs Neovim 0.12")
	}
	harness.Eventually(t, "the client attaches", holds("#vim.lsp.get_clients({ bufnr = 0 }) == 1"))
	harness.Eventually(t, "Neovim listens for typing", holds(`#vim.api.nvim_get_autocmds({ event = "CursorMovedI", buffer = 0 }) > 0`))
	_, err = editor.Press("iж😀 = ")
	harness.Check(t, err)
	harness.Eventually(t, "ghost text", func() bool { return strings.Contains(editor.Screen().String(), "= a + b") })
	_, err = editor.Press("<Tab>")
	harness.Check(t, err)
	harness.Eventually(t, "Tab accepts", holds(`vim.fn.getline(1) == "ж😀 = a + b"`))
}
