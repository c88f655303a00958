package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"snek/server/internal/terminal/record"
)

// ErrNone means that the workspace has no terminal to read.
var ErrNone = errors.New("this workspace has no terminal; start one with `snek term run`")

// Snapshot reads the terminal that a checked request names.
func (r *Registry) Snapshot(ctx context.Context, request Request) (record.Snapshot, error) {
	t, err := r.find(request.Terminal)
	if err != nil {
		return record.Snapshot{}, err
	}
	state, err := r.read(ctx, t, request.Query)
	return state.Snapshot, err
}

func (r *Registry) find(name string) (*terminal, error) {
	for _, t := range r.latestFirst() {
		if t.matches(name) {
			return t, nil
		}
	}
	if name == "" {
		return nil, ErrNone
	}
	return nil, fmt.Errorf("there is no terminal %.80q; see `snek term list`", name)
}

// List describes the terminals, the latest first.
func (r *Registry) List(ctx context.Context) []Info {
	terminals := r.latestFirst()
	list := make([]Info, len(terminals))
	var reading sync.WaitGroup
	for i, t := range terminals {
		reading.Go(func() {
			s, _ := r.read(ctx, t, record.Query{}) // A silent terminal is still listed.
			r.mu.Lock()
			defer r.mu.Unlock()
			list[i] = Info{
				ID: t.Terminal, Name: t.Name, Running: t.source != nil, TotalCommands: s.TotalCommands,
				Cwd: s.Cwd, Hostname: s.Hostname, Remote: record.IsRemote(record.Text(s.Hostname)),
			}
		})
	}
	reading.Wait()
	return list
}

func (r *Registry) latestFirst() []*terminal {
	r.mu.Lock()
	defer r.mu.Unlock()
	terminals := slices.Clone(r.terminals)
	slices.Reverse(terminals)
	return terminals
}

func (t *terminal) matches(name string) bool {
	return name == "" || name == t.Terminal || name == t.Name
}

func (r *Registry) read(ctx context.Context, t *terminal, query record.Query) (record.State, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	answer := make(chan record.State, 1)
	r.mu.Lock()
	r.tickets++
	ticket, source := r.tickets, t.source
	r.waiting[ticket] = answer
	r.mu.Unlock()
	defer r.Answer(Answer{Ticket: ticket}) // Gives the ticket back.
	if source != nil {
		source.Notify(ReadMethod, Reading{Request{t.Terminal, query}, ticket})
	}
	select {
	case state := <-answer:
		return state.Narrow(query), nil
	case <-t.gone:
		if t.final == nil {
			return record.State{}, fmt.Errorf("terminal %s has gone", t.Terminal)
		}
		return t.final.Narrow(query), nil
	case <-ctx.Done():
		return record.State{}, fmt.Errorf("terminal %s did not answer within %v; is it suspended?", t.Terminal, readTimeout)
	}
}

// Answer takes a source's state. One that nobody waits for any longer is dropped.
func (r *Registry) Answer(answer Answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if waiting, ok := r.waiting[answer.Ticket]; ok {
		waiting <- answer.State
		delete(r.waiting, answer.Ticket)
	}
}
