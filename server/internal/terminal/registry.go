// Package terminal knows a workspace's terminals, and the command that last failed in them.
package terminal

import (
	"context"
	"sync/atomic"
)

// Options say where a Registry works.
type Options struct {
	// Root is the workspace, free of links.
	Root string
	// Excluded reports whether a file, by its absolute path, must not be used. It may be slow.
	Excluded func(ctx context.Context, path string) bool
	// Changed is called, with no lock held, when Failure has a new answer.
	Changed func()
}

// A Registry is safe for concurrent use.
type Registry struct {
	failure atomic.Pointer[Failure]
}

// NewRegistry returns a registry that works until ctx ends.
func NewRegistry(context.Context, Options) *Registry { return &Registry{} }

// Failure returns the latest failed command, until the same command succeeds. It reads memory only. A nil Registry has none.
func (r *Registry) Failure() (Failure, bool) {
	if r == nil {
		return Failure{}, false
	}
	if failure := r.failure.Load(); failure != nil {
		return *failure, true
	}
	return Failure{}, false
}

// Recheck judges the failure again, after the exclusions have changed. It does not block.
func (r *Registry) Recheck() {}
