package ghost

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// An editor has one file with a cursor, written ‸ in its first text.
type editor struct {
	tb testing.TB
	*Predictor
	predict.Request
}

func open(tb testing.TB, content string) *editor {
	return openIn(tb, New(index.New(index.Options{}), nil, nil), "main.c", content)
}

func openIn(tb testing.TB, p *Predictor, path, content string) *editor {
	before, after, _ := strings.Cut(content, "‸")
	e := &editor{tb, p, predict.Request{
		File: text.File{URI: "file:///" + path, Path: path, Doc: text.New(before + after)}, Cursor: len(before),
	}}
	e.Opened(e.File)
	return e
}

func (e *editor) replace(start, end int, s string) {
	change := text.Change{Before: e.File, Edit: text.Edit{Start: start, End: end, Text: s}}
	e.File.Doc, e.Cursor = e.File.Doc.Apply(change.Edit), start+len(s)
	change.After = e.File
	e.Changed(change)
}

func (e *editor) press(s string) {
	for _, r := range s {
		e.replace(e.Cursor, e.Cursor, string(r))
	}
}

func (e *editor) backspace(times int) {
	for range times {
		e.replace(e.Cursor-1, e.Cursor, "")
	}
}

// ghost returns the suggestion at the cursor, and reports it as shown.
func (e *editor) ghost() string {
	e.tb.Helper()
	p, err := e.Predict(e.tb.Context(), e.Request, nil)
	if err != nil {
		e.tb.Fatal(err)
	}
	if len(p.Edits) == 0 {
		return ""
	}
	if p.Edits[0].Start != e.Cursor || p.Edits[0].End != e.Cursor || p.Confidence <= 0 || p.Confidence > 1 {
		e.tb.Errorf("got %+v with confidence %v", p.Edits, p.Confidence)
	}
	e.Feedback(p, predict.Shown)
	return p.Edits[0].Text
}

// await waits for a suggestion that needs background indexing.
func (e *editor) await(prefix string) {
	e.tb.Helper()
	for deadline := time.Now().Add(20 * time.Second); !strings.HasPrefix(e.ghost(), prefix); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.tb.Fatalf("got %q, want it to start with %q", e.ghost(), prefix)
		}
	}
}

// numbered repeats a pattern, with %[1]d counting up.
func numbered(pattern string, times int) string {
	var out strings.Builder
	for i := range times {
		fmt.Fprintf(&out, pattern, i)
	}
	return out.String()
}

func TestSuggestions(t *testing.T) {
	checks := numbered("\tv%[1]d, err := load%[1]d()\n\tif err != nil {\n\t\treturn nil, err\n\t}\n", 6)
	spaced := strings.ReplaceAll(checks, "\t", "  ")
	calls := numbered("x%d = max(alpha, beta);\n", 5)
	for name, c := range map[string]struct{ file, want string }{
		"word":                         {"total_price = 1\nprint(tot‸)", "al_price"},
		"word from below":              {"print(tot‸)\ntotal_price = 1\n", "al_price"},
		"other script":                 {"количество = 1\nprint(кол‸)", "ичество"},
		"part of a new word":           {"line_height = 1\nrow_height = 2\nprint(maxHei‸)", "ght"},
		"line":                         {calls + "y = m‸\n", "ax(alpha, beta);"},
		"line above":                   {"to.width = from.width;\nto.depth = from.depth;\nto.color = from.color;\nto.height = from.‸\n", "height;"},
		"block":                        {checks + "\tw, err := save()\n\tif e‸\n", "rr != nil {\n\t\treturn nil, err\n\t}"},
		"deeper block":                 {spaced + "  for {\n    w, err := save()\n    if e‸\n  }\n", "rr != nil {\n      return nil, err\n    }"},
		"closed block":                 {checks + "\tw, err := save()\n\tif err != nil {\n\t\tr‸\n\t}\n", "eturn nil, err"},
		"no loop":                      {strings.Repeat("store.commit()\n", 6) + "store.c‸\n", "ommit()"},
		"falling indents":              {"def f():\n    if a:\n        if b:\n            return None\n        return None\n    return None\n‸", ""},
		"falling indents, auto-indent": {"def f():\n    if a:\n        if b:\n            return None\n        return None\n    return None\n    ‸", ""},
		"falling ends":                 {"function f()\n  if a then\n    if b then\n      g()\n    end\n  end\nend\n‸", ""},
		"falling closers":              {"f({\n  a({\n    b({\n      g\n    });\n  });\n});\n‸", ""},
		"only line above":              {"interface Box {\n  id: number;\n  ‸", ""},
		"closer follows":               {calls + "y = max(a‸);\n", "lpha, beta"},
		"inner closer":                 {numbered("x%d = outer(inner(one));\n", 5) + "y = outer(i‸);\n", "nner(one)"},
		"suffix follows":               {calls + "y = m‸;\n", "ax(alpha, beta)"},
		"quote follows":                {numbered("x%d = \"hello world\";\n", 5) + "y = \"h‸\"\n", "ello world"},
		"invalid byte":                 {numbered("x%d = coffee_cup"+text.Opaque+"s;\n", 5) + "y = cof‸\n", "fee_cup"},
		"inside a word":                {calls + "y = max(al‸pha", ""},
		"unknown word":                 {calls + "zq‸", ""},
		"unsure":                       {"one(1)\ntwo[2]\nthree = 3\n‸", ""},
		"empty file":                   {"‸", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := open(t, c.file).ghost(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestManualAndAlternatives(t *testing.T) {
	e := open(t, "red_apple + green_pear\nblue_plum * black_fig\nwhite_nut - grey_seed\nuse(‸")
	if got := e.ghost(); got != "" {
		t.Errorf("got %q unasked", got)
	}
	e.Manual = true
	seen := map[string]bool{}
	for ; e.ghost() != ""; e.Alternative++ {
		if got := e.ghost(); seen[got] {
			t.Fatalf("alternative %d repeats %q", e.Alternative, got)
		}
		seen[e.ghost()] = true
	}
	if len(seen) < 3 {
		t.Errorf("got only %v", seen)
	}
}

func TestDeletedText(t *testing.T) {
	e := open(t, strings.Repeat("trace(count)\n", 5)+"trace(count)‸")
	for range len("trace(count)") {
		if e.backspace(1); e.ghost() != "" {
			t.Errorf("offered back %q", e.ghost())
		}
	}

	e = open(t, strings.Repeat("start()\ntrace(count)\n", 9)+"start()\ntrace(count)‸")
	e.Manual = true
	e.backspace(len("\ntrace(count)"))
	for range 2 {
		if got := e.ghost(); strings.HasPrefix(strings.TrimSpace(got), "trace") {
			t.Errorf("offered back %q across a line end", got)
		}
		e.press("\n")
	}

	e = open(t, "first()\nmoved_elsewhere(argument)‸\n")
	e.replace(len("first()\n"), e.Cursor, "")
	e.Cursor = 0
	e.press("\n")
	e.Cursor = 0
	if e.press("mov"); !strings.HasPrefix(e.ghost(), "ed_elsewhere") {
		t.Errorf("got %q for text that was moved", e.ghost())
	}
}

func TestClosedFileIsForgotten(t *testing.T) {
	e := open(t, "‸")
	e.press("canary_seven ")
	first := e.File.URI
	e.Request = predict.Request{File: text.File{URI: "file:///other", Path: "other.c"}}
	if e.press("cana"); !strings.HasPrefix(e.ghost(), "ry_seven") {
		t.Errorf("got %q for text typed in another file", e.ghost())
	}
	if e.Closed(first); e.ghost() != "" {
		t.Errorf("got %q from a closed file", e.ghost())
	}
}

func TestTextBeyondTheWindow(t *testing.T) {
	const definition = "func computeInvoiceTotal(items []Item) int {\n"
	t.Run("same file", func(t *testing.T) {
		open(t, definition+numbered("x%d = 1\n", 20_000)+"y = computeI‸").await("nvoiceTotal")
	})
	t.Run("open file", func(t *testing.T) {
		e := open(t, "y = computeI‸")
		e.Open = []text.File{{URI: "file:///other", Path: "other", Doc: text.New(definition)}}
		if got := e.ghost(); !strings.HasPrefix(got, "nvoiceTotal") {
			t.Errorf("got %q at the first request", got)
		}
		e.Open[0].Doc = text.New(numbered("x%d = 1\n", 20_000) + "func computeInterest()")
		e.await("nterest")
	})
	t.Run("workspace", func(t *testing.T) {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "other"), []byte(definition), 0o600); err != nil {
			t.Fatal(err)
		}
		e := open(t, "y = computeI‸")
		e.Predictor = New(indexOf(t, root), nil, nil)
		e.await("nvoiceTotal")
	})
}

func indexOf(tb testing.TB, root string) *index.Index {
	ix := index.New(index.Options{Root: root})
	var running sync.WaitGroup
	running.Go(func() { ix.Run(tb.Context()) })
	tb.Cleanup(running.Wait)
	return ix
}

func TestRandomEditingGivesCleanText(t *testing.T) {
	pieces := []string{"alpha", "жук", "本", "😀", "_", "B", " ", "\t", "\n", "(", ")", "{", "}", text.Opaque, "\x1b", "\r", "\u202e", "\u0085"}
	e, rng := open(t, "‸"), rand.New(rand.NewPCG(3, 4))
	var concurrent sync.WaitGroup
	defer concurrent.Wait()
	for range 1500 {
		content := e.File.Doc.String()
		start := e.Cursor
		if rng.IntN(8) == 0 {
			for start = rng.IntN(len(content) + 1); start < len(content) && !utf8.RuneStart(content[start]); {
				start++
			}
		}
		end := start
		if rng.IntN(4) == 0 {
			_, size := utf8.DecodeRuneInString(content[start:])
			end += size
		}
		e.replace(start, end, strings.Repeat(pieces[rng.IntN(len(pieces))], rng.IntN(3)))
		e.Manual, e.Alternative = rng.IntN(2) == 0, rng.IntN(4)/3
		if req := e.Request; rng.IntN(10) == 0 {
			concurrent.Go(func() { _, _ = e.Predict(t.Context(), req, nil) })
		}
		got := e.ghost()
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("suggested %q", got)
		}
	}
}
