// Package advisor holds one editor's providers and what they know: its open
// files and its recent edits. It is the engine's host.
package advisor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/history"
	"snek/server/internal/index"
	"snek/server/internal/model"
	"snek/server/internal/privacy"
	"snek/server/internal/provider"
	"snek/server/internal/text"
)

// Shared is what all of a workspace's editors use together.
type Shared struct {
	// Root is the workspace's absolute path.
	Root  string
	Gate  *privacy.Gate
	Index *index.Index
	Pool  *model.Pool
	Log   zerolog.Logger
}

// An Advisor serves one editor. Its methods are safe for concurrent use.
type Advisor struct {
	ctx    context.Context
	shared Shared
	// changed gets each new status, with a notice when the user should be told.
	changed func(status Status, notice string)

	// mu guards the fields below. The slices are replaced, never written in place.
	mu      sync.Mutex
	roster  roster
	open    []openFile
	history history.Log
	outage  outage
}

type openFile struct {
	text.File
	// outside is set for a file that is not the workspace's. It is in no other file's prompt.
	outside bool
}

// New returns an advisor with only the built-in predictors. It lives until ctx ends.
func New(ctx context.Context, shared Shared, changed func(status Status, notice string)) *Advisor {
	return &Advisor{ctx: ctx, shared: shared, changed: changed, roster: builtinRoster(shared)}
}

// Opened starts following a file that the privacy gate has passed.
func (a *Advisor) Opened(file text.File, outside bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open = slices.Concat([]openFile{{file, outside}}, a.open)
	a.roster.observe(func(o provider.Observer) { o.Opened(file) })
}

// Changed records an edit to an open file.
func (a *Advisor) Changed(change text.Change) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.touch(change.After)
	a.history = a.history.Record(change)
	a.roster.observe(func(o provider.Observer) { o.Changed(change) })
}

// Moved records where the cursor is.
func (a *Advisor) Moved(file text.File, cursor int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.touch(file)
	a.history = a.history.Move(file, cursor, time.Now())
}

// touch makes a file the most recently used.
func (a *Advisor) touch(file text.File) {
	if at := a.find(file.URI); at > 0 || at == 0 && a.open[0].File != file {
		a.open = slices.Concat([]openFile{{file, a.open[at].outside}}, a.open[:at], a.open[at+1:])
	}
}

func (a *Advisor) find(uri string) int {
	return slices.IndexFunc(a.open, func(f openFile) bool { return f.URI == uri })
}

// Closed stops following a file. A workspace file's edits stay in the history.
func (a *Advisor) Closed(uri string) { a.remove(uri, false) }

// Withhold stops following a file that has become excluded, and forgets its edits.
func (a *Advisor) Withhold(uri string) { a.remove(uri, true) }

func (a *Advisor) remove(uri string, forget bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := a.find(uri)
	if at < 0 {
		return
	}
	if forget || a.open[at].outside {
		a.history = a.history.Forget(uri)
	}
	a.open = slices.Concat(a.open[:at], a.open[at+1:])
	a.roster.observe(func(o provider.Observer) { o.Closed(uri) })
}
