package lsp

import (
	"context"
	"strings"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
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
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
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
func (e *editor) completion(params pullParams) (any, error) {
	open := e.documents[params.TextDocument.URI]
	if !open.usable() {
		return menu{Items: []menuItem{}}, nil
	}
	doc := *open
	view := engine.View{File: doc.File, Cursor: e.encoding.offset(doc.Doc, params.Position), Typing: true}
	// Editors call it "invoked" when they open the menu by themselves, so it never counts as manual.
	reply, _ := e.pull[engine.GhostText].Pull(view, engine.Request{Kind: engine.GhostText})
	return Later(func(ctx context.Context) (any, error) {
		var ghost string
		select {
		case offer := <-reply:
			ghost = offer.Ghost()
		case <-time.After(menuDeadline):
			guess, _ := e.advisor.Predict(ctx, engine.Job{Source: engine.Builtin, View: view}, func(predict.Prediction) {})
			if len(guess.Edits) > 0 {
				ghost = guess.Edits[0].Text
			}
		}
		return menu{Incomplete: true, Items: e.menuItems(doc, view.Cursor, ghost)}, nil
	}), nil
}

// menuItems puts the word before the cursor in front of the ghost text, as menus filter by it.
func (e *editor) menuItems(doc document, cursor int, ghost string) []menuItem {
	if e.client.ClientInfo.Name == "Vim" {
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
			Range:   Range{e.encoding.position(doc.Doc, cursor-len(word)), e.encoding.position(doc.Doc, cursor)},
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
