package lsp

import (
	"snek/server/internal/engine"
	"snek/server/internal/position"
	"snek/server/internal/stage"
	"snek/server/internal/text"
	"snek/server/internal/trim"
)

// viewParams is where the user is. An empty URI means nowhere that takes suggestions.
type viewParams struct {
	URI      string             `json:"uri"`
	Position position.Position  `json:"position"`
	Typing   bool               `json:"typing"`
	Ghost    bool               `json:"ghost"`
	Edits    bool               `json:"edits"`
	Top      int                `json:"top"`
	Bottom   int                `json:"bottom"`
	Rows     int                `json:"rows"`
	Indent   text.IndentSetting `json:"formattingOptions"`
}

func (c *client) view(params viewParams) engine.View {
	c.editor.SetIndent(params.URI, params.Indent)
	doc := c.document(params.URI)
	if !doc.usable {
		return engine.View{}
	}
	return engine.View{
		File:     doc.File,
		Cursor:   c.encoding.Offset(doc.Doc, params.Position),
		Viewport: stage.Viewport{Top: params.Top, Bottom: params.Bottom, Rows: max(params.Rows, 0)},
		Typing:   params.Typing, AutoGhost: params.Ghost, AutoEdit: params.Edits,
	}
}

func (c *client) didMove(params viewParams) {
	view := c.view(params)
	if view.File.URI != "" {
		c.editor.Move(view.File.URI, view.Cursor)
	}
	c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Moved, View: view})
	c.editor.Semantic().Moved()
}

func (c *client) trigger(params struct {
	View viewParams `json:"view"`
	// Kind is "ghost" or "edit".
	Kind string `json:"kind"`
},
) {
	request := engine.Request{Kind: engine.GhostText, Manual: true}
	if params.Kind == "edit" || !params.View.Typing {
		request.Kind = engine.NextEdit
	}
	if view := c.view(params.View); view.File.URI != "" {
		c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Triggered, View: view, Request: request})
	}
}

type suggestionParams struct {
	ID int `json:"id"`
	// Characters counts the non-blank characters that an accept inserts.
	Characters int `json:"characters"`
	// Step is 1 for the next alternative and -1 for the previous one.
	Step int `json:"step"`
}

func (c *client) shown(params suggestionParams) {
	c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Shown, ID: params.ID})
}

func (c *client) accept(params suggestionParams) {
	c.accepting = true
	c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Accepted, ID: params.ID, Characters: max(params.Characters, 0)})
}

func (c *client) dismiss(params suggestionParams) {
	c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Dismissed, ID: params.ID})
}

func (c *client) cycle(params suggestionParams) {
	c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Cycled, Step: min(max(params.Step, -1), 1)})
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
	// Closers belongs after accepted ghost text, in an editor that pairs brackets and quotes as they are typed.
	Closers string `json:"closers,omitempty"`
	// Remaining, Note and Stay are those of predict.Prediction.
	Remaining int    `json:"remaining,omitempty"`
	Note      string `json:"note,omitempty"`
	Stay      bool   `json:"stay,omitempty"`
	// Next follows once all of Edits are accepted. Its positions are for the text as it is then, and its version means nothing.
	Next *suggestion `json:"next,omitempty"`
}

type suggestedEdit struct {
	Range position.Range `json:"range"`
	// Old is the text in Range, which the editor checks before it applies Text.
	Old  string `json:"old"`
	Text string `json:"text"`
}

func (c *client) suggestedEdits(doc text.Doc, edits []text.Edit) []suggestedEdit {
	out := []suggestedEdit{}
	for _, edit := range edits {
		out = append(out, suggestedEdit{Range: c.encoding.Range(doc, edit.Start, edit.End), Old: doc.Slice(edit.Start, edit.End), Text: edit.Text})
	}
	return out
}

// show may run on any goroutine, so it reads only fields that never change.
func (c *client) show(offer engine.Suggestion) {
	c.conn.Notify("snek/suggestion", c.suggestionOf(offer))
}

func (c *client) suggestionOf(offer engine.Suggestion) *suggestion {
	file := offer.File
	out := suggestion{
		ID: offer.ID, URI: file.URI, Path: file.Path, Version: file.Version,
		From: offer.From(), Manual: offer.Manual, Edits: c.suggestedEdits(file.Doc, offer.Step),
		Remaining: offer.Prediction.Remaining, Note: offer.Prediction.Note, Stay: offer.Prediction.Stay,
	}
	if len(offer.Step) > 0 {
		out.Kind = "edit"
	}
	if ghost := offer.Ghost(); ghost != "" {
		out.Kind, out.Closers = "ghost", trim.Closers(file, offer.Step[0].Start, ghost)
	}
	if offer.Next != nil {
		out.Next = c.suggestionOf(*offer.Next)
	}
	return &out
}
