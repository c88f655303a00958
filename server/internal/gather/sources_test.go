package gather

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// indexed returns a gatherer for a workspace of files.
func indexed(t testing.TB, files map[string]string) *Gatherer {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	ix := index.New(index.Options{Root: root})
	go ix.Run(t.Context())
	for limit := time.Now().Add(time.Minute); ix.Status().Files < len(files); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("the index is not ready")
		}
	}
	return New(t.Context(), &Workspace{Root: root, Index: ix, Excludes: func(path string) bool { return strings.HasPrefix(path, "private") }}, false)
}

func typed(path, content string) Query {
	return Query{Buffer: Buffer{File: text.File{URI: path, Path: path, Doc: text.New(content)}, Cursor: len(content)}}
}

func sent(t *testing.T, g *Gatherer, source string, q Query) (all string) {
	t.Helper()
	_, parts := g.Explain(t.Context(), q)
	for _, part := range parts {
		if part.Source == source {
			all += part.Text
		}
	}
	return all
}

func TestTheLikeliestDefinitionIsChosenAndCutWhole(t *testing.T) {
	const (
		inStore  = "// Open opens.\nfunc Open(\n\tpath string,\n) error {\n\n\treturn nil\n}\n"
		inFolder = "func Open(near int) {}\n"
		method   = "func (f *File) Open() {}\n"
	)
	g := indexed(t, map[string]string{
		"store/a.go": "package store\n\n" + inStore + "\nvar after = 1\n", "app/b.go": inFolder, "far/c.go": method,
		"app/d_test.go": "func Open(test int) {}\n", "app/e.py": "def Open():\n", "private/f.go": "func Hidden() {}\n",
	})
	for before, want := range map[string]string{"store.Open": inStore, "x := Open(": inFolder, "file.Open": method, "Hidden(": ""} {
		if got := sent(t, g, "definitions", typed("app/"+before+".go", before)); got != want {
			t.Errorf("after %q: got %q", before, got)
		}
	}
}

func TestDefinitionsKeepTheirOrderWhileTyping(t *testing.T) {
	g := indexed(t, map[string]string{"a.py": "def first(): pass\ndef second(): pass\n"})
	content := strings.Repeat("\n", 5000)
	for _, more := range []string{"", "first(", "second(", "first(", "1)\nx = 2\n"} {
		content += more
		if got := sent(t, g, "definitions", typed("b.py", content)); more != "" && !strings.HasPrefix(got, "def first") {
			t.Errorf("after %q: got %q", more, got)
		}
	}
}

func FuzzCutting(f *testing.F) {
	f.Add("// a\nfunc f(\n) {\n\tb\n}\n\né", uint16(10))
	f.Add("diff --git a.go a.go\n@@ -1 +1 @@ func f()\n+func g() {\n", uint16(0))
	f.Fuzz(func(t *testing.T, s string, offset uint16) {
		at := min(int(offset), len(s))
		if start, end := paragraphs(s, at, 40); start > end || end-start > 40 && !strings.Contains(s[start:end], s[lineStart(s, at):at]) {
			t.Errorf("paragraphs: %d to %d", start, end)
		}
		if at < len(s) {
			if item := definitionAt(index.Place{Text: s, Offset: at}); !strings.Contains(item.Text, item.Brief) {
				t.Errorf("%q lacks %q", item.Text, item.Brief)
			}
		}
		for _, m := range identifiers(s) {
			if !strings.Contains(s, m.name) {
				t.Errorf("no %q", m.name)
			}
		}
		if len(signatures(s)) > len(s) {
			t.Error("the summary is longer than the diff")
		}
	})
}

var gathered predict.Context

// BenchmarkKey is what gathering adds to a request. It must not grow with the file.
func BenchmarkKey(b *testing.B) {
	var overlay strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&overlay, "def helper_%d(first, second):\n    return first + second\n\n", n)
	}
	g := indexed(b, map[string]string{"overlay.py": overlay.String()})
	for _, lines := range []int{500, 100_000} {
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			q := typed("main.py", strings.Repeat("total = total + 1\n", lines))
			q.Others = []Buffer{typed("overlay.py", overlay.String()).Buffer}
			q.Diagnostics = &Diagnostics{Doc: q.Doc, List: make([]Diagnostic, 40)}
			q.Scope = &Scope{Doc: q.Doc, Enclosing: []Lines{{0, 1}}}
			for keys, n := "", 0; b.Loop(); keys = keys[1:] {
				if keys == "" {
					keys, n = fmt.Sprintf("result = helper_%d(total, result)\n", n%5000), n+37
				}
				q.Doc, q.Cursor = q.Doc.Apply(text.Insert(q.Cursor, keys[:1])), q.Cursor+1
				gathered = g.Gather(b.Context(), q)
			}
		})
	}
}
