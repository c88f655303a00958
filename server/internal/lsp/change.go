package lsp

import (
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

const (
	// maxDocument is the largest text that gets suggestions.
	maxDocument = 16 << 20
	// A change to at most maxSplitBytes is recorded hunk by hunk, if it has at most maxSplitHunks.
	maxSplitBytes = 256 << 10
	maxSplitHunks = 16
)

type didChangeParams struct {
	TextDocument documentID `json:"textDocument"`
	Changes      []struct {
		// Range is nil when Text is the whole document.
		Range *position.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
	// View is where the changes left the user, from an editor that says so.
	View *viewParams `json:"view"`
}

func (c *client) didChange(params didChangeParams) (any, error) {
	doc := c.document(params.TextDocument.URI)
	if !doc.isOpen {
		return nil, InvalidParams("the document is not open")
	}
	if version := params.TextDocument.Version; version != nil {
		doc.Version = *version
	}
	before := doc.Doc
	for _, change := range params.Changes {
		edit := text.Edit{End: doc.Doc.Len(), Text: c.files[doc.URI].incoming(change.Text, change.Range == nil || doc.Doc.Lines() == 1)}
		if change.Range != nil {
			edit.Start, edit.End = c.encoding.Offsets(doc.Doc, *change.Range)
		}
		if doc.Doc.Len()+edit.Growth() > maxDocument {
			c.close(doc.URI)
			c.warn("no suggestions in " + doc.Path + ": it is over the size limit of 16 MiB")
			return nil, nil
		}
		for _, part := range split(doc.Doc, edit.Minimal(doc.Doc)) {
			doc.File = c.apply(doc, part)
		}
	}
	c.accepting = false
	if doc.Doc == before {
		c.editor.SetVersion(doc.URI, doc.Version)
	} else if edited := c.conn.workspace.Edited; edited != nil {
		edited(c.editor.Snapshot().Document(doc.URI).Verdict)
	}
	if params.View != nil && doc.Doc != before {
		c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Edited, View: c.view(*params.View)})
	} else if params.View != nil {
		c.didMove(*params.View)
	}
	return nil, nil
}

// split cuts an edit into its separate places, each to be applied after the one before.
func split(doc text.Doc, edit text.Edit) []text.Edit {
	if edit.IsEmpty() {
		return nil
	}
	if doc.LineAt(edit.End)-doc.LineAt(edit.Start) < 2 || edit.End-edit.Start+len(edit.Text) > maxSplitBytes {
		return []text.Edit{edit}
	}
	hunks := edit.Hunks(doc)
	if len(hunks) < 2 || len(hunks) > maxSplitHunks {
		return []text.Edit{edit}
	}
	growth := 0
	for i, hunk := range hunks {
		hunks[i] = hunk.Minimal(doc).Moved(growth)
		growth += hunk.Growth()
	}
	return hunks
}

// apply makes one edit to a document and returns the result. An editor that is not pushed
// to reports neither its view nor its accepts, so its engines get both from the edit.
func (c *client) apply(doc document, edit text.Edit) text.File {
	change := text.Change{Before: doc.File, After: doc.File, Edit: edit, At: time.Now(), Accepted: c.accepting}
	change.After.Doc = doc.Doc.Apply(edit)
	if !doc.usable {
		c.editor.Change(change)
		return change.After
	}
	c.updateHints()
	for ch, running := range c.delivery.running() {
		if ch == pushed && (c.accepting || !c.capabilities.Experimental.InferAccepts) {
			continue
		}
		if suggestion := running.Suggestion(); (ch != pushed || suggestion.Ghost() != "") && suggestion.TakenBy(change) {
			change.Accepted = true
			running.Handle(engine.Event{Kind: engine.Accepted, ID: suggestion.ID, Characters: text.NonBlankCount(edit.Text)})
		}
	}
	c.editor.Change(change)
	for ch, running := range c.delivery.running() {
		if ch != pushed {
			view := engine.View{File: change.After, Cursor: edit.Start + len(edit.Text), Typing: ch != pulledEdits, AutoEdit: ch == hinted}
			running.Handle(engine.Event{Kind: engine.Edited, View: view})
		}
	}
	return change.After
}
