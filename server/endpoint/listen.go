package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// ErrTaken means that another daemon serves the endpoint.
var ErrTaken = errors.New("another daemon serves this workspace")

// daemonLock is held for a daemon's life. Its file is never deleted, or two
// daemons could each lock a different one.
func (e Endpoint) daemonLock() *flock.Flock { return flock.New(e.beside(".lock")) }

// Listen makes the caller the endpoint's daemon until it closes the listener,
// or returns ErrTaken. Only this user's processes are accepted.
func (e Endpoint) Listen() (net.Listener, error) {
	if err := makePrivate(filepath.Dir(e.Socket)); err != nil {
		return nil, err
	}
	l := &listener{path: e.Socket, lock: e.daemonLock(), uid: os.Geteuid()}
	if won, err := l.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", l.lock.Path(), err)
	} else if !won {
		return nil, ErrTaken
	}
	if err := l.bind(); err != nil {
		_ = l.lock.Unlock()
		return nil, err
	}
	return l, nil
}

type listener struct {
	socket  *net.UnixListener
	path    string
	bound   fs.FileInfo
	lock    *flock.Flock
	uid     int
	release sync.Once
}

func (l *listener) bind() (err error) {
	if err = os.Remove(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if l.socket, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: l.path}); err != nil {
		return err
	}
	if err = os.Chmod(l.path, 0o600); err == nil {
		l.bound, err = os.Lstat(l.path)
	}
	if err != nil {
		_ = l.socket.Close()
		return err
	}
	l.socket.SetUnlinkOnClose(false)
	return nil
}

func (l *listener) Addr() net.Addr { return l.socket.Addr() }

func (l *listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.socket.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if checkPeer(conn, l.uid) == nil {
			return conn, nil
		}
		_ = conn.Close()
	}
}

func (l *listener) Close() error {
	err := net.ErrClosed
	l.release.Do(func() {
		// If the folder was cleaned out, the path may be a successor's by now.
		if now, err := os.Lstat(l.path); err == nil && os.SameFile(now, l.bound) {
			_ = os.Remove(l.path)
		}
		err = errors.Join(l.socket.Close(), l.lock.Unlock())
	})
	return err
}

func checkPeer(conn *net.UnixConn, want int) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var uid int
	if failed := raw.Control(func(fd uintptr) { uid, err = peerUID(int(fd)) }); failed != nil {
		return failed
	}
	if err == nil && uid != want {
		return fmt.Errorf("the other end belongs to user %d", uid)
	}
	return err
}
