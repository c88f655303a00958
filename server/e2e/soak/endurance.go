package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	editorCount = 20
	// faultPace is how long the model stays in one state.
	faultPace = 250 * time.Millisecond
	// mishapPace is the time between two mishaps to one daemon. Editors take a daemon that keeps
	// dying within seconds for a broken one, and rightly wait before they start another.
	mishapPace = 6 * time.Second
)

// An endurance is the editors and workspaces of one run.
type endurance struct {
	*trial
	projects []*project
	users    []*user

	mu     sync.Mutex // guards counts
	counts map[string]int
}

// runEndurance has three stretches. Daemons die only in the first; the other two are alike, so
// that whatever a daemon holds more of after the third than after the second is a leak.
func runEndurance(t *trial) error {
	e := &endurance{trial: t, counts: map[string]int{}}
	if err := e.start(); err != nil {
		return err
	}
	defer e.report()
	if err := e.stretch(t.steps/2, e.troubleModel, e.troubleDaemon); err != nil {
		return err
	}
	var footprints [2][]footprint
	for i := range footprints {
		if err := e.stretch(t.steps/4, e.troubleModel); err != nil {
			return err
		}
		for _, p := range e.projects {
			held, err := p.footprint()
			if err != nil {
				return err
			}
			footprints[i] = append(footprints[i], held)
		}
	}
	for i, before := range footprints[0] {
		after, name := footprints[1][i], fmt.Sprintf("daemon %d, last quarter: ", i+1)
		if after.pid != before.pid {
			return fmt.Errorf("daemon %d died unprovoked", i+1)
		}
		// The slack is for idle connections to the model, and for the garbage collector's sawtooth.
		t.compare(name+"goroutines", "", float64(before.goroutines), float64(after.goroutines), float64(before.goroutines+16), true)
		t.compare(name+"descriptors", "", float64(before.descriptors), float64(after.descriptors), float64(before.descriptors+8), true)
		t.compare(name+"memory", "MiB", before.mib, after.mib, before.mib*1.1+8, true)
	}
	return e.verify()
}

// start opens the editors, which are Neovims and plain LSP clients by turns.
func (e *endurance) start() error {
	home, err := e.sandbox()
	if err != nil {
		return err
	}
	for number := range signatures {
		p, err := e.newProject(home, number)
		if err != nil {
			return err
		}
		e.projects = append(e.projects, p)
	}
	for number := range editorCount {
		p := e.projects[number%len(e.projects)]
		u := &user{author: newAuthor(e.seed, number+1, p.signature), project: p, counts: map[string]int{}}
		file, text := fmt.Sprintf("draft%d.py", number), u.file(usualLines)
		if err := p.box.WriteFile(file, text); err != nil {
			return err
		}
		if number%2 == 0 {
			u.name = fmt.Sprint("Neovim ", number)
			u.editor, err = e.openNeovim(p.box, file, text)
		} else if client, connectErr := e.connect(p.box); connectErr != nil {
			err = connectErr
		} else {
			u.name = fmt.Sprint("LSP client ", number)
			u.editor, err = openPlain(client, p.box.Path(file), text)
		}
		if err != nil {
			return err
		}
		e.users = append(e.users, u)
	}
	return nil
}

// A trouble afflicts a project until ctx ends.
type trouble func(ctx context.Context, p *project) error

// stretch has the users make that many steps amid troubles, or more until every fault has happened.
// Then it checks that all is well again.
func (e *endurance) stretch(steps int, troubles ...trouble) error {
	ctx, stop := context.WithCancel(e.ctx)
	defer stop()
	var troubled sync.WaitGroup
	var troubleErr error
	troubled.Go(func() {
		troubleErr = together(troubles, func(afflict trouble) error {
			return together(e.projects, func(p *project) error { return afflict(ctx, p) })
		})
	})
	err := together(e.users, func(u *user) error {
		for made := 0; made < steps/len(e.users) || !e.metEveryFault(); made++ {
			if ctx.Err() != nil {
				return e.ctx.Err()
			}
			if err := u.step(); err != nil {
				stop()
				return fmt.Errorf("%s: %w", u.name, err)
			}
			u.counts["edits and accepts"]++
		}
		return nil
	})
	stop()
	troubled.Wait()
	if err := errors.Join(err, troubleErr); err != nil {
		return err
	}
	return together(e.users, func(u *user) error {
		if err := errors.Join(e.await(u.probe), u.agree()); err != nil {
			return fmt.Errorf("%s, once the faults had ended: %w", u.name, err)
		}
		return nil
	})
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// troubleModel rewrites .snek/, and makes the model fail in the way that has been met least, and recover.
func (e *endurance) troubleModel(ctx context.Context, p *project) error {
	defer p.failModel(-1)
	for {
		p.failModel(e.rarestFailure(p))
		pause(ctx, faultPace)
		p.failModel(-1)
		if err := p.rewriteSession(); err != nil {
			return err
		}
		e.count("rewrites of .snek/")
		if !pause(ctx, 2*faultPace) {
			return nil
		}
	}
}

// met returns how many requests have met each of failures.
func (e *endurance) met() []int {
	met := make([]int, len(failures))
	for _, p := range e.projects {
		p.mu.Lock()
		for failure, count := range p.served {
			met[failure] += count
		}
		p.mu.Unlock()
	}
	return met
}

func (e *endurance) metEveryFault() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !slices.ContainsFunc(mishaps, func(m mishap) bool { return e.counts[m.name] == 0 }) && !slices.Contains(e.met(), 0)
}

func (e *endurance) rarestFailure(p *project) int {
	met, order := e.met(), p.Perm(len(failures))
	return slices.MinFunc(order, func(a, b int) int { return met[a] - met[b] })
}

// troubleDaemon starts each project on a different mishap, so that even a short run has them all.
func (e *endurance) troubleDaemon(ctx context.Context, p *project) error {
	for turn, wait := slices.Index(e.projects, p), faultPace; pause(ctx, wait); turn, wait = turn+1, mishapPace {
		next := mishaps[turn%len(mishaps)]
		pid, err := p.daemon()
		if err != nil {
			continue // No editor has needed one since the last mishap.
		}
		if err := next.do(p, pid); err != nil {
			return err
		}
		e.count(next.name)
	}
	return nil
}

func (e *endurance) count(what string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.counts[what]++
}

func (e *endurance) totals() map[string]int {
	totals := maps.Clone(e.counts)
	for _, u := range e.users {
		for what, count := range u.counts {
			totals[what] += count
		}
	}
	for _, p := range e.projects {
		totals["model requests"] += p.model.Counts().Requests
	}
	for _, count := range e.met() {
		totals["model failures"] += count
	}
	return totals
}

func (e *endurance) report() {
	fmt.Printf("  %d Neovims and %d LSP clients in %d workspaces, seed %d\n", editorCount/2, editorCount/2, len(e.projects), e.seed)
	totals := e.totals()
	for _, what := range slices.Sorted(maps.Keys(totals)) {
		fmt.Printf("  %8d %s\n", totals[what], what)
	}
}

// verify checks for leaks between workspaces, and that there was something to accept.
func (e *endurance) verify() (err error) {
	for _, p := range e.projects {
		p.mu.Lock()
		err = errors.Join(err, p.leak)
		p.mu.Unlock()
	}
	for _, what := range []string{ghostAccepted, editAccepted} {
		if e.totals()[what] == 0 {
			err = errors.Join(err, fmt.Errorf("there were no %s", what))
		}
	}
	return err
}
