package langserver

import (
	"context"
	"encoding/json"
	"strings"

	"snek/server/internal/text"
)

// LSP's kinds of completion item that name nothing in the program.
const (
	plainTextKind = 1
	keywordKind   = 14
	snippetKind   = 15
)

// A Name is one that may stand at a place.
type Name struct {
	Text    string
	Keyword bool
	// Import holds the edits that the name needs first, if it is not yet in scope.
	Import []text.Edit
}

type completionItem struct {
	Label string     `json:"label"`
	Kind  int        `json:"kind"`
	Edits []textEdit `json:"additionalTextEdits"`
}

// Names returns what the servers would complete at an offset, and whether any of them answered.
// Servers filter by the part of a word before the offset, so the start of a word gives all.
func (c Client) Names(ctx context.Context, via string, file text.File, offset int) (names []Name, answered bool) {
	answers := c.askAt(ctx, via, "textDocument/completion", file, offset, map[string]any{})
	for _, answer := range answers {
		var list struct{ Items []completionItem }
		if json.Unmarshal(answer.Result, &list.Items) != nil {
			_ = json.Unmarshal(answer.Result, &list)
		}
		for _, item := range list.Items {
			// A label may carry a marker or a signature, as in "•size()", or be a path, as in "engine.Start".
			label := strings.TrimLeftFunc(item.Label, func(r rune) bool { return !text.IsWordRune(r) })
			rest := strings.TrimLeftFunc(label, text.IsWordRune)
			if name := strings.TrimSuffix(label, rest); name != "" && item.Kind != plainTextKind && item.Kind != snippetKind {
				names = append(names, Name{name, item.Kind == keywordKind, editsIn(file.Doc, item.Edits, answer.Encoding)})
			}
		}
	}
	return names, len(answers) > 0
}
