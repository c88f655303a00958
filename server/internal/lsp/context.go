package lsp

import (
	"context"

	"snek/server/internal/editor"
	"snek/server/internal/engine"
	"snek/server/internal/gather"
)

// maxNotes bounds each list in snek/diagnostics and snek/scope.
const maxNotes = 200

func bounded[T any](list []T) []T { return list[:min(len(list), maxNotes)] }

// current returns the document that a note is about, unless its lines have moved since.
func (c *client) current(id documentID) (document, bool) {
	doc := c.document(id.URI)
	return doc, doc.usable && (id.Version == nil || *id.Version == doc.Version)
}

func (c *client) diagnosed(params struct {
	TextDocument documentID          `json:"textDocument"`
	Diagnostics  []gather.Diagnostic `json:"diagnostics"`
},
) {
	if doc, ok := c.current(params.TextDocument); ok {
		c.editor.SetDiagnostics(doc.URI, &gather.Diagnostics{Doc: doc.Doc, List: bounded(params.Diagnostics)})
	}
}

func (c *client) scoped(params struct {
	TextDocument documentID     `json:"textDocument"`
	Enclosing    []gather.Lines `json:"enclosing"`
	Siblings     []gather.Lines `json:"siblings"`
	Imports      []gather.Lines `json:"imports"`
},
) {
	if doc, ok := c.current(params.TextDocument); ok {
		c.editor.SetScope(doc.URI, &gather.Scope{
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
	editor.Prompt
	// Text is the same, laid out for people.
	Text string `json:"text,omitempty"`
}

func (c *client) prompt(params PromptParams) (any, error) {
	doc := c.document(params.URI)
	if !doc.isOpen {
		return nil, InvalidParams("the document is not open: send textDocument/didOpen first")
	}
	kind := engine.GhostText
	if params.Edit {
		kind = engine.NextEdit
	}
	return Later(func(ctx context.Context) (any, error) {
		p, err := c.editor.Explain(ctx, kind, doc.File, c.encoding.offset(doc.Doc, params.Position))
		return PromptResult{p, p.Report()}, err
	}), nil
}
