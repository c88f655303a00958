package runner

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// runRedirected leaves the program in this process's group, with the same input and controlling terminal.
func (p *process) runRedirected() (Result, error) {
	stdout, err := p.pipeTo(os.Stdout)
	p.cmd.Stdin, p.cmd.Stdout = os.Stdin, stdout
	switch {
	case err != nil:
	case isSameFile(os.Stdout, os.Stderr):
		p.cmd.Stderr = stdout // One pipe keeps the order of the two.
	case term.IsTerminal(unix.Stderr):
		p.cmd.Stderr, err = p.rawTerminalTo(os.Stderr)
	default:
		p.cmd.Stderr, err = p.pipeTo(os.Stderr)
	}
	if err != nil {
		return Result{}, err
	}
	// The program can die of Ctrl-C, and be waited for, before this process's own signal is delivered.
	p.mayBeInterrupted = isForeground()
	return p.run(func(sig syscall.Signal) {
		// The terminal sends the signal of a key to the whole foreground group, so the program has it already.
		if fromKey := (sig == syscall.SIGINT || sig == syscall.SIGQUIT) && isForeground(); !fromKey {
			_ = p.cmd.Process.Signal(sig)
		}
	})
}

func isSameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func isForeground() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer tty.Close()
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
