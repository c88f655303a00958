package langserver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"snek/server/internal/position"
	"snek/server/internal/text"
)

// A QuickFix is a code action's edits to the file that was asked about. Its command is ignored.
type QuickFix struct {
	Title     string
	Preferred bool
	Edits     []text.Edit
}

type codeAction struct {
	Title     string          `json:"title"`
	Kind      string          `json:"kind"`
	Preferred bool            `json:"isPreferred"`
	Disabled  json.RawMessage `json:"disabled"`
	Data      json.RawMessage `json:"data"`
	Edit      *WorkspaceEdit  `json:"edit"`
}

// QuickFixes returns the fixes for the diagnostics in a range that change this file and no other.
func (c Client) QuickFixes(ctx context.Context, file text.File, start, end int) (fixes []QuickFix) {
	question := Question{URI: file.URI, Method: "textDocument/codeAction", Params: map[string]any{
		"textDocument": map[string]string{"uri": file.URI},
		"range":        c.Encoding.Range(file.Doc, start, end),
		"context":      map[string]any{"diagnostics": []any{}, "only": []string{"quickfix"}},
	}}
	for _, answer := range c.Ask(ctx, question) {
		var actions []json.RawMessage
		_ = json.Unmarshal(answer.Result, &actions)
		for _, raw := range actions {
			var action codeAction
			if json.Unmarshal(raw, &action) != nil || !strings.HasPrefix(action.Kind, "quickfix") || action.Disabled != nil {
				continue
			}
			// Resolving costs the server real work, so it is kept for the fix that can be offered unasked.
			if action.Edit == nil && action.Data != nil && action.Preferred {
				for _, resolved := range c.Ask(ctx, Question{URI: file.URI, Method: "codeAction/resolve", Params: raw, Server: answer.Name}) {
					_ = json.Unmarshal(resolved.Result, &action)
				}
			}
			if action.Edit != nil && slices.Equal(action.Edit.Paths(), []string{PathOf(file.URI)}) {
				if edits := action.Edit.In(file, answer.Encoding); len(edits) > 0 {
					fixes = append(fixes, QuickFix{action.Title, action.Preferred, edits})
				}
			}
		}
	}
	return fixes
}

// A WorkspaceEdit is LSP's, in either of its forms.
type WorkspaceEdit struct {
	Changes         map[string][]textEdit `json:"changes"`
	DocumentChanges []struct {
		// TextDocument is empty for an operation on a file, such as creating it.
		TextDocument struct{ URI string } `json:"textDocument"`
		Edits        []textEdit           `json:"edits"`
	} `json:"documentChanges"`
}

type textEdit struct {
	Range position.Range `json:"range"`
	// Text is nil for a snippet, which is not text.
	Text *string `json:"newText"`
}

func (w WorkspaceEdit) byPath() map[string][]textEdit {
	edits := map[string][]textEdit{}
	for _, change := range w.DocumentChanges {
		path := PathOf(change.TextDocument.URI)
		edits[path] = append(edits[path], change.Edits...)
	}
	if len(edits) == 0 {
		for uri, changes := range w.Changes {
			edits[PathOf(uri)] = changes
		}
	}
	return edits
}

// Paths returns the files that the edit changes, sorted. An operation on a file counts as the empty path.
func (w WorkspaceEdit) Paths() (paths []string) {
	for path := range w.byPath() {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

// In returns the edits to one file.
func (w WorkspaceEdit) In(file text.File, encoding position.Encoding) []text.Edit {
	return editsIn(file.Doc, w.byPath()[PathOf(file.URI)], encoding)
}

// editsIn returns sorted edits with LF line ends, or none if they overlap or one is a snippet.
func editsIn(doc text.Doc, changes []textEdit, encoding position.Encoding) (edits []text.Edit) {
	for _, change := range changes {
		if change.Text == nil {
			return nil
		}
		start, end := encoding.Offsets(doc, change.Range)
		edits = append(edits, text.Edit{Start: start, End: end, Text: strings.ReplaceAll(*change.Text, "\r\n", "\n")})
	}
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	for i := 1; i < len(edits); i++ {
		if edits[i].Start < edits[i-1].End {
			return nil
		}
	}
	return edits
}
