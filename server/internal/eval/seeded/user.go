package seeded

import (
	"context"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/engine"
	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A user edits in a new editor that has only the built-in predictors, and takes what it offers unasked.
type user struct {
	ctx    context.Context
	leave  context.CancelFunc
	editor *editor.Editor
	engine *engine.Engine
	// server is nil in an editor that has none.
	server *server
	view   engine.View
	// open holds the files by their path in the workspace.
	open map[string]text.File
}

func (p *project) newUser(ctx context.Context, served bool) *user {
	u := &user{open: map[string]text.File{}}
	u.ctx, u.leave = context.WithCancel(ctx)
	events := editor.Events{
		StatusChanged: func(editor.Status, string) {}, VerdictsChanged: func() {}, JumpFound: func(text.File, predict.Jump) {},
		Informed: func() { u.engine.Handle(engine.Event{Kind: engine.Informed}) },
	}
	if served {
		u.server, events.Servers = p.server, p.server.client()
	}
	u.editor = editor.New(u.ctx, p.shared, events)
	u.engine = engine.New(u.ctx, u.editor, func(engine.Suggestion) {})
	settings := config.Defaults()
	settings.Privacy = p.Privacy
	_, _ = u.editor.Configure(editor.Configuration{Settings: settings, Rules: p.shared.Gate.Rules(p.Privacy)}) // Only a model can be at fault.
	return u
}

// visit goes to a file, opening it if need be.
func (u *user) visit(file text.File, cursor int) {
	if _, isOpen := u.open[file.Path]; !isOpen {
		u.editor.Open(file)
		u.keep(file)
		u.await(func() bool { return !u.editor.Snapshot().Document(file.URI).Pending })
	}
	u.view = engine.View{File: u.open[file.Path], Cursor: cursor, AutoEdit: true}
	u.editor.Move(file.URI, cursor)
	u.engine.Handle(engine.Event{Kind: engine.Moved, View: u.view})
}

func (u *user) keep(file text.File) {
	if u.open[file.Path] = file; u.server != nil {
		u.server.show(file)
	}
}

// edit changes the visited file. Nothing is sought until it is done, as while typing goes on.
func (u *user) edit(edit text.Edit, accepted, done bool) {
	before := u.view.File
	u.view.File.Doc, u.view.File.Version = before.Doc.Apply(edit), before.Version+1
	u.view.Cursor, u.view.AutoEdit = edit.Start+len(edit.Text), done
	u.keep(u.view.File)
	u.editor.Change(text.Change{Before: before, After: u.view.File, Edit: edit.Minimal(before.Doc), At: time.Now(), Accepted: accepted})
	u.engine.Handle(engine.Event{Kind: engine.Edited, View: u.view})
}

func (u *user) await(holds func() bool) {
	for !holds() && u.ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

// offer returns the suggestion once the editor has nothing left to do.
func (u *user) offer() engine.Suggestion {
	// A question's end may start a job, and a job a question.
	u.await(func() bool {
		return u.engine.Pending()+u.editor.PendingQuestions()+u.engine.Pending()+u.editor.PendingQuestions() == 0
	})
	return u.engine.Suggestion()
}

// tab takes the step that is on offer, or goes to its file. It reports whether there was one.
func (u *user) tab() bool {
	offer := u.offer()
	if len(offer.Step) == 0 {
		return false
	}
	u.engine.Handle(engine.Event{Kind: engine.Shown, ID: offer.ID})
	if langserver.PathOf(offer.File.URI) != langserver.PathOf(u.view.File.URI) {
		u.visit(offer.File, offer.Step[0].Start)
		return true
	}
	u.engine.Handle(engine.Event{Kind: engine.Accepted, ID: offer.ID})
	u.edit(text.Combine(offer.File.Doc, offer.Step), true, true)
	return true
}
