package runner

import (
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	// endOfInputPause is how often the end of the input is repeated. A terminal forgets it when its mode changes.
	endOfInputPause = 100 * time.Millisecond
	endOfInput      = "\x04"
)

// runInTerminal gives the program a session and a pseudo-terminal of its own. A shell has all its streams there.
// Any other program gets redirected input or errors as they are, since a terminal would alter them.
func (p *process) runInTerminal(isShell bool) (Result, error) {
	screen, err := p.terminalTo(os.Stdout)
	if err != nil {
		return Result{}, err
	}
	screen.hangUp = func() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGHUP) }
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = screen.sink, screen.sink, screen.sink
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: unix.Stdout}
	if !isShell && !term.IsTerminal(unix.Stderr) {
		if p.cmd.Stderr, err = p.pipeTo(os.Stderr); err != nil {
			return Result{}, err
		}
	}
	if modes, err := unix.IoctlGetTermios(unix.Stdin, getModes); err == nil {
		_ = unix.IoctlSetTermios(int(screen.sink.Fd()), setModes, modes) // The defaults will do.
	}
	if before, err := term.MakeRaw(unix.Stdin); err == nil {
		defer func() { _ = term.Restore(unix.Stdin, before) }()
	}
	if isShell || term.IsTerminal(unix.Stdin) {
		go copyInput(screen.source)
	} else {
		p.cmd.Stdin = os.Stdin
	}
	return p.run(func(sig syscall.Signal) {
		group := p.cmd.Process.Pid
		switch sig {
		case syscall.SIGCONT:
			_, _ = term.MakeRaw(unix.Stdin) // The user's shell has had the terminal meanwhile.
			return
		case syscall.SIGINT, syscall.SIGQUIT:
			if foreground, err := unix.IoctlGetInt(screen.fd, unix.TIOCGPGRP); err == nil && foreground > 0 {
				group = foreground
			}
		case syscall.SIGTERM:
			if isShell {
				sig = syscall.SIGHUP // A shell that prompts ignores SIGTERM.
			}
		}
		_ = syscall.Kill(-group, sig)
	})
}

func copyInput(master *os.File) {
	// The wrappers keep io.Copy from splicing, which terminals refuse.
	_, err := io.Copy(struct{ io.Writer }{master}, struct{ io.Reader }{os.Stdin})
	for ; err == nil; time.Sleep(endOfInputPause) {
		_, err = master.WriteString(endOfInput)
	}
}
