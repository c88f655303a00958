// Package advisor holds one editor's providers and what they know: its open
// files and its recent edits. It is the engine's host.
package advisor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/gather"
	"snek/server/internal/history"
	"snek/server/internal/index"
	"snek/server/internal/model"
	"snek/server/internal/predict"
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
	// Terminals and Stats may be nil.
	Terminals *terminal.Registry
	Stats     *stats.Store
	Log       zerolog.Logger
}

// An Advisor serves one editor. Its methods are safe for concurrent use.
type Advisor struct {
	ctx    context.Context
	shared Shared
	// changed gets each new status, with a notice when the user should be told.
	changed func(status Status, notice string)

	// held is locked for writing from Hold to its release. It is taken before mu.
	held sync.RWMutex

	// mu guards the fields below.
	mu      sync.Mutex
	roster  roster
	open    []openFile
	history history.Log
	outage  outage
	// gatherers holds one for each goal that has a model, once it has been needed.
	gatherers [2]*gather.Gatherer
	// slowUntil is how long the ghost-text server counts as slow to read a prompt.
	slowUntil time.Time
}

type openFile struct {
	gather.Buffer
	// outside is set for a commit message, and a file that is not the workspace's. It is in no other file's prompt.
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
	a.open = slices.Insert(a.open, 0, openFile{gather.Buffer{File: file}, outside || gather.IsCommitMessage(file)})
	a.roster.observe(func(o predict.Observer) { o.Opened(file) })
	a.prepare()
}

// Changed records an edit to an open file.
func (a *Advisor) Changed(change text.Change) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.touch(change.After, change.Edit.Start+len(change.Edit.Text))
	a.history = a.history.Record(change)
	a.roster.observe(func(o predict.Observer) { o.Changed(change) })
}

// Moved records where the cursor is.
func (a *Advisor) Moved(file text.File, cursor int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.touch(file, cursor)
	a.history = a.history.Move(file, cursor, time.Now())
	a.prepare()
}

// touch makes a file the most recently used.
func (a *Advisor) touch(file text.File, cursor int) {
	if at := a.find(file.URI); at >= 0 {
		touched := a.open[at]
		touched.File, touched.Cursor = file, cursor
		copy(a.open[1:], a.open[:at])
		a.open[0] = touched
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
	clear(a.gatherers[:])
	a.open = slices.Delete(a.open, at, at+1)
	a.roster.observe(func(o predict.Observer) { o.Closed(uri) })
}
