package terminal_test

import (
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/internal/provider/zeta2"
	"snek/server/internal/terminal/record"
)

func TestAPlainTerminalGetsTheIntegration(t *testing.T) {
	t.Parallel()
	appending := bash
	appending.content = "PS1='ready> '\nPROMPT_COMMAND=\"${PROMPT_COMMAND:+$PROMPT_COMMAND; }\"'echo $? >>~/seen'\n"
	for name, user := range map[string]setup{
		"bash that replaces its hook": bash,
		"bash that adds to its hook":  appending,
		"bash with hook array":        bash.with(`set -u; PROMPT_COMMAND=('echo $? >>~/seen' "PS1='ready> '")`),
		"bash loading it too":         bash.with(bash.load),
		"zsh":                         zsh,
		"fish without its marks":      fish,
	} {
		t.Run(name, func(t *testing.T) {
			box := user.install(t)
			box.Env["fish_features"] = "no-mark-prompt"
			editor := box.Edit(harness.Config{})
			const variables = `vim.inspect({ vim.env.PROMPT_COMMAND, vim.env.PS0, vim.env.ZDOTDIR, vim.env.XDG_DATA_DIRS })`
			before := editor.Eval(variables)
			editor.Command("terminal")
			editor.Press("i")
			editor.WantScreen("ready>")
			lines := []string{"sh -c 'echo one; exit 7'", `env | grep -c -e '^ZDOTDIR' -e '^XDG_DATA_DIRS.*startup'`}
			for i, line := range lines {
				editor.Press(line + "<CR>")
				awaitPrompt(t, box, i+1)
			}
			s := awaitPrompt(t, box, 2)
			wantCommand(t, s.Commands[0], lines[0], 7, "one")
			wantCommand(t, s.Commands[1], lines[1], 1, "0")
			if seen := box.Read(filepath.Join(box.Env["HOME"], "seen")); !strings.Contains(seen, "\n7\n") {
				t.Errorf("the user's hook saw %q", seen)
			}
			if !strings.HasPrefix(s.VisibleText, "ready> "+lines[0]) || len(s.Commands) != 2 {
				t.Errorf("%d commands, and the screen is %q", len(s.Commands), s.VisibleText)
			}
			editor.Want(variables, before)
		})
	}
}

func TestAShellThatIsNamedGetsTheIntegration(t *testing.T) {
	t.Parallel()
	for _, own := range []string{"sh", "zsh"} {
		t.Run(own, func(t *testing.T) {
			box := zsh.install(t)
			box.Env["SHELL"], box.Env["ZDOTDIR"] = own, box.Path("dots")
			box.Write("dots/.zshrc", zsh.content)
			editor := box.Edit(harness.Config{})
			editor.Press(":terminal zsh<CR>i")
			awaitPrompt(t, box, 0)
			editor.Press("echo ${ZDOTDIR:t}<CR>")
			wantCommand(t, awaitCommand(t, box), "echo ${ZDOTDIR:t}", 0, "dots")
		})
	}
}

func TestATerminalOnTheCommandLineGetsTheIntegration(t *testing.T) {
	box := bash.install(t)
	editor := box.Launch(harness.Config{File: "+terminal"})
	editor.WantScreen("ready>")
	editor.Press("i(exit 7)<CR>")
	wantCommand(t, awaitCommand(t, box), "(exit 7)", 7, "")
}

func TestTheIntegrationCanBeTurnedOff(t *testing.T) {
	box := bash.install(t)
	editor := box.Edit(harness.Config{Setup: "shell_integration = false"})
	editor.Command("terminal")
	editor.Press("ienv | grep -c -e ^PS0 -e ^SNEK_PROGRAM; echo done$?<CR>")
	s := await(t, box, "the command ends", func(s record.Snapshot) bool { return strings.Contains(s.VisibleText, "0\ndone1\nready>") })
	if len(s.Zones) > 0 {
		t.Errorf("there are zones: %+v", s.Zones)
	}
}

// failingTests has pytest on PATH, and a test that fails at cart.py:5.
func failingTests(t *testing.T, box *harness.Box) {
	needPrograms(t, inCheckout(t, ".tools/python/bin/pytest"))
	box.Env["PATH"] += ":" + inCheckout(t, ".tools/python/bin")
	box.Env["PYTHONDONTWRITEBYTECODE"] = "1"
	box.Write("main.py", "import cart\n")
	box.Write("cart.py", "def total(prices):\n    count = 0\n    for price in prices:\n        count += price\n    return cuont\n")
	box.Write("test_cart.py", "import cart\n\n\ndef test_total():\n    assert cart.total([1]) == 1\n")
}

const nameError = "NameError: name 'cuont' is not defined"

func TestPytestInAPlainShellLeadsToTheModelsFix(t *testing.T) {
	box := bash.install(t)
	failingTests(t, box)
	// The model knows the fix only from the failure.
	box.Model(func(request mockmodel.Request) mockmodel.Reply {
		_, region, _ := strings.Cut(request.Prompt(), zeta2.RegionStart)
		region, _, _ = strings.Cut(strings.ReplaceAll(region, zeta2.Cursor, ""), zeta2.RegionEnd)
		if strings.Contains(request.Prompt(), nameError) {
			region = strings.ReplaceAll(region, "cuont", "count")
		}
		return mockmodel.Reply{Text: region}
	})
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_MODEL"] = "zeta-2", "zeta-2"
	editor := box.Edit(harness.Config{File: "main.py", Width: 100})
	editor.Command("split | terminal")
	editor.Press("i")
	editor.WantScreen("ready>")
	editor.Press("pytest -q<CR>")
	awaitCommand(t, box)
	editor.Press(`<C-\><C-N><C-W>p`)
	editor.WantScreen("→ cart.py:5 · " + nameError)
	editor.Press("<Tab>")
	editor.WantScreen("Tab ✓")
	editor.WantScreen(nameError)
	editor.Press("<Tab>")
	editor.Want(`vim.fn.getline(5)`, "    return count")
}

func TestMakeCountsAsAFailureUntilItPasses(t *testing.T) {
	box := newBox(t)
	brokenProject(t, box)
	editor := box.Edit(harness.Config{File: "main.go", Before: `vim.o.makeprg = "go build ./..."`})
	editor.Command("silent make!")
	editor.WantScreen("→ store.go:41 · " + complaint)
	box.Write("store.go", "package shop\n")
	editor.Command("silent make!")
	editor.Want(`require("snek").is_visible()`, "false")

	// Without the bang, Neovim goes to the place itself.
	brokenProject(t, box)
	editor.Command("silent make")
	editor.WantScreen("return misspelt  " + complaint)
	harness.Stays(t, editor, "a notice that there is no fix", false, func() bool { return editor.Screen().Contains("no edit") })
	editor.Want(`require("snek").is_visible()`, "false")
}

func TestMakeWithPytestLeadsToTheInnermostCall(t *testing.T) {
	box := bash.install(t)
	failingTests(t, box)
	editor := box.Edit(harness.Config{File: "main.py", Width: 100, Before: `vim.o.makeprg = "pytest -q"`})
	editor.Command("silent make!")
	editor.WantScreen("→ cart.py:5 · " + nameError)
	startAgent(t, box).want("last_failure", nil, `"command":"pytest -q"`)
}

func TestAPluginsListCountsButASearchDoesNot(t *testing.T) {
	box := newBox(t)
	box.Write("cart.py", "a = 1\nb = 2\nc = 3\n")
	editor := box.Edit(harness.Config{File: "main.py"})
	editor.Command("vimgrep /b/j cart.py")
	editor.Do(`vim.fn.setqflist({}, " ", { title = "References of test", items = { { filename = "cart.py", lnum = 1 } } })`)
	editor.Do(`vim.fn.setqflist({}, " ", { title = "lint", items = { { filename = "cart.py", lnum = 1, type = "W" } } })`)
	harness.Stays(t, editor, "a hint", "false", func() string { return editor.Eval(`require("snek").is_visible()`) })

	editor.Do(`vim.fn.setqflist({ { filename = "cart.py", lnum = 2, type = "E", text = "first\nmore" }, { filename = "cart.py", lnum = 3, type = "E", text = "second" } })`)
	editor.WantScreen("→ cart.py:2 · first")
	editor.Press("<Tab>")
	editor.Press("yyP")
	editor.WantScreen("→ cart.py:4 · second")
	editor.Do(`vim.fn.setqflist({}, "r")`)
	editor.Want(`require("snek").is_visible()`, "false")
}
