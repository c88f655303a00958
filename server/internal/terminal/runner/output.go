package runner

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// maxAfterExit is more than a terminal or a pipe can hold unread. Past it, the output is a background job's.
const maxAfterExit = 2 << 20

// An output carries what a program writes to sink, by way of source, to its destination.
type output struct {
	source, sink, destination *os.File
	// fd is source's.
	fd int
	// hangUp is set for the program's controlling terminal alone. It tells the program that the destination has gone.
	hangUp func()
	// err is a failure to write to the destination, other than its reader's leaving.
	err error
}

// pipeTo adds an output through a pipe, and returns the program's end.
func (p *process) pipeTo(destination *os.File) (*os.File, error) {
	o, err := p.addOutput(os.Pipe, destination)
	if err != nil {
		return nil, err
	}
	return o.sink, nil
}

func (p *process) terminalTo(destination *os.File) (*output, error) {
	return p.addOutput(pty.Open, destination)
}

// rawTerminalTo is pipeTo for a destination that the program should see to be a terminal.
func (p *process) rawTerminalTo(destination *os.File) (*os.File, error) {
	o, err := p.terminalTo(destination)
	if err != nil {
		return nil, err
	}
	modes, err := unix.IoctlGetTermios(int(destination.Fd()), getModes)
	if err != nil {
		return nil, err
	}
	modes.Oflag &^= unix.OPOST // The destination does that.
	return o.sink, unix.IoctlSetTermios(int(o.sink.Fd()), setModes, modes)
}

// addOutput keeps its two ends from Go's poller, which a flood would wake for every block.
func (p *process) addOutput(open func() (source, sink *os.File, err error), destination *os.File) (*output, error) {
	source, sink, err := open()
	if err != nil {
		return nil, err
	}
	unwatched := func(file *os.File) *os.File {
		defer file.Close()
		fd, dupErr := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		err = errors.Join(err, dupErr)
		return os.NewFile(uintptr(fd), file.Name())
	}
	o := &output{source: unwatched(source), sink: unwatched(sink), destination: destination}
	o.fd, p.outputs = int(o.source.Fd()), append(p.outputs, o)
	return o, err
}

// copy runs until the descriptor exited is readable and all that the program wrote has been passed on.
func (o *output) copy(exited int, watcher Watcher) {
	if o.hangUp == nil {
		_ = o.sink.Close() // Reading then ends with the last writer.
	}
	buffer := make([]byte, 64<<10)
	for hasExited, afterExit := false, 0; afterExit < maxAfterExit; {
		var ready unix.FdSet
		ready.Set(o.fd)
		ready.Set(exited)
		if _, err := unix.Select(max(o.fd, exited)+1, &ready, nil, nil, nil); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || hasExited && !ready.IsSet(o.fd) {
			break
		}
		if hasExited = ready.IsSet(exited); !ready.IsSet(o.fd) {
			continue
		}
		n, err := o.source.Read(buffer)
		if err != nil || !o.pass(buffer[:n], watcher) {
			return
		}
		if hasExited {
			afterExit += n
		}
	}
	if o.hangUp == nil {
		o.handOver()
	}
}

// pass writes a block to the destination and the watcher, and reports whether to go on reading.
func (o *output) pass(block []byte, watcher Watcher) bool {
	var err error
	if o.destination != nil {
		_, err = o.destination.Write(block)
	}
	if o.hangUp == nil {
		block = bytes.ReplaceAll(block, []byte("\n"), []byte("\r\n")) // As a terminal would.
	}
	_, _ = watcher.Write(block)
	if err == nil {
		return true
	}
	if !errors.Is(err, syscall.EPIPE) {
		o.err = err
	}
	if o.destination = nil; o.hangUp != nil {
		o.hangUp()
		return true
	}
	_ = o.source.Close() // The program's next write fails.
	return false
}

// handOver leaves cat to copy the output of background jobs, which outlive this process as they would the program.
func (o *output) handOver() {
	cat := exec.Command("cat")
	cat.Stdin, cat.Stdout = o.source, o.destination
	_ = cat.Start() // Without it, those jobs see a closed pipe.
}
