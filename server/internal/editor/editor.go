// Package editor holds what the daemon knows of one editor, as a series of immutable
// snapshots, and answers the engine's jobs from them.
package editor

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"snek/server/internal/config"
	"snek/server/internal/index"
	"snek/server/internal/langserver"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/predict/learnt"
	"snek/server/internal/predict/semantic"
	"snek/server/internal/privacy"
	"snek/server/internal/stats"
	"snek/server/internal/terminal"
	"snek/server/internal/text"
)

// Shared is what all of a workspace's editors use together.
type Shared struct {
	// Root is the workspace's absolute path.
	Root  string
	Gate  *privacy.Gate
	Index *index.Index
	Pool  *model.Pool
	// Background, Learnt, Terminals and Stats may be nil.
	Background *ghost.Background
	Learnt     *learnt.Store
	Terminals  *terminal.Registry
	Stats      *stats.Store
	Log        zerolog.Logger
}

// Events are an Editor's calls to its connection. They come on any goroutine, and never from within a method of the Editor that changes it.
type Events struct {
	// StatusChanged gets each new status, with a notice when the user should be told.
	StatusChanged func(status Status, notice string)
	// VerdictsChanged is called after the gate has judged documents in the background.
	VerdictsChanged func()
	// Servers asks the editor's language servers. With the zero Client, the calls below are never made.
	Servers langserver.Client
	// Informed is called when a server has said something that may change a suggestion.
	Informed func()
	// JumpFound gets a broken place to point to while a file has the given text.
	JumpFound func(from text.File, jump predict.Jump)
}

// An Editor serves one connection. Its methods are safe for concurrent use.
type Editor struct {
	ctx    context.Context
	shared Shared
	events Events
	health health
	// semantic is the built-in next-edit predictor, and questions runs what it asks the language servers.
	semantic  *semantic.Predictor
	questions *langserver.Background
	// unjudged wakes the goroutine that asks the gate.
	unjudged chan struct{}

	// mu is held while the next snapshot is made. Reading one needs no lock.
	mu       sync.Mutex
	snapshot atomic.Pointer[Snapshot]
}

// New returns an editor with only the built-in predictors. It lives until ctx ends.
func New(ctx context.Context, shared Shared, events Events) *Editor {
	e := &Editor{ctx: ctx, shared: shared, events: events, unjudged: make(chan struct{}, 1)}
	first := &Snapshot{providers: e.builtinProviders(), rules: shared.Gate.Rules(config.Privacy{}), rejudged: make(chan struct{})}
	e.resetGatherers(first)
	e.snapshot.Store(first)
	go e.judgeInBackground()
	return e
}

// Snapshot returns the editor as it is now.
func (e *Editor) Snapshot() *Snapshot { return e.snapshot.Load() }

// update publishes the snapshot that change makes of a copy of the current one.
func (e *Editor) update(change func(next *Snapshot)) *Snapshot {
	e.mu.Lock()
	defer e.mu.Unlock()
	old := e.Snapshot()
	next := old.clone()
	change(next)
	e.snapshot.Store(next)
	if next.rejudged != old.rejudged {
		close(old.rejudged)
	}
	return next
}

var errInternal = errors.New("internal error; see `snek log`")

// recoverPanic turns a panic into an error, where it would end the daemon. Defer it. The
// log gets the stack but not the panic's value, which might quote the user's text.
func (e *Editor) recoverPanic(err *error) {
	if recover() != nil {
		e.shared.Log.Error().Bytes("stack", debug.Stack()).Msg("panic")
		*err = errInternal
	}
}
