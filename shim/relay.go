package main

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// linger is how long replies are awaited after the editor's input ends, so that
// a hung daemon cannot keep the shim of a dead editor alive.
const linger = time.Minute

// A socket is a connection to the daemon.
type socket struct {
	*os.File
	fd int
}

// finish tells the daemon that the editor has no more to say, and bounds the wait for its replies.
func (s socket) finish() {
	_ = syscall.Shutdown(s.fd, syscall.SHUT_WR)
	time.AfterFunc(linger, func() { _ = syscall.Shutdown(s.fd, syscall.SHUT_RD) })
}

// relay copies bytes both ways until the daemon closes the connection or the editor stops reading.
func relay(daemon socket) {
	go func() {
		pump(daemon, os.Stdin)
		daemon.finish()
	}()
	pump(os.Stdout, daemon)
}

// takeBlocking closes conn and returns its socket in blocking mode, in which the
// kernel wakes the reading thread itself, with no detour through Go's poller.
func takeBlocking(conn net.Conn) (socket, error) {
	defer func() { _ = conn.Close() }()
	shared, ok := conn.(syscall.Conn)
	if !ok {
		return socket{}, errors.New("the daemon's connection is not a socket")
	}
	raw, err := shared.SyscallConn()
	if err != nil {
		return socket{}, err
	}
	var fd int
	if failed := raw.Control(func(original uintptr) { fd, err = syscall.Dup(int(original)) }); failed != nil || err != nil {
		return socket{}, errors.Join(failed, err)
	}
	syscall.CloseOnExec(fd)
	err = syscall.SetNonblock(fd, false)
	return socket{os.NewFile(uintptr(fd), "daemon"), fd}, err
}

// pump copies until either side ends, with one read and one write for each message.
func pump(to io.Writer, from io.Reader) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
