package lsp

import (
	"fmt"
	"slices"

	"snek/server/internal/engine"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

const maxHintQuote = 80

type diagnostic struct {
	Range    position.Range `json:"range"`
	Severity int            `json:"severity"`
	Source   string         `json:"source"`
	Message  string         `json:"message"`
}

// describe says what the lines of a suggestion's step would become.
func describe(offer engine.Suggestion) string {
	doc, edit := offer.File.Doc, text.Combine(offer.File.Doc, offer.Step)
	first, last := doc.LineAt(edit.Start), doc.LineAt(edit.End)
	if edit.Start == doc.LineStart(first) && edit.End == doc.LineStart(last) && last > first && edit.Text == "" {
		return "delete " + oneLine(doc.Slice(edit.Start, edit.End), maxHintQuote)
	}
	if edit.Start == edit.End && edit.Start == doc.LineStart(first) && edit.Text[len(edit.Text)-1] == '\n' {
		return "add " + oneLine(edit.Text, maxHintQuote)
	}
	start, end := max(doc.LineStart(first), edit.Start-maxHintQuote/2), min(doc.LineEnd(last), edit.End+maxHintQuote)
	return "→ " + oneLine(doc.Slice(start, edit.Start)+edit.Text+doc.Slice(edit.End, end), maxHintQuote)
}

func (c *client) hintFor(offer engine.Suggestion) diagnostic {
	const hint = 4
	edit := text.Combine(offer.File.Doc, offer.Step)
	return diagnostic{Range: c.encoding.Range(offer.File.Doc, edit.Start, edit.End), Severity: hint, Source: "snek", Message: describe(offer)}
}

// hintPublisher serves next edits to an editor that cannot ask for them: as a hint diagnostic
// at the place, which a code action applies. The function runs under the engine's lock, on any goroutine.
func (c *client) hintPublisher() showFunc {
	publish := func(uri string, diagnostics ...diagnostic) {
		c.conn.Notify("textDocument/publishDiagnostics", map[string]any{"uri": uri, "diagnostics": append([]diagnostic{}, diagnostics...)})
	}
	published := ""
	return func(offer engine.Suggestion) {
		if published != "" && published != offer.File.URI {
			publish(published)
		}
		if published = offer.File.URI; len(offer.Step) > 0 {
			publish(offer.File.URI, c.hintFor(offer))
			go c.hintShown(offer.ID)
		}
	}
}

func (c *client) hintShown(id int) {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	if running := c.delivery.engines[hinted]; running != nil {
		running.Handle(engine.Event{Kind: engine.Shown, ID: id})
	}
}

// updateHints starts or stops the hints, as the settings and the editor's requests so far call for.
func (c *client) updateHints() {
	if c.usesHints() {
		c.delivery.use(hinted)
	} else {
		c.delivery.stop(hinted)
	}
}

// enterHinted lets a suggestion for a file that was not open follow the user there.
func (c *client) enterHinted(doc document) {
	if doc.usable && c.delivery.suggestion(hinted).File.URI == doc.URI {
		c.delivery.use(hinted).Handle(engine.Event{Kind: engine.Moved, View: engine.View{File: doc.File, Typing: true, AutoEdit: true}})
	}
}

// codeAction offers the next edit from anywhere in its file, so that the user need not travel to it.
func (c *client) codeAction(params struct {
	TextDocument documentID `json:"textDocument"`
	Context      struct {
		Only []string `json:"only"`
	} `json:"context"`
},
) (any, error) {
	const kind = "quickfix"
	doc, offer := c.document(params.TextDocument.URI), c.delivery.suggestion(hinted)
	// An editor that asks for other kinds may apply them unseen, as on saving.
	otherKinds := len(params.Context.Only) > 0 && !slices.Contains(params.Context.Only, kind)
	if !doc.usable || otherKinds || len(offer.Step) == 0 || offer.File.URI != doc.URI || offer.File.Doc != doc.Doc {
		return []any{}, nil
	}
	hint, edit := c.hintFor(offer), text.Combine(doc.Doc, offer.Step)
	edits := []textEdit{{Range: hint.Range, NewText: doc.outgoing(edit.Text)}}
	change := map[string]any{"changes": map[string]any{doc.URI: edits}}
	if c.capabilities.Workspace.WorkspaceEdit.Versioned {
		versioned := map[string]any{"textDocument": documentID{URI: doc.URI, Version: &doc.Version}, "edits": edits}
		change = map[string]any{"documentChanges": []any{versioned}}
	}
	return []any{map[string]any{
		"title": fmt.Sprintf("snek: line %d %s", hint.Range.Start.Line+1, hint.Message),
		"kind":  kind, "diagnostics": []diagnostic{hint}, "edit": change,
	}}, nil
}
