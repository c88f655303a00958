package daemon

import (
	"encoding/json"
	"time"

	"snek/server/internal/lsp"
)

// A visit is what a connection has done, as far as that bears on how long the daemon outlives it.
type visit int

const (
	glance  visit = iota // at most asked for the status
	use                  // called another of the daemon's methods
	release              // gave the workspace up
)

// An idleTimer runs while there is no connection.
type idleTimer struct {
	timer    *time.Timer
	deadline time.Time
	// renewed is set once a connection has moved the deadline.
	renewed bool
}

func newIdleTimer(timeout time.Duration, expire func()) idleTimer {
	return idleTimer{timer: time.AfterFunc(timeout, expire), deadline: time.Now().Add(timeout)}
}

// marking returns a method that also records the visit.
func (d *daemon) marking(v visit, method lsp.Method) lsp.Method {
	return func(c *lsp.Connection, params json.RawMessage) (any, error) {
		d.mu.Lock()
		if was, open := d.connections[c]; open {
			d.connections[c] = max(was, v)
		}
		d.mu.Unlock()
		return method(c, params)
	}
}

// remove forgets a closed connection. A daemon whose workspace was only looked at has nothing worth waiting for.
func (d *daemon) remove(connection *lsp.Connection) {
	_, isEditor := connection.Status()
	d.mu.Lock()
	defer d.mu.Unlock()
	switch v := d.connections[connection]; {
	case v == release && d.shared.edited.Load() == nil && !d.idle.renewed:
		d.idle.deadline = time.Now()
	case v > glance || isEditor:
		d.idle.deadline, d.idle.renewed = time.Now().Add(d.shared.idleTimeout()), true
	}
	if delete(d.connections, connection); len(d.connections) == 0 {
		d.idle.timer.Reset(time.Until(d.idle.deadline))
	}
}
