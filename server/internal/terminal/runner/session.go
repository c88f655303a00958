package runner

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

const (
	// maxAfterExit is more than a terminal can hold unread. Past it, the output is a background job's.
	maxAfterExit = 1 << 20
	// endOfInputPause is how often the end of the input is repeated. A terminal forgets it when its mode changes.
	endOfInputPause = 100 * time.Millisecond
	endOfInput      = "\x04"
)

var relayed = []os.Signal{
	syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGPIPE,
	syscall.SIGINT, syscall.SIGQUIT, syscall.SIGHUP, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
}

// A session is a running program and the master side of its terminal.
type session struct {
	cmd     *exec.Cmd
	isShell bool
	master  *os.File
	fd      int
	watcher Watcher
}

func (s *session) resize() {
	size := windowSize()
	s.watcher.Resize(int(size.Col), int(size.Row))
	_ = unix.IoctlSetWinsize(s.fd, unix.TIOCSWINSZ, size) // It fails only when the program has gone.
}

// relay does what the signal would have done with no one in between.
func (s *session) relay(sig syscall.Signal) {
	group := s.cmd.Process.Pid
	switch sig {
	case syscall.SIGPIPE: // copyOutput sees the error. It may also be the daemon's socket.
		return
	case syscall.SIGCONT:
		_, _ = term.MakeRaw(unix.Stdin) // The user's shell has had the terminal meanwhile.
		fallthrough
	case syscall.SIGWINCH:
		s.resize()
		return
	case syscall.SIGINT, syscall.SIGQUIT:
		if foreground, err := unix.IoctlGetInt(s.fd, unix.TIOCGPGRP); err == nil && foreground > 0 {
			group = foreground
		}
	case syscall.SIGTERM:
		if s.isShell {
			sig = syscall.SIGHUP // A shell that prompts ignores SIGTERM.
		}
	}
	_ = syscall.Kill(-group, sig)
}

func (s *session) copyInput() {
	// The wrappers keep io.Copy from splicing, which terminals refuse.
	_, err := io.Copy(struct{ io.Writer }{s.master}, struct{ io.Reader }{os.Stdin})
	for ; err == nil; time.Sleep(endOfInputPause) {
		_, err = s.master.WriteString(endOfInput)
	}
}

// copyOutput runs until the descriptor exited is readable and all that the program wrote has been shown.
func (s *session) copyOutput(exited int) {
	buffer := make([]byte, 64<<10)
	var out io.Writer = os.Stdout
	for hasExited, afterExit := false, 0; afterExit < maxAfterExit; {
		var ready unix.FdSet
		ready.Set(s.fd)
		ready.Set(exited)
		if _, err := unix.Select(max(s.fd, exited)+1, &ready, nil, nil, nil); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || hasExited && !ready.IsSet(s.fd) {
			return
		}
		if hasExited = ready.IsSet(exited); !ready.IsSet(s.fd) {
			continue
		}
		n, err := s.master.Read(buffer)
		if err != nil {
			return
		}
		if _, err := out.Write(buffer[:n]); err != nil {
			out = io.Discard
			s.relay(syscall.SIGHUP)
		}
		_, _ = s.watcher.Write(buffer[:n])
		if hasExited {
			afterExit += n
		}
	}
}
