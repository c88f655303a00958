package lsp

import (
	"time"

	"snek/server/internal/engine"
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
		Range *Range `json:"range"`
		Text  string `json:"text"`
	} `json:"contentChanges"`
	// View is where the changes left the user, from an editor that says so.
	View *viewParams `json:"view"`
}

func (e *editor) didChange(params didChangeParams) (any, error) {
	doc := e.documents[params.TextDocument.URI]
	if doc == nil {
		return nil, InvalidParams("the document is not open")
	}
	if params.TextDocument.Version != nil {
		doc.Version = *params.TextDocument.Version
	}
	before := doc.Doc
	for _, change := range params.Changes {
		edit := text.Edit{End: doc.Doc.Len(), Text: doc.incoming(change.Text, change.Range == nil)}
		if change.Range != nil {
			start, end := e.encoding.offset(doc.Doc, change.Range.Start), e.encoding.offset(doc.Doc, change.Range.End)
			edit.Start, edit.End = min(start, end), max(start, end)
		}
		if doc.Doc.Len()+edit.Growth() > maxDocument {
			e.drop(doc.URI)
			e.warn("no suggestions in " + doc.Path + ": it is over the size limit of 16 MiB")
			return nil, nil
		}
		for _, part := range split(doc.Doc, edit.Minimal(doc.Doc)) {
			e.apply(doc, part)
		}
	}
	e.accepting = false
	if params.View != nil && doc.Doc != before {
		e.push.Handle(engine.Event{Kind: engine.Edited, View: e.view(*params.View)})
	} else if params.View != nil {
		e.didMove(*params.View)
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

// apply makes one edit to a document, and lets the providers and the engines that get no view follow it.
func (e *editor) apply(doc *document, edit text.Edit) {
	change := text.Change{Before: doc.File, Edit: edit, At: time.Now(), Accepted: e.accepting}
	doc.Doc = doc.Doc.Apply(edit)
	change.After = doc.File
	if !doc.usable() {
		return
	}
	ghosts, edits := e.pull[engine.GhostText], e.pull[engine.NextEdit]
	for _, follower := range []*engine.Engine{ghosts, edits, e.hints.engine} {
		if offer := follower.Suggestion(); offer.TakenBy(change) {
			change.Accepted = true
			follower.Handle(engine.Event{Kind: engine.Accepted, ID: offer.ID, Characters: text.NonBlankCount(edit.Text)})
		}
	}
	e.advisor.Changed(change)
	view := engine.View{File: doc.File, Cursor: edit.Start + len(edit.Text)}
	edits.Handle(engine.Event{Kind: engine.Edited, View: view})
	view.Typing = true
	ghosts.Handle(engine.Event{Kind: engine.Edited, View: view})
	view.AutoEdit = e.usesHints()
	e.hints.engine.Handle(engine.Event{Kind: engine.Edited, View: view})
}
