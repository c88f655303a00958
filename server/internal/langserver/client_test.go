package langserver

import (
	"context"
	"slices"
	"testing"

	"snek/server/internal/position"
	"snek/server/internal/text"
)

var file = text.File{URI: "file:///w/a%20b.go", Doc: text.New("😀 x\ny\n")}

func answering(result string) Client {
	return Client{Encoding: position.UTF8, Ask: func(context.Context, Question) []Answer {
		return []Answer{{Encoding: position.UTF16, Result: []byte(result)}}
	}}
}

const atX = `"range": {"start": {"line": 0, "character": 3}, "end": {"line": 0, "character": 4}}`

func TestAQuickFixIsOnlyPlainEditsToTheOneFile(t *testing.T) {
	edit := `[{` + atX + `, "newText": "a\r\nb"}]`
	fixes := answering(`[
		{"title": "command", "kind": "quickfix", "command": {"command": "run"}},
		{"title": "refactoring", "kind": "refactor", "edit": {"changes": {"file:///w/a b.go": `+edit+`}}},
		{"title": "two files", "kind": "quickfix", "edit": {"changes": {"file:///w/a b.go": `+edit+`, "file:///w/c.go": `+edit+`}}},
		{"title": "deletes a file", "kind": "quickfix", "edit": {"documentChanges": [
			{"textDocument": {"uri": "file:///w/a b.go"}, "edits": `+edit+`}, {"kind": "delete", "uri": "file:///w/c.go"}]}},
		{"title": "snippet", "kind": "quickfix", "edit": {"changes": {"file:///w/a b.go": [{`+atX+`, "snippet": {"value": "$1"}}]}}},
		{"title": "plain", "kind": "quickfix", "edit": {"changes": {"file:///w/a b.go": `+edit+`}}}
	]`).QuickFixes(t.Context(), file, 5, 6)
	if len(fixes) != 1 || fixes[0].Title != "plain" || !slices.Equal(fixes[0].Edits, []text.Edit{{Start: 5, End: 6, Text: "a\nb"}}) {
		t.Errorf("got %+v", fixes)
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(`{"uri": "file:///w/a b.go", ` + atX + `}`)
	f.Add(`{"items": [{"label": "•size()", "additionalTextEdits": [{` + atX + `, "newText": ""}]}]}`)
	f.Add(`[{"kind": "quickfix", "edit": {"changes": {"file:///w/a b.go": [{"range": {"start": {"line": -4}, "end": {"line": 99}}, "newText": ""}]}}}]`)
	f.Fuzz(func(t *testing.T, result string) {
		client := answering(result)
		var edits []text.Edit
		for _, location := range client.References(t.Context(), file, 0) {
			start, end := location.Offsets(file.Doc)
			edits = append(edits, text.Edit{Start: start, End: end})
		}
		names, _ := client.Names(t.Context(), file.URI, file, 0)
		for _, name := range names {
			edits = append(edits, name.Import...)
		}
		for _, fix := range client.QuickFixes(t.Context(), file, 0, 0) {
			edits = append(edits, fix.Edits...)
		}
		for _, edit := range edits {
			if edit.Start < 0 || edit.End < edit.Start || edit.End > file.Doc.Len() {
				t.Errorf("%+v is outside the text", edit)
			}
		}
	})
}
