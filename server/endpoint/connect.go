package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// ErrNotRunning means that no daemon listens at the endpoint.
var ErrNotRunning = errors.New("no daemon is running for this workspace")

const (
	connectTimeout = 20 * time.Second
	pollInterval   = time.Millisecond
	maxStarts      = 3
)

// Dial connects to the running daemon, after checking that it is this user's.
// The connection is a *net.UnixConn.
func (e Endpoint) Dial() (net.Conn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: e.Socket})
	for _, absent := range []syscall.Errno{syscall.ENOENT, syscall.ECONNREFUSED, syscall.ENOTSOCK} {
		if errors.Is(err, absent) {
			return nil, ErrNotRunning
		}
	}
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn, os.Geteuid()); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("refusing %s: %w", e.Socket, err)
	}
	return conn, nil
}

// Connect returns a connection that the daemon has answered on, starting the
// daemon if need be. It gives up after 20 seconds.
func (e Endpoint) Connect(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	// Of the clients that find no daemon, only the holder of this lock starts one.
	turn := flock.New(e.beside(".start"))
	defer func() { _ = turn.Unlock() }()
	var child *process
	for starts := 0; ; time.Sleep(pollInterval) {
		conn, err := e.Dial()
		if err == nil {
			if err = ping(ctx, conn); err == nil {
				return conn, nil
			}
			_ = conn.Close()
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("the daemon at %s does not answer (%w): see %s, or run `snek stop`", e.Socket, ctx.Err(), e.Log)
		}
		if child != nil && !child.exited() {
			continue
		}
		if vacant, err := e.vacant(turn); err != nil {
			return nil, fmt.Errorf("cannot start the daemon: %w", err)
		} else if !vacant {
			// If our child has exited, it lost the election, which is no failure.
			child = nil
			continue
		}
		if child != nil && (child.result != nil || starts >= maxStarts) {
			return nil, child.failure()
		}
		if child, err = e.start(); err != nil {
			return nil, fmt.Errorf("cannot start the daemon: %w", err)
		}
		starts++
	}
}

// vacant reports whether it is the caller's turn to start a daemon, and no
// daemon, arriving or leaving, holds the endpoint.
func (e Endpoint) vacant(turn *flock.Flock) (bool, error) {
	if ours, err := turn.TryLock(); !ours {
		return false, err
	}
	probe := e.daemonLock()
	if free, err := probe.TryLock(); !free {
		return false, err
	}
	return true, probe.Unlock()
}
