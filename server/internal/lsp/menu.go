package lsp

import (
	"context"
	"strings"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

const (
	// menuDeadline is the longest that a completion menu waits for a model.
	menuDeadline = 60 * time.Millisecond
	maxWordBytes = 256
	maxLabel     = 60
)

// menuTriggers open the menu where no word is being typed.
var menuTriggers = strings.Split(" .(,=:[{<>", "")

type textEdit struct {
	Range   position.Range `json:"range"`
	NewText string         `json:"newText"`
}

type menuItem struct {
	Label         string   `json:"label"`
	Detail        string   `json:"detail"`
	Documentation string   `json:"documentation,omitempty"`
	FilterText    string   `json:"filterText"`
	TextEdit      textEdit `json:"textEdit"`
	// Format is always plain text, never a snippet, and Mode keeps its indentation as it is.
	Format int `json:"insertTextFormat"`
	Mode   int `json:"insertTextMode"`
}

// A menu is always incomplete, so that the editor asks again on the next key.
type menu struct {
	Incomplete bool       `json:"isIncomplete"`
	Items      []menuItem `json:"items"`
}

// completion serves ghost text as a menu item. A model that misses the deadline
// goes on, and its answer serves a later key; meanwhile the built-in predictor answers.
func (c *client) completion(params pullParams) (any, error) {
	doc := c.document(params.TextDocument.URI)
	if !doc.usable {
		return menu{Items: []menuItem{}}, nil
	}
	view := engine.View{File: doc.File, Cursor: c.encoding.Offset(doc.Doc, params.Position), Typing: true}
	// Editors call it "invoked" when they open the menu by themselves, so it never counts as manual.
	ghosts := c.delivery.use(pulledGhosts)
	reply, _ := ghosts.Pull(view, engine.Request{Kind: engine.GhostText})
	return Later(func(ctx context.Context) (any, error) {
		offer, err := awaitForMenu(ctx, ghosts, reply)
		return menu{Incomplete: true, Items: c.menuItems(doc, view.Cursor, offer.Ghost())}, err
	}), nil
}

// awaitForMenu returns the reply, or after the deadline the engine's built-in suggestion.
func awaitForMenu(ctx context.Context, ghosts *engine.Engine, reply <-chan engine.Suggestion) (engine.Suggestion, error) {
	select {
	case offer := <-reply:
		return offer, nil
	case <-ctx.Done():
		return engine.Suggestion{}, ctx.Err()
	case <-time.After(menuDeadline):
		return ghosts.Fallback(), nil
	}
}

// menuItems puts the word before the cursor in front of the ghost text, as menus filter by it.
func (c *client) menuItems(doc document, cursor int, ghost string) []menuItem {
	if c.params.ClientInfo.Name == "Vim" {
		ghost, _, _ = strings.Cut(ghost, "\n") // Its menu would insert a line break as a NUL.
	}
	if strings.TrimSpace(ghost) == "" {
		return []menuItem{}
	}
	before := doc.Doc.Slice(cursor-maxWordBytes, cursor)
	word := before[len(strings.TrimRightFunc(before, text.IsWordRune)):]
	whole := word + ghost
	firstLine, _, several := strings.Cut(whole, "\n")
	item := menuItem{
		Label: oneLine(whole, maxLabel), Detail: "snek", FilterText: firstLine, Format: 1, Mode: 1,
		TextEdit: textEdit{
			Range:   c.encoding.Range(doc.Doc, cursor-len(word), cursor),
			NewText: doc.outgoing(whole),
		},
	}
	if several {
		item.Documentation = whole
	}
	return []menuItem{item}
}

// oneLine folds white space, and cuts the text after limit characters.
func oneLine(s string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}
