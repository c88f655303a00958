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

// A Listener accepts this user's connections to a daemon. It is safe for concurrent use.
type Listener struct {
	uid int

	mu sync.Mutex // guards the fields below
	// current is nil once the listener is closed.
	current *binding
	at      Endpoint
}

// A binding is a socket, with the lock that gives the right to its path.
type binding struct {
	socket *net.UnixListener
	path   string
	bound  fs.FileInfo
	lock   *flock.Flock
}

// Listen makes the caller the endpoint's daemon until it closes the listener, or returns ErrTaken.
func (e Endpoint) Listen() (*Listener, error) {
	b, err := e.bind()
	if err != nil {
		return nil, err
	}
	return &Listener{uid: os.Geteuid(), current: b, at: e}, nil
}

func (e Endpoint) bind() (*binding, error) {
	if err := makePrivate(filepath.Dir(e.Socket)); err != nil {
		return nil, err
	}
	b := &binding{path: e.Socket, lock: e.daemonLock()}
	if won, err := b.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", b.lock.Path(), err)
	} else if !won {
		return nil, ErrTaken
	}
	if err := b.listen(); err != nil {
		_ = b.lock.Unlock()
		return nil, err
	}
	return b, nil
}

func (b *binding) listen() (err error) {
	if err = os.Remove(b.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if b.socket, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: b.path}); err != nil {
		return err
	}
	if err = os.Chmod(b.path, 0o600); err == nil {
		b.bound, err = os.Lstat(b.path)
	}
	if err != nil {
		_ = b.socket.Close()
		return err
	}
	b.socket.SetUnlinkOnClose(false)
	return nil
}

// isReachable is false after the folder was cleaned out. The path may then be a successor's.
func (b *binding) isReachable() bool {
	now, err := os.Lstat(b.path)
	return err == nil && os.SameFile(now, b.bound)
}

// Endpoint returns where the listener is now.
func (l *Listener) Endpoint() Endpoint {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.at
}

// Restore makes the socket again if it has been removed, in the folder where clients now look.
// It returns ErrTaken if another daemon was quicker.
func (l *Listener) Restore() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current == nil || l.current.isReachable() {
		return nil
	}
	at := l.at
	if makePrivate(filepath.Dir(at.Socket)) != nil {
		dir, err := socketDir()
		if err != nil {
			return err
		}
		at.Socket = filepath.Join(dir, filepath.Base(at.Socket))
	}
	_ = l.current.lock.Unlock() // Its file may have been spared.
	b, err := at.bind()
	if err == nil {
		_ = l.current.socket.Close()
		l.current, l.at = b, at
	}
	return err
}

func (l *Listener) binding() *binding {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// Accept waits for the next connection of this user's.
func (l *Listener) Accept() (net.Conn, error) {
	for b := l.binding(); b != nil; b = l.binding() {
		conn, err := b.socket.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed): // It may have been replaced.
		case err != nil:
			return nil, err
		case checkPeer(conn, l.uid) == nil:
			return conn, nil
		default:
			_ = conn.Close()
		}
	}
	return nil, net.ErrClosed
}

// Close removes the socket and gives the endpoint up.
func (l *Listener) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.current
	if b == nil {
		return net.ErrClosed
	}
	if l.current = nil; b.isReachable() {
		_ = os.Remove(b.path)
	}
	return errors.Join(b.socket.Close(), b.lock.Unlock())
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
