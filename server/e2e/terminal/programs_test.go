package terminal_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

func inCheckout(t *testing.T, name string) string {
	checkout, err := sandbox.Checkout()
	harness.Check(t, err)
	return filepath.Join(checkout, name)
}

// pythonBox has the Python package installed from a copy of its folder, and snek on PATH.
func pythonBox(t *testing.T) (box *harness.Box, run func(program string, args ...string) string) {
	tools := inCheckout(t, ".tools/python/bin")
	box = newBox(t, filepath.Join(tools, "python"))
	box.Env["PATH"] = filepath.Dir(box.Program(sandbox.Snek)) + ":" + box.Env["PATH"]
	box.Env["PYTHONPATH"] = filepath.Join(box.Root, "site")
	run = func(program string, args ...string) string {
		t.Helper()
		var stderr strings.Builder
		cmd := box.Command(filepath.Join(tools, program), args...)
		cmd.Stderr = &stderr
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %s: %v\n%s%s", program, args, err, output, &stderr)
		}
		return string(output)
	}
	source := filepath.Join(box.Root, "python")
	harness.Check(t, os.CopyFS(source, os.DirFS(inCheckout(t, "shim/python"))))
	run("python", "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", box.Env["PYTHONPATH"], source)
	return box, run
}

// serveWebSocket returns the URL that `snek term serve` prints.
func serveWebSocket(t *testing.T, box *harness.Box) string {
	server := box.Command(box.Program(sandbox.Snek), "term", "serve")
	stdout, err := server.StdoutPipe()
	harness.Check(t, err)
	harness.Check(t, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	harness.Check(t, err)
	return strings.TrimSpace(url)
}

func TestThePythonPackage(t *testing.T) {
	box, run := pythonBox(t)
	run("python", "-m", "pytest", "-q", filepath.Join(box.Root, "python", "tests"))
}

// timeless returns a decoded snapshot without its times, and without the nulls that Lua cannot hold.
func timeless(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if value[key] = timeless(field); field == nil || key == "timestamp" || strings.HasSuffix(key, "_time") || key == "duration_ms" {
				delete(value, key)
			}
		}
	case []any:
		for i := range value {
			value[i] = timeless(value[i])
		}
	}
	return value
}

func TestEveryReaderGetsTheSameSnapshot(t *testing.T) {
	box, run := pythonBox(t)
	recording := "\033]2;a <title>\a\033]7;file://user@localhost/start\a"
	for i := range 4 {
		recording += fmt.Sprintf("\033]7;file://user@localhost/folder%d\a\033]133;A\a$ \033]133;B\amake %[1]d\r\n\033]133;C\a", i)
		recording += seq(10*i, "\r\n") + "\033[31m 本 \"&\\\xff\033[m" + strings.Repeat("wide ", 20) + fmt.Sprintf("\r\n\033]133;D;%d\a", i)
	}
	box.Write("recording", recording+"\033]133;A\aready> \033]133;B\a")
	// A terminal that is recorded live knows its first folder, which the bytes do not tell. An overlong report clears it.
	box.Write("shell", "#!/bin/sh\nstty -opost; printf '\\033]7;file:///%02000d\\a' 0; cat recording\n")
	harness.Check(t, os.Chmod(box.Path("shell"), 0o755))
	box.Env["SHELL"] = box.Path("shell")
	editor := box.Edit(harness.Config{})
	box.Run("term", "run", "--name", "played")
	awaitPrompt(t, box, 4)

	run("protoc", "-I", inCheckout(t, "server/internal/terminal/serve/terminalpb"), "--python_out", box.Env["PYTHONPATH"], "terminal.proto")
	url := serveWebSocket(t, box)
	got := decode[struct {
		Read   map[string]map[string]any
		Pushed [2]record.Snapshot
	}](t, run("python", inCheckout(t, "server/e2e/terminal/testdata/readers.py"), url, "played", "recording"))
	for scope, commands := range map[string]int{"visible": 0, "recent": 2, "full": 4} {
		want := timeless(decode[any](t, box.Run("term", "snapshot", "--from", "recording", "--scope", scope, "--max-commands", "2")))
		if n := len(want.(map[string]any)["commands"].([]any)); n != commands || len(got.Read) != 4 {
			t.Fatalf("%s: %d commands, and %d readers", scope, n, len(got.Read))
		}
		read := map[string]any{
			"the command line": decode[any](t, box.Run("term", "snapshot", "played", "--scope", scope, "--max-commands", "2")),
			"Lua": decode[any](t, editor.Eval(fmt.Sprintf(
				`vim.json.encode((require("snek").terminal_snapshot({ terminal = "played", scope = %q, max_commands = 2 })))`, scope))),
		}
		for reader, scopes := range got.Read {
			read[reader] = scopes[scope]
		}
		for reader, snapshot := range read {
			if !reflect.DeepEqual(timeless(snapshot), want) {
				t.Errorf("%s, %s:\n got %v\nwant %v", reader, scope, snapshot, want)
			}
		}
	}
	for _, pushed := range got.Pushed {
		wantCommand(t, pushed.Commands[0], "echo pushed", 0, "pushed")
	}
	if _, token, _ := strings.Cut(url, "token="); strings.Contains(box.Log(), token) {
		t.Error("the token is in the log")
	}
}

func TestASubscriptionOutlivesItsDaemon(t *testing.T) {
	box := newBox(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, serveWebSocket(t, box), nil)
	harness.Check(t, err)
	defer func() { _ = conn.CloseNow() }()
	harness.Check(t, conn.Write(ctx, websocket.MessageText, []byte(`{"type":"subscribe","events":["snapshot"]}`)))
	harness.Check(t, conn.Write(ctx, websocket.MessageText, []byte(`{"type":"snapshot_request"}`)))
	frames := make(chan map[string]string, 100)
	go func() {
		defer close(frames)
		for _, payload, err := conn.Read(ctx); err == nil; _, payload, err = conn.Read(ctx) {
			var frame map[string]string
			_ = json.Unmarshal(payload, &frame)
			frames <- frame
		}
	}()
	if frame := <-frames; frame["type"] != "error" || !strings.Contains(frame["message"], "no terminal") {
		t.Fatalf("with no terminal: %v", frame)
	}
	daemon := box.Status().PID
	box.Run("stop")
	box.WantGone(daemon)
	harness.Eventually(t, "a push from the next daemon", func() bool {
		box.Run("term", "run", "echo", "again")
		return len(frames) > 0
	})
	wantCommand(t, decode[record.Snapshot](t, (<-frames)["snapshot_json"]).Commands[0], "echo again", 0, "again")
}
