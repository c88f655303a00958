package terminal_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

// Each script runs once with $RUN empty and once with it naming snek, in a terminal and in none.
func TestRedirectedCommandsActAsBareOnes(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"bytes":                 `$RUN cat random >copy; cmp random copy; echo $?`,
		"separate streams":      `$RUN sh -c 'echo out; echo err >&2; exit 3' >o 2>e; echo $?; cat o; echo -; cat e`,
		"joined streams":        `$RUN sh -c 'for i in 1 2 3; do echo out $i; echo err $i >&2; done' 2>&1 | cat`,
		"errors alone":          `$RUN sh -c 'echo err >&2' 2>e; cat e`,
		"which are terminals":   `$RUN sh -c 'for i in 0 1 2; do test -t $i; echo $?; echo $i >&2; done' | cat >o; cat o`,
		"a pager":               `git add random; $RUN git -c core.pager='sleep 99' diff --cached </dev/null | wc -l`,
		"a reader that leaves":  `{ $RUN yes; echo $? >status; } | head -1; cat status`,
		"a script on input":     `echo 'echo $((6 * 7))' | $RUN sh | cat`,
		"input is not consumed": `printf 'a\nb\n' | { $RUN true >/dev/null; cat; }`,
		"nohup":                 `nohup $RUN sh -c 'kill -HUP $$ ${RUN:+$PPID}; echo alive' >o 2>&1 </dev/null; echo $?; cat o`,
		"a background job":      `mkfifo go; { $RUN sh -c 'echo first; { read _ <go; echo last; } &'; echo >go; } | cat; rm go`,
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			random := make([]byte, 300_000)
			_, _ = rand.NewChaCha8([32]byte{}).Read(random)
			box.Write("random", string(random))
			run := func() (piped, shown string) {
				output, err := box.Command("sh", "-c", script).CombinedOutput()
				harness.Check(t, err)
				w := startWindow(t, box.Command("sh", "-c", script))
				w.wantExit(0)
				return string(output), w.text()
			}
			barePiped, bareShown := run()
			box.Env["RUN"] = box.Program(sandbox.Snek) + " term run --"
			if piped, shown := run(); piped != barePiped || shown != bareShown {
				t.Errorf("got %q and %q, want %q and %q", piped, shown, barePiped, bareShown)
			}
		})
	}
}

func TestRedirectedOutputIsRecorded(t *testing.T) {
	box := newBox(t)
	const script = `echo one; echo two >&2; echo three; exit 2`
	output, _ := box.Command(box.Program(sandbox.Snek), "term", "run", "sh", "-c", script).CombinedOutput()
	if string(output) != "one\ntwo\nthree\n" {
		t.Errorf("%q", output)
	}
	wantCommand(t, awaitCommand(t, box), "sh -c '"+script+"'", 2, "one\ntwo\nthree")
}

func TestAWriteErrorIsReported(t *testing.T) {
	box := newBox(t)
	readOnly, err := os.Open(os.DevNull)
	harness.Check(t, err)
	defer readOnly.Close()
	for _, program := range []string{"echo", "yes"} {
		var stderr strings.Builder
		cmd := box.Command(box.Program(sandbox.Snek), "term", "run", program)
		cmd.Stdout, cmd.Stderr = readOnly, &stderr
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), syscall.EBADF.Error()) {
			t.Errorf("%s: %v, %q", program, cmd.ProcessState, &stderr)
		}
	}
}

func TestARedirectedCommandGetsEachSignalOnce(t *testing.T) {
	box := newBox(t)
	const counter = `trap 'echo interrupted' INT; trap 'echo ended; exit 9' TERM; echo ready; while :; do sleep 0.05; done`
	w := startWindow(t, box.Command("sh", "-c", `exec "$0" term run sh -c "$1" >log`, box.Program(sandbox.Snek), counter))
	shows := func(text string) {
		await(t, box, text, func(s record.Snapshot) bool { return strings.Contains(s.VisibleText, text) })
	}
	shows("ready")
	w.press("\x03")
	shows("interrupted")
	harness.Check(t, w.cmd.Process.Signal(syscall.SIGTERM))
	if w.wantExit(9); box.Read("log") != "ready\ninterrupted\nended\n" {
		t.Errorf("%q", box.Read("log"))
	}
}

func TestAnInterruptEndsAShellsLoop(t *testing.T) {
	box := newBox(t, "bash")
	w := startWindow(t, box.Command("bash", "-c", `while :; do "$0" term run sh -c 'echo ready >&2; exec sleep 99' >log; done`, box.Program(sandbox.Snek)))
	w.want("ready")
	w.press("\x03")
	w.wantExit(-1)
}
