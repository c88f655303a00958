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

// relay copies bytes both ways until the daemon closes the connection or the editor stops reading.
func relay(conn net.Conn) error {
	fd, err := takeBlocking(conn)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fd), "daemon")
	go func() {
		pump(socket, os.Stdin)
		_ = syscall.Shutdown(fd, syscall.SHUT_WR)
		time.Sleep(linger)
		_ = syscall.Shutdown(fd, syscall.SHUT_RD)
	}()
	pump(os.Stdout, socket)
	return nil
}

// takeBlocking closes conn and returns its socket in blocking mode, in which the
// kernel wakes the reading thread itself, with no detour through Go's poller.
func takeBlocking(conn net.Conn) (fd int, err error) {
	defer func() { _ = conn.Close() }()
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return 0, errors.New("the daemon's connection is not a socket")
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	if failed := raw.Control(func(shared uintptr) { fd, err = syscall.Dup(int(shared)) }); failed != nil {
		return 0, failed
	}
	if err != nil {
		return 0, err
	}
	return fd, syscall.SetNonblock(fd, false)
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
