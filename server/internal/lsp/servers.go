package lsp

import (
	"context"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/rename"
	"snek/server/internal/text"
)

// answerTimeout is a little longer than the 5 s that an editor has to answer snek/languageServer.
const answerTimeout = 6 * time.Second

// servers returns the way to the editor's language servers, or the zero Client if it offers none.
func (c *client) servers() langserver.Client {
	if !c.capabilities.Experimental.LanguageServers {
		return langserver.Client{}
	}
	return langserver.Client{Encoding: c.encoding, Ask: func(ctx context.Context, question langserver.Question) []langserver.Answer {
		ctx, cancel := context.WithTimeout(ctx, answerTimeout)
		defer cancel()
		var answers []langserver.Answer
		if err := c.conn.rpc.Call(ctx, "snek/languageServer", question, &answers); err != nil {
			return nil
		}
		return answers
	}}
}

// informed has the suggestions that arrive unasked reconsidered.
func (c *client) informed() {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	for ch, running := range c.delivery.running() {
		if ch == pushed || ch == hinted {
			running.Handle(engine.Event{Kind: engine.Informed})
		}
	}
}

// offerJump may run on any goroutine, so it reads only fields that never change.
func (c *client) offerJump(from text.File, jump predict.Jump) {
	if c.capabilities.Experimental.Push {
		c.conn.Notify("snek/jump", map[string]any{
			"from": from.URI, "version": from.Version, "uri": jump.File.URI, "path": jump.File.Path,
			"position": c.encoding.Position(jump.File.Doc, jump.Offset), "message": jump.Message,
		})
	}
}

func (c *client) referencesListed(params struct {
	TextDocument documentID          `json:"textDocument"`
	Position     position.Position   `json:"position"`
	Definition   []langserver.Answer `json:"definition"`
	References   []langserver.Answer `json:"references"`
},
) {
	if id := params.TextDocument; id.Version != nil {
		c.editor.Semantic().Listed(rename.References{
			URI: id.URI, Version: *id.Version, Position: params.Position, Definition: params.Definition, References: params.References,
		})
	}
}

type fileEdits struct {
	URI   string          `json:"uri"`
	Path  string          `json:"path"`
	Edits []suggestedEdit `json:"edits"`
}

// renameAll gives all that is left of the rename that a suggestion is a step of, and counts the suggestion as accepted.
func (c *client) renameAll(params suggestionParams) (any, error) {
	files, characters := []fileEdits{}, 0
	if offer := c.delivery.suggestion(pushed); offer.ID == params.ID {
		for _, left := range c.editor.Semantic().Remaining(offer.Prediction) {
			files = append(files, fileEdits{left.File.URI, left.File.Path, c.suggestedEdits(left.File.Doc, left.Edits)})
			for _, edit := range left.Edits {
				characters += text.NonBlankCount(edit.Text)
			}
		}
	}
	if len(files) > 0 {
		c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Accepted, ID: params.ID, Characters: characters})
		// The edits may all be in other files, and then no change would end the suggestion.
		c.delivery.use(pushed).Handle(engine.Event{Kind: engine.Dismissed, ID: params.ID})
	}
	return map[string]any{"files": files}, nil
}
