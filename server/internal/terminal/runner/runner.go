// Package runner runs a program, and shows a watcher all that it prints.
package runner

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A Watcher sees all that the program shows. Its methods are called concurrently, and must be quick.
type Watcher interface {
	io.Writer
	Resize(cols, rows int)
}

// A Result says how a program ended.
type Result struct {
	// Status is its exit status, or 128 plus the signal that ended it.
	Status int
	// Interrupted is set when the program died of a SIGINT that was meant for this process too.
	Interrupted bool
	// WriteError is why some of its output was lost. Then Status is not 0.
	WriteError error
}

var relayed = []os.Signal{
	syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGPIPE,
	syscall.SIGINT, syscall.SIGQUIT, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
}

// ignoredAtStart holds what nohup, or a script's background job, leaves ignored. It is read before any handler is set.
var ignoredAtStart = slices.DeleteFunc([]os.Signal{syscall.SIGHUP, syscall.SIGINT}, func(sig os.Signal) bool { return !signal.Ignored(sig) })

// Size returns the size of the user's terminal, or 80 by 24 if there is none.
func Size() (cols, rows int) {
	size := windowSize()
	return int(size.Col), int(size.Row)
}

func windowSize() *unix.Winsize {
	for _, fd := range []int{unix.Stdin, unix.Stdout, unix.Stderr} {
		if size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ); err == nil && size.Col > 0 && size.Row > 0 {
			return size
		}
	}
	return &unix.Winsize{Col: 80, Row: 24}
}

// Run runs an interactive shell, or a program whose output goes to a terminal, on a pseudo-terminal of its own.
// Any other program runs as it would alone, with its output copied on the way. An error means that it did not start.
func Run(cmd *exec.Cmd, isShell bool, watcher Watcher) (Result, error) {
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, relayed...)
	defer signal.Stop(signals)
	for _, sig := range ignoredAtStart {
		signal.Ignore(sig) // The program inherits this.
	}
	p := &process{cmd: cmd, watcher: watcher, signals: signals}
	defer p.closeOutputs()
	if isShell || term.IsTerminal(unix.Stdout) {
		return p.runInTerminal(isShell)
	}
	return p.runRedirected()
}

// A process is a program and the outputs that are copied from it.
type process struct {
	cmd     *exec.Cmd
	watcher Watcher
	signals <-chan os.Signal
	outputs []*output
	// mayBeInterrupted is set once this process has had SIGINT, or if a key sends it to both processes at once.
	mayBeInterrupted bool
}

func (p *process) closeOutputs() {
	for _, o := range p.outputs {
		_, _ = o.source.Close(), o.sink.Close()
	}
}

func (p *process) resize() {
	size := windowSize()
	p.watcher.Resize(int(size.Col), int(size.Row))
	for _, o := range p.outputs {
		_ = unix.IoctlSetWinsize(o.fd, unix.TIOCSWINSZ, size) // A pipe has no size.
	}
}

// run starts the program, and passes each signal to relay until the program has exited and its output is copied.
func (p *process) run(relay func(syscall.Signal)) (result Result, err error) {
	exited, announceExit, err := os.Pipe()
	if err != nil {
		return result, err
	}
	defer exited.Close()
	defer announceExit.Close()
	p.resize()
	if err := p.cmd.Start(); err != nil {
		return result, err
	}
	var running sync.WaitGroup
	running.Go(func() {
		_ = p.cmd.Wait() // ProcessState tells how it ended.
		_ = announceExit.Close()
	})
	exitedFD := int(exited.Fd())
	for _, o := range p.outputs {
		running.Go(func() { o.copy(exitedFD, p.watcher) })
	}
	done := make(chan struct{})
	go func() {
		running.Wait()
		close(done)
	}()
	for {
		select {
		case sig := <-p.signals:
			p.mayBeInterrupted = p.mayBeInterrupted || sig == syscall.SIGINT
			if sig == syscall.SIGWINCH || sig == syscall.SIGCONT {
				p.resize()
			}
			// SIGPIPE comes with a write error, which its writer handles.
			if sig != syscall.SIGWINCH && sig != syscall.SIGPIPE {
				relay(sig.(syscall.Signal))
			}
		case <-done:
			return p.result(), nil
		}
	}
}

func (p *process) result() Result {
	result := Result{Status: p.cmd.ProcessState.ExitCode()}
	if status := p.cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Status, result.Interrupted = 128+int(status.Signal()), p.mayBeInterrupted && status.Signal() == syscall.SIGINT
	}
	for _, o := range p.outputs {
		if o.err != nil {
			result.WriteError = o.err
		}
	}
	if result.WriteError != nil && (result.Status == 0 || result.Status == 128+int(syscall.SIGPIPE)) {
		result.Status = 1
	}
	return result
}
