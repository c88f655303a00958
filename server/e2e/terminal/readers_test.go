package terminal_test

import (
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

func TestWatchPrintsOneSnapshotForEachCommand(t *testing.T) {
	box := bash.install(t)
	w := openWindow(t, box)
	watcher := startWindow(t, box.Command(box.Program(sandbox.Snek), "term", "watch", "--max-commands", "1"))
	for n := 0; !strings.Contains(watcher.text(), "\n"); n++ {
		awaitPrompt(t, box, n)
		w.press("true\r")
	}
	w.press("echo a\recho b\recho c\r")
	watcher.want(`"output":"c"}]`)
	var lines []string
	for line := range strings.Lines(watcher.text()) {
		if strings.HasSuffix(line, "\n") {
			lines = append(lines, *decode[record.Snapshot](t, line).Commands[0].Command)
		}
	}
	if got := strings.Join(lines, ","); !strings.Contains(got, "true,echo a,echo b") {
		t.Errorf("the commands are %s", got)
	}
}

func TestARemoteFolderIsMarked(t *testing.T) {
	box := newBox(t)
	box.Connect()
	box.Run("term", "run", "printf", `\033]7;file://other.invalid/tmp\007`)
	awaitCommand(t, box)
	if list := decode[[]terminal.Info](t, box.Run("term", "list", "--json")); !list[0].Remote || *list[0].Hostname != "other.invalid" || *list[0].Cwd != "/tmp" {
		t.Errorf("%+v", list)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	box := newBox(t)
	refused := func(args, cause string) {
		t.Helper()
		if got := box.Try(strings.Fields("term " + args)...); got.Code == 0 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("%s: %+v", args, got)
		}
	}
	refused("snapshot", "no terminal")
	refused("snapshot --scope all", "scope must be")
	refused("snapshot --max-commands -1", "max_commands must be")
	refused("snapshot --from - --cols 0", "--cols must be")
	refused("snapshot --from missing", "missing")
	refused("init csh", "shell must be")
	client := box.Connect()
	refused("snapshot nameless", `no terminal "nameless"`)
	if err := client.Call(terminal.SnapshotMethod, lspclient.Object{"scope": "all"}, nil); err == nil || !strings.Contains(err.Error(), "scope must be") {
		t.Errorf("on the socket: %v", err)
	}
}

func TestTheManualsPythonReadsASnapshot(t *testing.T) {
	box := newBox(t, "python3")
	box.Connect()
	box.Try("term", "run", "sh", "-c", "exit 4")
	awaitCommand(t, box)
	checkout, err := sandbox.Checkout()
	harness.Check(t, err)
	_, code, _ := strings.Cut(box.Read(filepath.Join(checkout, "docs", "terminal-readers.md")), "```python\n")
	code, _, _ = strings.Cut(code, "```")
	box.Env["PATH"] = filepath.Dir(box.Program(sandbox.Snek)) + ":" + box.Env["PATH"]
	if output, err := box.Command("python3", "-c", code).CombinedOutput(); err != nil || string(output) != "4 sh -c 'exit 4'\n" {
		t.Errorf("%q: %v", output, err)
	}
}
