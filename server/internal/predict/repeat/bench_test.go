package repeat

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/internal/text"
)

// source returns about so many lines of functions that call lookup now and then.
func source(lines, callEvery int) string {
	var out strings.Builder
	out.WriteString("func lookup(key string) int {\n\treturn len(key)\n}\n\n")
	for n := 1; n <= lines/10; n++ {
		callee := "measure"
		if n%callEvery == 0 {
			callee = "lookup"
		}
		fmt.Fprintf(&out, "func step%d(items []Item, limit int) error {\n\ttotal := %s(items[%d].Name)\n\tfor _, item := range items {\n", n, callee, n)
		fmt.Fprintf(&out, "\t\tif total += item.Size%d; total > limit {\n\t\t\treturn fail(item, %d)\n\t\t}\n\t}\n\treturn nil\n}\n\n", n%7, n)
	}
	return out.String()
}

// replaceNext replaces the first old after the cursor.
func (e *editor) replaceNext(old, updated string) {
	e.tb.Helper()
	at := strings.Index(e.File.Doc.Slice(e.Cursor, e.File.Doc.Len()), old)
	if at < 0 {
		e.tb.Fatalf("no %q after the cursor", old)
	}
	e.splice(text.Edit{Start: e.Cursor + at, End: e.Cursor + at + len(old), Text: updated})
}

// BenchmarkPredict times the request after an edit, with the learning of that edit.
func BenchmarkPredict(b *testing.B) {
	scenes := []struct {
		name      string
		callEvery int
		edit      func(*editor)
	}{
		{"rename, next use near", 3, func(e *editor) { e.replaceNext("lookup", "find"); e.accept(e.predict()) }},
		{"rename, next use at the far end", 0, func(e *editor) { e.replaceNext("lookup", "find") }},
		{"parameter", 3, func(e *editor) { e.Cursor = e.File.Doc.Len() / 2; e.replaceNext("limit int", "most int") }},
		{"unrelated edits", 3, func(e *editor) {
			e.Cursor = e.File.Doc.Len() / 2
			for n := range 32 {
				e.replaceNext([]string{"return nil", "total > limit", "\t}\n", "fail("}[n%4],
					fmt.Sprintf([]string{"return done(%d)", "total > limit*%d", "\t}\n\tnote(%d)\n", "fail(%d, "}[n%4], n))
				e.predict()
			}
		}},
	}
	for _, scene := range scenes {
		for _, lines := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(scene.name, "/", lines), func(b *testing.B) {
				every := scene.callEvery
				if every == 0 {
					every = lines / 10
				}
				e := editorOn(b, "main.go", source(lines, every))
				scene.edit(e)
				e.predict()
				known := e.cache.analyses[:len(e.cache.analyses)-1]
				b.ReportAllocs()
				for b.Loop() {
					e.cache.analyses = known
					e.predict()
				}
			})
		}
	}
}
