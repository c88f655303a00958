package terminal_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal"
)

// An agent is the MCP SDK's own client, connected to `snek mcp`.
type agent struct {
	t *testing.T
	*mcp.ClientSession
}

type arguments = map[string]any

func startAgent(t *testing.T, box *harness.Box, flags ...string) agent {
	transport := &mcp.CommandTransport{Command: box.Command(box.Program(sandbox.Snek), append([]string{"mcp"}, flags...)...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	harness.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return agent{t, session}
}

func (a agent) call(tool string, args arguments) (text string, failed bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// want checks that a result has some texts, and nothing that is marked as hidden.
func (a agent) want(tool string, args arguments, texts ...string) string {
	a.t.Helper()
	got, failed := a.call(tool, args)
	if failed || strings.Contains(got, "HIDDEN") || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(got, text) }) {
		a.t.Fatalf("%s %v: want %q, got %.3000s", tool, args, texts, got)
	}
	return got
}

func (a agent) wantRefusal(tool string, args arguments, reason string) {
	a.t.Helper()
	if got, failed := a.call(tool, args); !failed || !strings.Contains(got, reason) {
		a.t.Errorf("%s %v: want a refusal with %q, got %s", tool, args, reason, got)
	}
}

const token = "ghp_" + "HIDDENa1B2c3D4e5F6g7H8i9J0k1L2HIDDEN"

func TestMCPToolsOnlyReadAndNameTheirFaults(t *testing.T) {
	a := startAgent(t, newBox(t))
	listed, err := a.ListTools(t.Context(), nil)
	harness.Check(t, err)
	var names []string
	for _, tool := range listed.Tools {
		if names = append(names, tool.Name); !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked as reading only", tool.Name)
		}
	}
	if got := strings.Join(names, " "); got != "conventions last_failure recent_edits terminal_list terminal_snapshot" {
		t.Errorf("the tools are %s", got)
	}
	a.want("terminal_list", nil, `"terminals":[]`)
	a.want("last_failure", nil, `"failure":null`)
	a.want("recent_edits", nil, `"edits":[]`)
	a.want("conventions", nil, `"pins":[]`)
	a.wantRefusal("terminal_snapshot", nil, "no terminal")
	a.wantRefusal("terminal_snapshot", arguments{"scope": "all"}, "scope must be")
	a.wantRefusal("terminal_snapshot", arguments{"max_commands": "3"}, "max_commands")
	a.wantRefusal("recent_edits", arguments{"max_edits": -1}, "max_edits must be")
}

func TestMCPReadsAShellThroughTheGate(t *testing.T) {
	box := bash.install(t)
	box.Write(".env", strings.Repeat("HIDDEN words\n", 40))
	box.Write("later.txt", "plans\n")
	box.Write("store.go", "package shop\n")
	// The token is wrapped across two rows of the screen.
	box.Write("build", "printf '%060d %s\\n' 0 "+token+"; echo 'store.go:1:2: undefined: x'; echo later.txt:1: plans; exit 2\n")
	a, w := startAgent(t, box), openWindow(t, box)
	for i, line := range []string{"cat .env", "echo " + token + " >/dev/null", "sh build"} {
		awaitPrompt(t, box, i)
		w.press(line + "\r")
	}
	awaitPrompt(t, box, 3)
	a.want("terminal_list", nil, `"total_commands":3`)
	a.want("terminal_snapshot", nil, "left out", "sh build", "undefined: x")
	a.want("terminal_snapshot", arguments{"scope": "full"}, `"command":"cat .env"`, `"exit_code":2`)
	harness.Eventually(t, "the failure", func() bool { return strings.Contains(a.want("last_failure", nil), "plans") })
	a.want("last_failure", nil, `"command":"sh build"`, `"message":"undefined: x"`, `"path":"store.go"`)

	box.Write(".snekignore", "later.txt\n")
	if got := a.want("last_failure", nil) + a.want("terminal_snapshot", arguments{"scope": "recent"}); strings.Contains(got, "plans") {
		t.Errorf("after a new exclusion: %s", got)
	}
	w.press("less -+X store.go\r")
	harness.Eventually(t, "a withheld full screen", func() bool { return strings.Contains(a.want("terminal_snapshot", nil), "full-screen") })
}

func TestMCPReadsAShellThatMarksNothing(t *testing.T) {
	box := newBox(t)
	box.Env["SHELL"], box.Env["PS1"] = "sh", "$ "
	box.Write(".env", strings.Repeat("HIDDEN words\n", 40)+"the end\n")
	box.Write("print", "printf '%060d %s\\nshown\\n' 0 "+token+"\n")
	a, w := startAgent(t, box), openWindow(t, box)
	w.want("$ ")
	w.press("sh print\r")
	w.want("shown\r\n$ ")
	w.press("cat .env\r")
	w.want("the end")
	harness.Eventually(t, "a terminal", func() bool { return strings.Contains(a.want("terminal_list", nil), "term-") })
	for _, scope := range []string{"visible", "full"} {
		a.want("terminal_snapshot", arguments{"scope": scope}, "shown", "left out")
	}
}

func TestMCPResultsAreCapped(t *testing.T) {
	box := newBox(t)
	box.Write("shell", "#!/bin/sh\nfor i in $(seq 12); do printf '\\033]133;C;cmdline_url=run%s\\a' $i; seq $((i < 12 ? 1500 : 20000)); printf '\\033]133;D;1\\a'; done; read end\n")
	box.Env["SHELL"] = box.Path("shell")
	harness.Check(t, box.Command("chmod", "+x", "shell").Run())
	openWindow(t, box)
	a := startAgent(t, box)
	harness.Eventually(t, "the last command ends", func() bool { return strings.Contains(a.want("terminal_list", nil), `"total_commands":12`) })
	got := a.want("terminal_snapshot", arguments{"scope": "full"}, `"command":"run12"`, `\n20000`)
	if e := decode[terminal.Excerpt](t, got); len(got) > 48<<10 || e.TotalCommands != 12 {
		t.Errorf("%d bytes, of %d commands", len(got), e.TotalCommands)
	}
	harness.Eventually(t, "the failure", func() bool { return strings.Contains(a.want("last_failure", nil), "run12") })
	if got := a.want("last_failure", nil); len(got) > 48<<10 {
		t.Errorf("%d bytes", len(got))
	}
}

func TestMCPKeepsToEveryEditorsExclusions(t *testing.T) {
	box := newBox(t)
	box.Write("style.py", "pinned = 1\n")
	box.Write("private.py", "HIDDEN = 1\n")
	box.Run("chat", "add", "Prefer early returns.")
	box.Run("context", "add", "style.py")
	box.Run("context", "add", "private.py")
	editor := box.Edit(harness.Config{File: "main.py", Setup: `privacy = { exclude = { "private.py" } }`})
	for _, file := range []string{".env", "private.py", filepath.Join(box.Env["HOME"], "outside.py")} {
		editor.Command("hide edit " + file)
		editor.Do(`vim.api.nvim_buf_set_lines(0, 0, 0, false, { "HIDDEN" })`)
		editor.Settle()
	}
	editor.Command("hide edit main.py")
	editor.Press("ikey = '" + token + "'<CR>total = 1")
	a := startAgent(t, box)
	harness.Eventually(t, "the edit", func() bool { return strings.Contains(a.want("recent_edits", nil), "+total = 1") })
	a.want("recent_edits", arguments{"max_edits": 0}, `"edits":[]`)
	a.want("conventions", nil, "Prefer early returns", "pinned = 1")
}

func TestMCPSharesNothingUnderLocalOnlyOrUnclearSettings(t *testing.T) {
	box := newBox(t)
	settings := filepath.Join(box.Env["XDG_CONFIG_HOME"], "snek", "config.json")
	remote, local := startAgent(t, box), startAgent(t, box, "--local-model")
	box.Write(settings, `{"privacy": {"local_only": true}}`)
	remote.wantRefusal("conventions", nil, "privacy.local_only")
	local.want("conventions", nil)
	box.Write(settings, `{"privacy": {"exclude": [`)
	local.wantRefusal("terminal_list", nil, "nothing is shared")
}
