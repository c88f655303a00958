// Package terminal knows a workspace's terminals, and the command that last failed in them.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"snek/server/internal/terminal/record"
)

const (
	maxRunning = 256
	// maxClosed is how many terminals stay readable after their program has exited.
	maxClosed = 8
	maxName   = 200
	// readTimeout bounds the wait for a source's state.
	readTimeout = 3 * time.Second
)

// Options say where a Registry works.
type Options struct {
	// Root is the workspace, free of links.
	Root     string
	Excluded Excluder
	// Changed is called, with no lock held, when Failure has a new answer.
	Changed func()
}

// A Peer is the connection of a source or a subscriber.
type Peer interface {
	// Notify must not block.
	Notify(method string, params any)
	// Context ends when the connection does.
	Context() context.Context
}

// A Registry is safe for concurrent use. Only its methods that take a context wait for anything.
type Registry struct {
	failures *failures

	// mu guards the fields below, and those of each terminal.
	mu sync.Mutex
	// terminals has the most recently active last.
	terminals   []*terminal
	tickets     int
	waiting     map[int]chan record.State
	subscribers map[Peer]*subscriber
}

type terminal struct {
	Opening
	source Peer
	// release stops watching the source's connection.
	release func() bool
	// gone is closed when the source has left. Then final is its last state, or nil if it left none.
	gone  chan struct{}
	final *record.State
}

// NewRegistry returns a registry that works until ctx ends.
func NewRegistry(ctx context.Context, options Options) *Registry {
	return &Registry{
		failures: newFailures(ctx, options),
		waiting:  map[int]chan record.State{}, subscribers: map[Peer]*subscriber{},
	}
}

// Open adds a terminal, in place of any with its ID.
func (r *Registry) Open(source Peer, opening Opening) error {
	if opening.Terminal == "" || len(opening.Terminal) > maxName {
		return fmt.Errorf("terminal must be an ID of 1 to %d bytes", maxName)
	}
	opening.Name = fmt.Sprintf("%.*s", maxName, opening.Name)
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.terminals, func(t *terminal) bool { return t.Terminal == opening.Terminal }); i >= 0 {
		r.remove(r.terminals[i])
	}
	if len(r.terminals) >= maxRunning+maxClosed {
		return fmt.Errorf("over the limit of %d terminals", maxRunning)
	}
	t := &terminal{Opening: opening, source: source, gone: make(chan struct{})}
	t.release = context.AfterFunc(source.Context(), func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if t.final == nil {
			r.remove(t)
		}
	})
	r.terminals = append(r.terminals, t)
	return nil
}

func (r *Registry) remove(t *terminal) {
	r.terminals = slices.DeleteFunc(r.terminals, func(other *terminal) bool { return other == t })
	t.detach()
}

func (t *terminal) detach() {
	if t.source != nil {
		t.source = nil
		t.release()
		close(t.gone)
	}
}

// touch makes a source's terminal the latest.
func (r *Registry) touch(source Peer, id string) (*terminal, error) {
	i := slices.IndexFunc(r.terminals, func(t *terminal) bool { return t.Terminal == id && t.source == source })
	if i < 0 {
		return nil, errors.New("send " + OpenMethod + " first")
	}
	t := r.terminals[i]
	r.terminals = append(slices.Delete(r.terminals, i, i+1), t)
	return t, nil
}

// End takes a command's end.
func (r *Registry) End(source Peer, ending Ending) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t, err := r.touch(source, ending.Terminal)
	if err != nil {
		return err
	}
	r.failures.note(ending)
	for _, s := range r.subscribers {
		s.offer(t, ending.Number)
	}
	return nil
}

// Build takes the end of a command that ran in no terminal.
func (r *Registry) Build(result BuildResult) {
	r.failures.note(Ending{Ended: record.Ended{Command: result}})
}

// Close keeps a terminal's last state, and forgets the oldest such terminal if there are too many.
func (r *Registry) Close(source Peer, closing Closing) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	t, err := r.touch(source, closing.Terminal)
	if err != nil {
		return err
	}
	t.final = &closing.State
	t.detach()
	closed := slices.DeleteFunc(slices.Clone(r.terminals), func(t *terminal) bool { return t.final == nil })
	if len(closed) > maxClosed {
		r.remove(closed[0])
	}
	return nil
}

// Failure returns the latest failed command, until the same command succeeds. It reads memory only. A nil Registry has none.
func (r *Registry) Failure() (Failure, bool) {
	if r == nil {
		return Failure{}, false
	}
	if failure := r.failures.current.Load(); failure != nil {
		return *failure, true
	}
	return Failure{}, false
}

// Recheck judges the failure again, after the exclusions have changed. Meanwhile it has no output.
func (r *Registry) Recheck() { r.failures.recheck() }
