// Package terminal_test uses snek's terminals as a person does: real shells and programs on a
// pseudo-terminal, in tmux and in Neovim.
package terminal_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

func TestMain(m *testing.M) { harness.Main(m) }

// newBox starts a parallel test that needs some programs. Only CI insists on them.
func newBox(t *testing.T, programs ...string) *harness.Box {
	t.Helper()
	t.Parallel()
	needPrograms(t, programs...)
	box := harness.New(t)
	box.Env["TERM"] = "xterm-256color"
	return box
}

func needPrograms(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("%s is missing; `make test` installs it", program)
		}
	}
}

// A window stands in for the user's terminal.
type window struct {
	t      *testing.T
	cmd    *exec.Cmd
	master *os.File
	exited chan struct{}

	mu    sync.Mutex
	shown []byte
}

// openWindow runs `snek term run` with arguments, at 80 by 24.
func openWindow(t *testing.T, box *harness.Box, args ...string) *window {
	return startWindow(t, box.Command(box.Program(sandbox.Snek), append([]string{"term", "run"}, args...)...))
}

func startWindow(t *testing.T, cmd *exec.Cmd) *window {
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	harness.Check(t, err)
	w := &window{t: t, cmd: cmd, master: master, exited: make(chan struct{})}
	go w.display()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-w.exited
		master.Close()
		if text := w.text(); t.Failed() {
			t.Logf("the window got %q", text[max(len(text)-3000, 0):])
		}
	})
	return w
}

func (w *window) display() {
	defer close(w.exited)
	for buffer := make([]byte, 64<<10); ; {
		n, err := w.master.Read(buffer)
		if err != nil {
			_ = w.cmd.Wait()
			return
		}
		w.mu.Lock()
		w.shown = append(w.shown, buffer[:n]...)
		// fish waits for a terminal to say what it is.
		const query = "\x1b[0c"
		asked := bytes.Count(w.shown[max(len(w.shown)-n-len(query)+1, 0):], []byte(query))
		w.mu.Unlock()
		_, _ = w.master.WriteString(strings.Repeat("\x1b[?62c", asked))
	}
}

func (w *window) text() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.shown)
}

func (w *window) press(keys string) {
	_, err := w.master.WriteString(keys)
	harness.Check(w.t, err)
}

func (w *window) want(text string) {
	w.t.Helper()
	harness.Eventually(w.t, fmt.Sprintf("the window shows %q", text), func() bool { return strings.Contains(w.text(), text) })
}

func (w *window) wantExit(status int) {
	w.t.Helper()
	harness.Eventually(w.t, "the program exits", func() bool {
		select {
		case <-w.exited:
			return true
		default:
			return false
		}
	})
	if got := w.cmd.ProcessState.ExitCode(); got != status {
		w.t.Errorf("the exit status is %d, want %d", got, status)
	}
}

// await returns the latest terminal's full snapshot once it satisfies a condition.
func await(t *testing.T, box *harness.Box, what string, holds func(record.Snapshot) bool) (s record.Snapshot) {
	t.Helper()
	var last harness.Outcome
	done := false
	defer func() {
		if !done {
			t.Logf("the last snapshot: %+v", last)
		}
	}()
	harness.Eventually(t, what, func() bool {
		time.Sleep(40 * time.Millisecond) // Each look starts a process.
		last, s = box.Try("term", "snapshot", "--scope", "full"), record.Snapshot{}
		return json.Unmarshal([]byte(last.Stdout), &s) == nil && holds(s)
	})
	done = true
	return s
}

// awaitCommand waits until the latest terminal's first command has ended, and returns it.
func awaitCommand(t *testing.T, box *harness.Box) record.Command {
	t.Helper()
	return await(t, box, "the command ends", func(s record.Snapshot) bool { return len(s.Commands) > 0 }).Commands[0]
}

// awaitPrompt waits until the latest terminal prompts after n commands.
func awaitPrompt(t *testing.T, box *harness.Box, n int) record.Snapshot {
	t.Helper()
	return await(t, box, fmt.Sprint("the prompt after command ", n), func(s record.Snapshot) bool {
		return s.TotalCommands >= n && len(s.Zones) > 0 && strings.Contains(s.Zones[len(s.Zones)-1].Text, "ready>")
	})
}

func wantCommand(t *testing.T, got record.Command, line string, exitCode int, output string) {
	t.Helper()
	if record.Text(got.Command) != line || got.ExitCode == nil || *got.ExitCode != exitCode || record.Text(got.Output) != output {
		encoded, _ := json.Marshal(got)
		t.Errorf("got %s, want %q with status %d and output %q", encoded, line, exitCode, output)
	}
}
