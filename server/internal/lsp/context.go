package lsp

import (
	"context"

	"snek/server/internal/editor"
	"snek/server/internal/engine"
	"snek/server/internal/gather"
	"snek/server/internal/langserver"
	"snek/server/internal/position"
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
	TextDocument documentID `json:"textDocument"`
	Diagnostics  []struct {
		gather.Diagnostic
		// Range is nil from an editor that gives only the line.
		Range *position.Range `json:"range"`
	} `json:"diagnostics"`
},
) {
	var lines []gather.Diagnostic
	var ranges []langserver.Diagnostic
	for _, d := range bounded(params.Diagnostics) {
		if lines = append(lines, d.Diagnostic); d.Range != nil {
			ranges = append(ranges, langserver.Diagnostic{Range: *d.Range, Severity: d.Severity, Message: d.Message})
		}
	}
	doc, ok := c.current(params.TextDocument)
	if ok {
		c.editor.SetDiagnostics(doc.URI, &gather.Diagnostics{Doc: doc.Doc, List: lines})
	}
	if ok || !doc.isOpen {
		c.editor.Semantic().Diagnosed(params.TextDocument.URI, ranges)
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
	position.Position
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
		p, err := c.editor.Explain(ctx, kind, doc.File, c.encoding.Offset(doc.Doc, params.Position))
		return PromptResult{p, p.Report()}, err
	}), nil
}
