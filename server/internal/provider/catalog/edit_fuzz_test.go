package catalog_test

import (
	"testing"
	"unicode/utf8"

	"snek/server/internal/provider/copilot"
	"snek/server/internal/provider/mercury"
	"snek/server/internal/provider/sweep"
	"snek/server/internal/provider/sweepapi"
	"snek/server/internal/provider/zeta"
	"snek/server/internal/provider/zeta2"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

func FuzzEditReplies(f *testing.F) {
	const content = "ж = 1\nprint(ж)"
	f.Add("<|editable_region_start|>\n" + content + "1<|editable_region_end|>")
	f.Add("<|marker_1|>" + content + "1\n<|marker_2|>")
	f.Add("```\n" + content + "1\n```")
	f.Add(`{"completions":[{"start_index":1,"end_index":4,"completion":"x"}]}`)
	f.Add(`[{"text":"x","range":{"start":{"line":0,"character":1},"end":{"line":5,"character":0}}}]`)
	req := edited(content)
	region := rewrite.Span(req, 0, len(content))
	f.Fuzz(func(t *testing.T, reply string) {
		for _, edits := range [][]text.Edit{
			zeta.Format.Edits(region, reply), zeta2.Format.Edits(region, reply), zeta2.Markers.Edits(region, reply), sweep.Format.Edits(region, reply),
			mercury.Edits(region, reply), sweepapi.Edits(region, reply), copilot.Edits(req, []byte(reply)),
		} {
			end := 0
			for _, edit := range edits {
				if edit.Start < end || edit.End < edit.Start || edit.End > len(content) {
					t.Fatalf("got %+v", edits)
				}
				end = edit.End
			}
			if !utf8.ValidString(req.File.Doc.Apply(edits...).String()) {
				t.Fatalf("%+v splits a character", edits)
			}
		}
	})
}
