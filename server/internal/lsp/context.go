package lsp

import (
	"context"

	"snek/server/internal/advisor"
	"snek/server/internal/engine"
	"snek/server/internal/gather"
)

// maxNotes bounds each list in snek/diagnostics and snek/scope.
const maxNotes = 200

func bounded[T any](list []T) []T { return list[:min(len(list), maxNotes)] }

// current returns the document that a note is about, unless its lines have moved since.
func (e *editor) current(id documentID) *document {
	if doc := e.documents[id.URI]; doc.usable() && (id.Version == nil || *id.Version == doc.Version) {
		return doc
	}
	return nil
}

func (e *editor) diagnosed(params struct {
	TextDocument documentID          `json:"textDocument"`
	Diagnostics  []gather.Diagnostic `json:"diagnostics"`
},
) {
	if doc := e.current(params.TextDocument); doc != nil {
		e.advisor.Diagnosed(doc.URI, &gather.Diagnostics{Doc: doc.Doc, List: bounded(params.Diagnostics)})
	}
}

func (e *editor) scoped(params struct {
	TextDocument documentID     `json:"textDocument"`
	Enclosing    []gather.Lines `json:"enclosing"`
	Siblings     []gather.Lines `json:"siblings"`
	Imports      []gather.Lines `json:"imports"`
},
) {
	if doc := e.current(params.TextDocument); doc != nil {
		e.advisor.Scoped(doc.URI, &gather.Scope{
			Doc: doc.Doc, Enclosing: bounded(params.Enclosing), Siblings: bounded(params.Siblings), Imports: bounded(params.Imports),
		})
	}
}

// PromptParams is a snek/prompt request.
type PromptParams struct {
	URI string `json:"uri"`
	Position
	// Edit asks for the next-edit prompt, and not that of ghost text.
	Edit bool `json:"edit"`
}

// PromptResult is the answer to snek/prompt.
type PromptResult struct {
	advisor.Prompt
	// Text is the same, laid out for people.
	Text string `json:"text,omitempty"`
}

func (e *editor) prompt(params PromptParams) (any, error) {
	result := func(p advisor.Prompt) PromptResult { return PromptResult{p, p.Report()} }
	doc := e.documents[params.URI]
	switch {
	case doc == nil:
		return nil, InvalidParams("the document is not open: send textDocument/didOpen first")
	case !doc.usable():
		return result(advisor.Prompt{Note: "nothing is sent for this file: " + doc.verdict.Excluded, Sources: []gather.Part{}}), nil
	}
	goal, file, cursor := engine.GhostText, doc.File, e.encoding.offset(doc.Doc, params.Position)
	if params.Edit {
		goal = engine.NextEdit
	}
	return Later(func(ctx context.Context) (any, error) {
		p, err := e.advisor.Explain(ctx, goal, file, cursor)
		return result(p), err
	}), nil
}
