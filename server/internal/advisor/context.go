package advisor

import (
	"net/url"
	"slices"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/gather"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
)

// A caching server that has said nothing after slowReading counts as slow for slowMemory.
const (
	slowReading = time.Second
	slowMemory  = 10 * time.Minute
)

// timeReading starts the clock on a request to a caching server. Call heard at its first output, and at its end.
func (a *Advisor) timeReading() (heard func()) {
	timer := time.AfterFunc(slowReading, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.slowUntil = time.Now().Add(slowMemory)
	})
	return func() { timer.Stop() }
}

// Diagnosed takes what the editor's other servers say about an open file.
func (a *Advisor) Diagnosed(uri string, diagnostics *gather.Diagnostics) {
	a.annotate(uri, func(b *gather.Buffer) { b.Diagnostics = diagnostics })
}

// Scoped takes the syntax around the cursor in an open file.
func (a *Advisor) Scoped(uri string, scope *gather.Scope) {
	a.annotate(uri, func(b *gather.Buffer) { b.Scope = scope })
}

func (a *Advisor) annotate(uri string, set func(*gather.Buffer)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if at := a.find(uri); at >= 0 && !gather.IsCommitMessage(a.open[at].File) {
		set(&a.open[at].Buffer)
		a.prepare()
	}
}

// Reconsider drops all that was gathered, and the edits to closed files that are now
// excluded. Call it after Configure. It may read the disk.
func (a *Advisor) Reconsider() {
	a.mu.Lock()
	clear(a.gatherers[:])
	filter, closed := a.filter(), a.closedInHistory()
	a.mu.Unlock()
	excluded := slices.DeleteFunc(closed, func(uri string) bool {
		parsed, err := url.Parse(uri)
		return err == nil && a.shared.Gate.Check(a.ctx, parsed.Path, filter).Excluded == ""
	})
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, uri := range excluded {
		a.history = a.history.Forget(uri)
		clear(a.gatherers[:])
	}
	a.prepare()
}

// The caller of each method below holds the lock.

func (a *Advisor) closedInHistory() (uris []string) {
	for _, change := range a.history.Entries() {
		uris = append(uris, change.After.URI)
	}
	for _, action := range a.history.Actions() {
		uris = append(uris, action.URI)
	}
	slices.Sort(uris)
	return slices.DeleteFunc(slices.Compact(uris), func(uri string) bool { return a.find(uri) >= 0 })
}

func (a *Advisor) filter() privacy.Filter {
	return privacy.NewFilter(a.roster.settings.Privacy.Exclude, a.roster.settings.Privacy.Allow)
}

// prepare starts gathering for the place where the user is, if there is a model to gather for.
func (a *Advisor) prepare() {
	for _, goal := range []engine.Kind{engine.GhostText, engine.NextEdit} {
		if a.roster.entries[goal][engine.Model].Provider != nil && len(a.open) > 0 {
			req, _ := a.request(engine.Job{Source: engine.Model, View: engine.View{File: a.open[0].File, Cursor: a.open[0].Cursor}})
			a.gatherer(goal).Prepare(a.query(goal, req))
		}
	}
}

func (a *Advisor) gatherer(goal engine.Kind) *gather.Gatherer {
	if a.gatherers[goal] == nil {
		shared, filter := a.shared, a.filter()
		a.gatherers[goal] = gather.New(a.ctx, &gather.Workspace{
			Root: shared.Root, Index: shared.Index, Session: a.roster.session, Terminals: shared.Terminals, Log: shared.Log,
			Excludes: func(path string) bool { return shared.Gate.Excludes(path, filter) },
		}, goal == engine.NextEdit)
	}
	return a.gatherers[goal]
}

func (a *Advisor) query(goal engine.Kind, req predict.Request) gather.Query {
	settings, entry := &a.roster.settings, a.roster.entries[goal][engine.Model]
	query := gather.Query{
		History: req.History, Tokens: settings.Model.ContextTokens,
		ShareTerminal: entry.Provider == nil || entry.Local || settings.Privacy.ShareTerminal,
	}
	if goal == engine.NextEdit {
		query.Tokens = settings.Edit.Model.ContextTokens
	} else {
		query.Steady = time.Now().Before(a.slowUntil)
	}
	for _, file := range a.open {
		if file.URI == req.File.URI {
			query.Buffer = file.Buffer
		} else if !file.outside {
			query.Others = append(query.Others, file.Buffer)
		}
	}
	query.File, query.Cursor = req.File, req.Cursor
	return query
}
