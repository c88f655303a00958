package harness

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/sandbox"
)

// What the daemon logs as it starts and as it stops.
const (
	StartedMessage = "daemon started"
	StoppedMessage = "daemon stopped"
)

// Box is a test's sandbox. It fails the test if a program reports a data race or logs a panic.
type Box struct {
	*sandbox.Sandbox
	t testing.TB
}

// New makes a sandbox that ends with the test.
func New(t testing.TB) *Box {
	t.Helper()
	inner, err := sandbox.New(binaries)
	Check(t, err)
	b := &Box{inner, t}
	b.Env["GORACE"] = "atexit_sleep_ms=0 log_path=" + filepath.Join(b.Root, "race")
	b.Env["SNEK_LOG_LEVEL"] = "debug"
	b.Env["SNEK_LIBRARIES"] = "false" // What is suggested must not depend on what this machine has installed.
	t.Cleanup(b.finish)
	return b
}

func (b *Box) finish() {
	if err := errors.Join(b.KillAll(), b.KillStarted()); err != nil {
		b.t.Error(err)
	}
	reports, _ := filepath.Glob(filepath.Join(b.Root, "race.*"))
	for _, report := range reports {
		b.t.Errorf("data race:\n%s", b.Read(report))
	}
	log := b.Log()
	if strings.Contains(log, "panic") {
		b.t.Error("the daemon panicked")
	}
	if b.t.Failed() {
		b.t.Logf("end of the daemon's log:\n%s", log[max(0, len(log)-4000):])
	}
	Check(b.t, b.Close())
}

// Write makes a file, by a name that is absolute or relative to the workspace.
func (b *Box) Write(name, content string) {
	b.t.Helper()
	Check(b.t, b.WriteFile(name, content))
}

// Read returns a file's content.
func (b *Box) Read(name string) string {
	b.t.Helper()
	content, err := os.ReadFile(b.Path(name))
	Check(b.t, err)
	return string(content)
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Try runs the snek command, which may fail.
func (b *Box) Try(args ...string) Outcome {
	b.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := b.Command(b.Program(sandbox.Snek), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		Check(b.t, err)
	}
	return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs the snek command, which must succeed, and returns its stdout.
func (b *Box) Run(args ...string) string {
	b.t.Helper()
	outcome := b.Try(args...)
	if outcome.Code != 0 {
		b.t.Fatalf("snek %s: %+v", strings.Join(args, " "), outcome)
	}
	return outcome.Stdout
}

// Status returns what `snek status` says of the workspace's daemon.
func (b *Box) Status() sandbox.Status {
	b.t.Helper()
	status, err := b.Sandbox.Status()
	Check(b.t, err)
	return status
}

// Daemon waits until the sandbox has exactly one daemon, and returns its process id.
func (b *Box) Daemon() int {
	b.t.Helper()
	var pids []int
	Becomes(b.t, "daemons", 1, func() int {
		pids = b.Processes(sandbox.Snek)
		return len(pids)
	})
	return pids[0]
}

// Signal signals the sandbox's one daemon, and returns its process id.
func (b *Box) Signal(signal syscall.Signal) int {
	b.t.Helper()
	pid := b.Daemon()
	Check(b.t, syscall.Kill(pid, signal))
	return pid
}

// SignalShim signals the sandbox's one shim.
func (b *Box) SignalShim(signal syscall.Signal) {
	b.t.Helper()
	b.WantProcesses(sandbox.Shim, 1)
	Check(b.t, syscall.Kill(b.Processes(sandbox.Shim)[0], signal))
}

// WantGone waits until a daemon has exited.
func (b *Box) WantGone(pid int) {
	b.t.Helper()
	Eventually(b.t, "the daemon exits", func() bool { return !slices.Contains(b.Processes(sandbox.Snek), pid) })
}

// WantProcesses waits until that many copies of sandbox.Snek or sandbox.Shim are running.
func (b *Box) WantProcesses(name string, count int) {
	b.t.Helper()
	Becomes(b.t, "running copies of "+name, count, func() int { return len(b.Processes(name)) })
}
