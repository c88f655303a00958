package predictedit

import (
	"strings"
	"testing"

	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

func FuzzACallStaysInItsWindow(f *testing.F) {
	const outside, window = "outside = 1\n", "a = 1\nprint(a)\n"
	f.Add(`{"find":"= 1","replace":"= 2"}`)
	f.Add(`{"find":"a<|cursor|>","replace":""}`)
	req := predict.Request{File: text.File{Doc: text.New(outside + window + outside)}, Cursor: len(outside) + 1}
	region := rewrite.Span(req, len(outside), len(outside+window))
	f.Fuzz(func(t *testing.T, arguments string) {
		got := req.File.Doc.Apply(edits(region, arguments)...).String()
		if !strings.HasPrefix(got, outside) || !strings.HasSuffix(got, outside) || strings.Contains(got, cursor) {
			t.Errorf("got %q", got)
		}
	})
}
