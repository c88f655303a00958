package lsp

import (
	"context"
	"encoding/json"
	"strings"

	"snek/server/internal/engine"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

type pullParams struct {
	TextDocument documentID         `json:"textDocument"`
	Position     position.Position  `json:"position"`
	Indent       text.IndentSetting `json:"formattingOptions"`
	Context      struct {
		// TriggerKind is 1 when the user asked.
		TriggerKind int `json:"triggerKind"`
		// Selected is the item chosen in the editor's completion menu, if any.
		Selected *struct {
			Range position.Range `json:"range"`
			Text  string         `json:"text"`
		} `json:"selectedCompletionInfo"`
	} `json:"context"`
}

// pull asks an engine, and has render turn its suggestion, possibly the zero one, into the result.
func (c *client) pull(kind engine.Kind, params pullParams, render func(document, engine.Suggestion) any) (any, error) {
	if params.TextDocument.URI == "" {
		return nil, InvalidParams("params.textDocument.uri is missing")
	}
	if params.Indent.TabSize > 0 {
		params.Indent.Default = true // These editors do not say whether anyone chose the setting.
		c.editor.SetIndent(params.TextDocument.URI, params.Indent)
	}
	doc := c.document(params.TextDocument.URI)
	if !doc.usable {
		return render(document{}, engine.Suggestion{}), nil
	}
	view := engine.View{File: doc.File, Cursor: c.encoding.Offset(doc.Doc, params.Position), Typing: kind == engine.GhostText}
	c.editor.Move(doc.URI, view.Cursor)
	ch := [...]channel{engine.GhostText: pulledGhosts, engine.NextEdit: pulledEdits}[kind]
	reply, stop := c.delivery.use(ch).Pull(view, engine.Request{Kind: kind, Manual: params.Context.TriggerKind == 1})
	return Later(func(ctx context.Context) (any, error) {
		select {
		case offer := <-reply:
			return render(doc, offer), nil
		case <-ctx.Done():
			stop()
			return nil, ctx.Err()
		}
	}), nil
}

type inlineItem struct {
	InsertText string `json:"insertText"`
	// Range is left out of a plain insertion unless the client needs it. That lets Neovim repeat it with a dot.
	Range *position.Range `json:"range,omitempty"`
}

// needsRange reports whether a client fails on an item with no range: lsp-mode, and those written for GitHub's Copilot
// server, which name themselves in their options. So does Neovim's usual set-up for that server, but it needs none.
func needsRange(params initializeParams) bool {
	if params.ClientInfo.Name == "emacs" {
		return true
	}
	var options struct {
		Plugin json.RawMessage `json:"editorPluginInfo"`
	}
	return json.Unmarshal(params.Options, &options) == nil && options.Plugin != nil && params.ClientInfo.Name != "Neovim"
}

func (c *client) inlineCompletion(params pullParams) (any, error) {
	return c.pull(engine.GhostText, params, func(doc document, offer engine.Suggestion) any {
		items := []inlineItem{}
		switch ghost, selected := offer.Ghost(), params.Context.Selected; {
		case ghost == "":
		case selected == nil && c.needsRange:
			at := offer.Step[0].Start
			items = append(items, inlineItem{InsertText: doc.outgoing(ghost), Range: new(c.encoding.Range(doc.Doc, at, at))})
		case selected == nil:
			items = append(items, inlineItem{InsertText: doc.outgoing(ghost)})
		default:
			// An item must share the range of the menu's choice, and extend its text.
			whole := doc.Doc.Slice(c.encoding.Offset(doc.Doc, selected.Range.Start), offer.Step[0].Start) + ghost
			if strings.HasPrefix(whole, selected.Text) {
				items = append(items, inlineItem{InsertText: doc.outgoing(whole), Range: &selected.Range})
			}
		}
		return map[string]any{"items": items}
	})
}

type inlineEdit struct {
	Text         string         `json:"text"`
	TextDocument documentID     `json:"textDocument"`
	Range        position.Range `json:"range"`
}

// inlineEdit gives one edit for each stage, the nearest first.
func (c *client) inlineEdit(params pullParams) (any, error) {
	c.pullsEdits = true
	return c.pull(engine.NextEdit, params, func(doc document, offer engine.Suggestion) any {
		edits := []inlineEdit{}
		for _, stage := range offer.Stages {
			edit := text.Combine(doc.Doc, stage)
			edits = append(edits, inlineEdit{
				Text:         doc.outgoing(edit.Text),
				TextDocument: documentID{URI: doc.URI, Version: &doc.Version},
				Range:        c.encoding.Range(doc.Doc, edit.Start, edit.End),
			})
		}
		return map[string]any{"edits": edits}
	})
}

// InlineParams is a snek/inline request.
type InlineParams struct {
	URI string `json:"uri"`
	position.Position
	Language string `json:"language_id"`
}

// InlineResult is the answer to snek/inline.
type InlineResult struct {
	Text string `json:"text"`
	// Excluded gives the reason when the provider may not have the file.
	Excluded string `json:"excluded,omitempty"`
}

// inline asks the configured provider itself, with no cache and no fallback, so that its failure shows.
func (c *client) inline(params InlineParams) (any, error) {
	doc := c.document(params.URI)
	switch {
	case !doc.isOpen:
		return nil, InvalidParams("the document is not open: send textDocument/didOpen first")
	case params.Line < 0 || params.Character < 0:
		return nil, InvalidParams("line and character count from 0")
	}
	if params.Language != "" {
		doc.Language = params.Language
	}
	return Later(func(ctx context.Context) (any, error) {
		ghost, excluded, err := c.editor.Complete(ctx, doc.File, c.encoding.Offset(doc.Doc, params.Position))
		return InlineResult{Text: doc.outgoing(ghost), Excluded: excluded}, err
	}), nil
}
