package terminal

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"snek/server/internal/terminal/record"
	"snek/server/internal/terminal/screen"
)

// A Failure is the workspace's latest failed command. It is immutable.
type Failure struct {
	// ID rises with each failure, from 1.
	ID           int
	Command, Cwd string
	ExitCode     int
	// Output is bounded. It and Command are masked, and hold nothing that is known to come from an excluded file.
	Output string
	// Targets are the places that the output names, the likeliest cause first.
	Targets []Target
}

// A Target is a place in a file of the workspace that is not excluded.
type Target struct {
	// Path is absolute and free of links.
	Path string
	// Line and Column count from 1, as tools print them. Column is 0 when none was given.
	Line, Column int
	// Message is what the output says is wrong there, or empty.
	Message string
}

// maxUnjudged is how many commands may wait for a slow disk before the oldest is dropped.
const maxUnjudged = 64

// A run is a command with a known exit status, on this machine.
type run struct {
	command, cwd, output string
	exitCode             int
	// id is set once the command is the latest failure.
	id int
}

// failures follows commands as they end. One goroutine does the work, which reads the disk.
type failures struct {
	options Options
	current atomic.Pointer[Failure]
	// latest is the command that current is made from.
	latest atomic.Pointer[run]
	wake   chan struct{}

	// mu guards the fields below, and orders the stores to current.
	mu       sync.Mutex
	unjudged []run
	// stale is set when the exclusions have changed since the worker last looked.
	stale bool
}

func newFailures(ctx context.Context, options Options) *failures {
	f := &failures{options: options, wake: make(chan struct{}, 1)}
	go f.work(ctx)
	return f
}

func (f *failures) note(ending Ending) {
	c := ending.Command
	command, cwd := screen.Clip(strings.TrimSpace(record.Text(c.Command))), record.Text(c.Cwd)
	if c.ExitCode == nil || !filepath.IsAbs(cwd) || record.IsRemote(ending.Hostname) || saysNothing(command, *c.ExitCode) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unjudged = append(f.unjudged[max(len(f.unjudged)-maxUnjudged, 0):], run{command: command, cwd: cwd, output: screen.Clip(record.Text(c.Output)), exitCode: *c.ExitCode})
	f.wakeWorker()
}

// saysNothing is true of a command that the user stopped, and of leaving the shell, which repeats the last status.
func saysNothing(command string, exitCode int) bool {
	stops := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGTSTP}
	program, _, _ := strings.Cut(command, " ")
	return slices.Contains(stops, syscall.Signal(exitCode-128)) || program == "exit" || program == "logout"
}

func (f *failures) recheck() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stale = true
	if failure := f.current.Load(); failure != nil {
		blank := *failure
		blank.Output = ""
		f.current.Store(&blank)
	}
	f.wakeWorker()
}

func (f *failures) wakeWorker() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *failures) work(ctx context.Context) {
	var failed *run
	for id := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-f.wake:
		}
		f.mu.Lock()
		runs, stale, before := f.unjudged, f.stale, failed
		f.unjudged, f.stale = nil, false
		f.mu.Unlock()
		for _, next := range runs {
			switch _, inside := within(f.options.Root, next.cwd); {
			case inside && next.exitCode != 0:
				id++
				failed, next.id = &next, id
			case failed != nil && next.exitCode == 0 && next.repeats(*failed):
				failed = nil
			}
		}
		if f.latest.Store(failed); failed == before && !stale || failed == nil && f.current.Load() == nil {
			continue
		}
		var failure *Failure
		if failed != nil {
			failure = new(failed.examine(ctx, f.options.Root, f.options.Excluded))
		}
		f.mu.Lock()
		if !f.stale {
			f.current.Store(failure)
		}
		f.mu.Unlock()
		f.options.Changed()
	}
}

func (r run) repeats(other run) bool {
	return realPath(r.cwd) == realPath(other.cwd) && slices.Equal(strings.Fields(r.command), strings.Fields(other.command))
}

// realPath resolves links, or returns "" if the file is missing.
func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

// within resolves a path, and reports whether it exists in root.
func within(root, path string) (resolved string, inside bool) {
	resolved = realPath(path)
	below, err := filepath.Rel(root, resolved)
	return resolved, err == nil && filepath.IsLocal(below)
}
