// Package runner runs a program on a pseudo-terminal of its own, between it and the user's terminal.
package runner

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// A Watcher sees all that the program shows. Its methods are called concurrently, and must be quick.
type Watcher interface {
	io.Writer
	Resize(cols, rows int)
}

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

// Run returns the program's exit status, or 128 plus the signal that ended it. A shell reads even
// piped input from its terminal. Any other program gets a pipe or a file as it is, since a terminal would alter it.
func Run(cmd *exec.Cmd, isShell bool, watcher Watcher) (int, error) {
	master, slave, err := openTerminal()
	if err != nil {
		return 0, err
	}
	defer master.Close()
	defer slave.Close()
	exited, announceExit, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer exited.Close()
	s := &session{cmd: cmd, isShell: isShell, master: master, fd: int(master.Fd()), watcher: watcher}
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, relayed...)
	defer signal.Stop(signals)
	s.resize()
	if modes, err := unix.IoctlGetTermios(unix.Stdin, getModes); err == nil {
		_ = unix.IoctlSetTermios(int(slave.Fd()), setModes, modes) // The defaults will do.
	}
	if before, err := term.MakeRaw(unix.Stdin); err == nil {
		defer func() { _ = term.Restore(unix.Stdin, before) }()
	}

	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: unix.Stdout}
	if info, err := os.Stdin.Stat(); err == nil && !isShell && info.Mode()&os.ModeCharDevice == 0 {
		cmd.Stdin = os.Stdin
	}
	if err := cmd.Start(); err != nil {
		_ = announceExit.Close()
		return 0, err
	}
	if cmd.Stdin == slave {
		go s.copyInput()
	}
	var running sync.WaitGroup
	running.Go(func() {
		_ = cmd.Wait() // ProcessState tells how it ended.
		_ = announceExit.Close()
	})
	running.Go(func() { s.copyOutput(int(exited.Fd())) })
	done := make(chan struct{})
	go func() {
		running.Wait()
		close(done)
	}()
	for {
		select {
		case sig := <-signals:
			s.relay(sig.(syscall.Signal))
		case <-done:
			return exitStatus(cmd), nil
		}
	}
}

// openTerminal returns a pseudo-terminal that Go's poller does not watch: a flood would wake that for every block.
func openTerminal() (master, slave *os.File, err error) {
	if master, slave, err = pty.Open(); err != nil {
		return nil, nil, err
	}
	unwatched := func(file *os.File) *os.File {
		defer file.Close()
		fd, dupErr := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		err = errors.Join(err, dupErr)
		return os.NewFile(uintptr(fd), file.Name())
	}
	master, slave = unwatched(master), unwatched(slave)
	return master, slave, err
}

func exitStatus(cmd *exec.Cmd) int {
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
