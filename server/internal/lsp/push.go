package lsp

import (
	"snek/server/internal/engine"
	"snek/server/internal/stage"
)

// viewParams is where the user is. An empty URI means nowhere that takes suggestions.
type viewParams struct {
	URI      string   `json:"uri"`
	Position Position `json:"position"`
	Typing   bool     `json:"typing"`
	Ghost    bool     `json:"ghost"`
	Edits    bool     `json:"edits"`
	Top      int      `json:"top"`
	Bottom   int      `json:"bottom"`
	Rows     int      `json:"rows"`
}

func (e *editor) view(params viewParams) engine.View {
	doc := e.documents[params.URI]
	if !doc.usable() {
		return engine.View{}
	}
	return engine.View{
		File:     doc.File,
		Cursor:   e.encoding.offset(doc.Doc, params.Position),
		Viewport: stage.Viewport{Top: params.Top, Bottom: params.Bottom, Rows: max(params.Rows, 0)},
		Typing:   params.Typing, AutoGhost: params.Ghost, AutoEdit: params.Edits,
	}
}

func (e *editor) didMove(params viewParams) {
	view := e.view(params)
	if view.File.URI != "" {
		e.advisor.Moved(view.File, view.Cursor)
	}
	e.push.Handle(engine.Event{Kind: engine.Moved, View: view})
}

func (e *editor) trigger(params struct {
	View viewParams `json:"view"`
	// Kind is "ghost" or "edit".
	Kind string `json:"kind"`
},
) {
	quest := engine.Request{Kind: engine.GhostText, Manual: true}
	if params.Kind == "edit" || !params.View.Typing {
		quest.Kind = engine.NextEdit
	}
	if view := e.view(params.View); view.File.URI != "" {
		e.push.Handle(engine.Event{Kind: engine.Triggered, View: view, Request: quest})
	}
}

type offerParams struct {
	ID int `json:"id"`
	// Characters counts the non-blank characters that an accept inserts.
	Characters int `json:"characters"`
	// Step is 1 for the next alternative and -1 for the previous one.
	Step int `json:"step"`
}

func (e *editor) shown(params offerParams) {
	e.push.Handle(engine.Event{Kind: engine.Shown, ID: params.ID})
}

func (e *editor) accept(params offerParams) {
	e.accepting = true
	e.push.Handle(engine.Event{Kind: engine.Accepted, ID: params.ID, Characters: max(params.Characters, 0)})
}

func (e *editor) dismiss(params offerParams) {
	e.push.Handle(engine.Event{Kind: engine.Dismissed, ID: params.ID})
}

func (e *editor) cycle(params offerParams) {
	e.push.Handle(engine.Event{Kind: engine.Cycled, Step: min(max(params.Step, -1), 1)})
}

// A suggestion with no edits clears the screen.
type suggestion struct {
	ID      int    `json:"id"`
	URI     string `json:"uri,omitempty"`
	Path    string `json:"path,omitempty"`
	Version int    `json:"version"`
	// From is the file to show it in, when that is not URI.
	From string `json:"from,omitempty"`
	// Kind is "ghost" or "edit".
	Kind   string          `json:"kind,omitempty"`
	Manual bool            `json:"manual,omitempty"`
	Edits  []suggestedEdit `json:"edits"`
	// Next follows once all of Edits are accepted. Its positions are for the text as it is then, and its version means nothing.
	Next *suggestion `json:"next,omitempty"`
}

type suggestedEdit struct {
	Range Range `json:"range"`
	// Old is the text in Range, which the editor checks before it applies Text.
	Old  string `json:"old"`
	Text string `json:"text"`
}

// show may run on any goroutine, so it reads only fields that never change.
func (e *editor) show(offer engine.Suggestion) {
	e.conn.Notify("snek/suggestion", e.suggestionOf(offer))
}

func (e *editor) suggestionOf(offer engine.Suggestion) *suggestion {
	file := offer.File
	out := suggestion{
		ID: offer.ID, URI: file.URI, Path: file.Path, Version: file.Version,
		From: offer.From(), Manual: offer.Manual, Edits: []suggestedEdit{},
	}
	for _, edit := range offer.Step {
		out.Kind = "edit"
		out.Edits = append(out.Edits, suggestedEdit{
			Range: e.encoding.span(file.Doc, edit), Old: file.Doc.Slice(edit.Start, edit.End), Text: edit.Text,
		})
	}
	if offer.Ghost() != "" {
		out.Kind = "ghost"
	}
	if offer.Next != nil {
		out.Next = e.suggestionOf(*offer.Next)
	}
	return &out
}
