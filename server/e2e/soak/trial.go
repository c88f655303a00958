package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/sandbox"
)

// patience is how long anything may take before it counts as hung.
const patience = time.Minute

// A trial is one part's run: what it has started, and which bounds it has missed.
type trial struct {
	plan
	ctx     context.Context
	closers []func() error
	missed  []string
}

func (t *trial) later(closer func() error) { t.closers = append(t.closers, closer) }

// close ends what was started, the latest first.
func (t *trial) close() (err error) {
	for _, closer := range slices.Backward(t.closers) {
		err = errors.Join(err, closer())
	}
	t.closers = nil
	return err
}

// sandbox installs the programs in bin/. A panic that any daemon logs fails the trial.
func (t *trial) sandbox() (*sandbox.Sandbox, error) {
	checkout, err := sandbox.Checkout()
	if err != nil {
		return nil, err
	}
	box, err := sandbox.New(filepath.Join(checkout, "bin"))
	if err != nil {
		return nil, err
	}
	t.later(func() error {
		if _, rest, found := strings.Cut(box.Log(), "panic"); found {
			return errors.Join(fmt.Errorf("a daemon logged: panic%.2000s", rest), box.Close())
		}
		return box.Close()
	})
	return box, nil
}

// connect starts a plain LSP editor. Launcher, if given, is a command that runs the shim.
func (t *trial) connect(box *sandbox.Sandbox, launcher ...string) (*lspclient.Client, error) {
	command := slices.Concat(launcher, []string{box.Program(sandbox.Shim)})
	client, err := lspclient.Start(box.Command(command[0], command[1:]...))
	if err != nil {
		return nil, err
	}
	t.later(client.Close)
	_, err = client.Initialize(lspclient.Hello{})
	return client, err
}

// await repeats attempt until it succeeds, and otherwise returns its last error.
func (t *trial) await(attempt func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if err := attempt(); err == nil || time.Now().After(deadline) || t.ctx.Err() != nil {
			return err
		}
	}
}

// awaitIndex waits until the daemon has read the workspace.
func (t *trial) awaitIndex(client *lspclient.Client) (status sandbox.Status, err error) {
	err = t.await(func() error {
		if err := client.Call("snek/status", lspclient.Object{}, &status); err != nil || !status.Index.Building {
			return err
		}
		return errors.New("the index is still being built")
	})
	return status, err
}

// compare prints a figure beside its baseline, and notes it if it is over its bound.
func (t *trial) compare(name, unit string, baseline, value, bound float64, judged bool) {
	verdict := "met"
	switch {
	case !judged:
		verdict = "not judged"
	case value > bound:
		verdict = "MISSED"
		t.missed = append(t.missed, name)
	}
	fmt.Printf("  %-42s %8.1f to %8.1f %-3s  at most %8.1f  %s\n", name, baseline, value, unit, bound, verdict)
}

// percentile takes the nearest rank of at least one sample.
func percentile(samples []float64, percent int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)*percent+99)/100-1]
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// together runs a job for each item at once, and joins their errors.
func together[T any](items []T, job func(T) error) (err error) {
	results := make(chan error)
	for _, item := range items {
		go func() { results <- job(item) }()
	}
	for range items {
		err = errors.Join(err, <-results)
	}
	return err
}
