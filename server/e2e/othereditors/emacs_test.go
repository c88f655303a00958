package othereditors_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

// emacs opens greeter in a terminal Emacs with a package, the lines of `snek setup`, and a model that knows a price.
func emacs(t *testing.T, setup, folder string) terminal {
	t.Helper()
	program, plugin := need(t, "emacs"), harness.ThirdPartyPlugin(t, folder)
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("é😀 = pr‸ice(a, b)"))
	box.Write("main.py", greeter)
	init := filepath.Join(box.Root, "init.el")
	// As after package.el's installation, only the package's autoloads are known at first.
	box.Write(init, fmt.Sprintf(`(setq native-comp-jit-compilation nil inhibit-startup-screen t)
(loaddefs-generate %q %[2]q)
(load %[2]q)
`, plugin, filepath.Join(box.Root, "autoloads.el"))+box.Run("setup", setup))
	term := inTerminal(t, box, program, "-Q", "-nw", "-L", box.Root, "-L", plugin, "-L", filepath.Join(plugin, "clients"), "-l", init, "main.py")
	term.see("def greet")
	return term
}

func (term terminal) wantSaved(want string) {
	term.t.Helper()
	term.press("C-x", "C-s")
	harness.Becomes(term.t, "the file", want, func() string { return term.box.Read("main.py") })
}

func TestEmacsWithCopilotEl(t *testing.T) {
	term := emacs(t, "emacs-copilot", "copilot.el")
	harness.Eventually(t, "Emacs opens the file in snek", func() bool { return strings.Contains(term.box.Try("status").Stdout, "1 open") })
	term.press("M->", "é😀 = pr")
	term.see("= price(a, b)")
	term.press("Tab")
	term.wantSaved(greeter + "é😀 = price(a, b)\n")

	term.press("M-<", "M-f", "M-f", "C-f", "M-d", "person")
	term.see("first = nameperson")
	term.press("Tab")
	term.wantSaved(strings.Replace(greeter, "name", "person", 2) + "é😀 = price(a, b)\n")
}

func TestEmacsWithLSPMode(t *testing.T) {
	term := emacs(t, "emacs-lsp-mode", "lsp-mode")
	term.press("M-x", "lsp", "Enter")
	term.see("Select action")
	term.press(".")
	harness.Eventually(t, "Emacs opens the file in snek", func() bool { return strings.Contains(term.box.Try("status").Stdout, "1 open") })
	term.press("M->", "é😀 = pr")
	term.see("= price(a, b)")
	term.press("Tab")
	term.wantSaved(greeter + "é😀 = price(a, b)\n")

	term.press("M-<", "M-f", "M-f", "C-f", "M-d", "person")
	term.see("!     first = name") // Flymake's mark for the hint
	term.press("M-x", "lsp-execute-code-action", "Enter")
	term.see("first = person")
}
