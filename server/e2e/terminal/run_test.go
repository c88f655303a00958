package terminal_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	harness.Check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestOneCommandStaysReadableAfterItsExit(t *testing.T) {
	box := newBox(t)
	box.Connect()
	const script = `test -t 0 && test -t 1 && printf '\033[31mred\033]133;D;0\007\377\n'; exit 5`
	w := openWindow(t, box, "--", "sh", "-c", script)
	if w.wantExit(5); w.text() != "\x1b[31mred\x1b]133;D;0\a\xff\r\n" {
		t.Errorf("%q", w.text())
	}
	wantCommand(t, awaitCommand(t, box), "sh -c '"+strings.ReplaceAll(script, "'", `'\''`)+"'", 5, "red\uFFFD")
	if got := box.Try("term", "run", "no-such-program"); got.Code != 127 || !strings.Contains(got.Stderr, "no-such-program") {
		t.Errorf("%+v", got)
	}
}

func TestPipedInputArrivesWhole(t *testing.T) {
	box := bash.install(t)
	for input, c := range map[string]struct {
		args []string
		want string
	}{
		strings.Repeat("x\x03", 50_000): {[]string{"wc", "-c"}, "100000"},
		"echo $((6 * 7))\n":             {nil, "42\r\n"},
	} {
		cmd := box.Command(box.Program(sandbox.Snek), append([]string{"term", "run"}, c.args...)...)
		cmd.Stdin = strings.NewReader(input)
		if output, err := cmd.Output(); err != nil || !strings.Contains(string(output), c.want) {
			t.Errorf("%q: %v", output, err)
		}
	}
}

func TestResizeKeysAndSignalsPassThrough(t *testing.T) {
	box := newBox(t)
	w := openWindow(t, box, "sh", "-c", `trap 'stty size' WINCH; trap 'echo interrupted' INT; stty size; while :; do sleep 0.05; done`)
	w.want("24 80")
	harness.Check(t, pty.Setsize(w.master, &pty.Winsize{Cols: 100, Rows: 30}))
	w.want("30 100")
	await(t, box, "the new size", func(s record.Snapshot) bool { return s.Cols == 100 && s.Rows == 30 })
	w.press("\x03")
	w.want("interrupted")
	harness.Check(t, w.cmd.Process.Signal(syscall.SIGTERM))
	w.wantExit(128 + int(syscall.SIGTERM))
}

func TestTheTerminalIsLeftAsItWasFound(t *testing.T) {
	box := newBox(t)
	// The background job keeps the inner terminal open.
	script := `stty erase ^A; a=$(stty -g); "$0" term run sh -c 'trap "" HUP; stty -g >inner; cat <&1 >/dev/null &'; test "$a$a" = "$(stty -g)$(cat inner)"`
	startWindow(t, box.Command("sh", "-c", script, box.Program(sandbox.Snek))).wantExit(0)
}

func TestAStoppedDaemonStallsNothing(t *testing.T) {
	box := newBox(t)
	box.Connect()
	daemon := box.Signal(syscall.SIGSTOP)
	if got := box.Try("term", "run", "seq", "300000"); got.Code != 0 || !strings.HasSuffix(got.Stdout, "\n300000\n") {
		t.Errorf("status %d after %d bytes", got.Code, len(got.Stdout))
	}
	harness.Check(t, syscall.Kill(daemon, syscall.SIGCONT))
}

func TestATerminalOutlivesItsDaemon(t *testing.T) {
	box := bash.install(t)
	w := openWindow(t, box)
	awaitPrompt(t, box, 0)
	w.press("echo before\r")
	awaitPrompt(t, box, 1)
	daemon := box.Status().PID
	harness.Check(t, syscall.Kill(daemon, syscall.SIGKILL))
	box.WantGone(daemon)
	box.Connect()
	wantCommand(t, awaitCommand(t, box), "echo before", 0, "before")
}

func TestAfterStopACommandStartsADaemon(t *testing.T) {
	box := bash.install(t)
	w := openWindow(t, box)
	awaitPrompt(t, box, 0)
	daemon := box.Status().PID
	box.Run("stop")
	box.WantGone(daemon)
	w.press("echo after\r")
	wantCommand(t, awaitCommand(t, box), "echo after", 0, "after")
}

func TestALiveTerminalKeepsTheDaemon(t *testing.T) {
	box := bash.install(t)
	box.Env["SNEK_IDLE_TIMEOUT_MS"] = "100"
	editor := box.Connect()
	w := openWindow(t, box)
	awaitPrompt(t, box, 0)
	harness.Check(t, editor.Close())
	box.OutlastIdleTimeout()
	if strings.Contains(box.Log(), harness.StoppedMessage) {
		t.Error("the daemon stopped")
	}
	w.press("exit\r")
	box.WantProcesses(sandbox.Snek, 0)
}

func TestOnlyTheLatestExitedTerminalsAreKept(t *testing.T) {
	box := newBox(t)
	box.Connect()
	for i := range 10 {
		box.Run("term", "run", "--name", fmt.Sprint("job", i), "echo", fmt.Sprint(i))
	}
	harness.Becomes(t, "exited terminals", 8, func() int { return strings.Count(box.Run("term", "list"), "exited") })
	if s := decode[record.Snapshot](t, box.Run("term", "snapshot", "job4")); s.VisibleText != "4" {
		t.Errorf("job4 shows %q", s.VisibleText)
	}
}
