package repeat

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// An editor drives a predictor as the daemon does, over a real workspace.
type editor struct {
	tb testing.TB
	*Predictor
	predict.Request
	now time.Time
}

// newEditor opens none of the files. It indexes them when there are several.
func newEditor(tb testing.TB, files map[string]string) *editor {
	if len(files) <= 1 {
		return &editor{tb: tb, Predictor: New(index.New(index.Options{}), "/workspace", nil)}
	}
	root := filepath.Join(tb.TempDir(), "a folder")
	for name, content := range files {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	ix := index.New(index.Options{Root: root})
	ctx, stop := context.WithCancel(tb.Context())
	defer stop()
	go ix.Run(ctx)
	for deadline := time.Now().Add(time.Minute); ix.Status().Files < len(files) || ix.Status().Building; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("the index was not built")
		}
	}
	return &editor{tb: tb, Predictor: New(ix, root, nil)}
}

func editorOn(tb testing.TB, name, content string) *editor {
	e := newEditor(tb, nil)
	e.visit(name, content)
	return e
}

// visit makes a file current, opening it with content if need be.
func (e *editor) visit(name, content string) {
	if e.File.Path == name {
		return
	}
	if e.File.Path != "" {
		e.Open = append(e.Open, e.File)
	}
	uri := url.URL{Scheme: "file", Path: filepath.Join(e.root, name)}
	e.File, e.Cursor = text.File{URI: uri.String(), Path: name, Version: 1, Doc: text.New(content)}, 0
	if at := slices.IndexFunc(e.Open, func(f text.File) bool { return f.Path == name }); at >= 0 {
		e.File = e.Open[at]
		e.Open = slices.Delete(e.Open, at, at+1)
	}
}

func (e *editor) change(edit text.Edit, accepted bool) {
	change := text.Change{Before: e.File, Edit: edit.Minimal(e.File.Doc), At: e.now, Accepted: accepted}
	e.File.Doc, e.Cursor = e.File.Doc.Apply(edit), edit.Start+len(edit.Text)
	change.After = e.File
	e.History = e.History.Record(change)
	e.Changed(change)
}

func (e *editor) splice(edit text.Edit) { e.change(edit, false) }

func (e *editor) press(keys string) {
	for _, key := range keys {
		e.splice(text.Insert(e.Cursor, string(key)))
		e.predict()
	}
}

// escape leaves insert mode, which moves the cursor back.
func (e *editor) escape() {
	e.Cursor = max(e.Cursor-1, 0)
	e.History = e.History.Move(e.File, e.Cursor, e.now)
}

func (e *editor) predict() predict.Prediction {
	e.tb.Helper()
	p, err := e.Predict(e.tb.Context(), e.Request, nil)
	if err != nil {
		e.tb.Fatal(err)
	}
	end := 0
	for _, edit := range p.Edits {
		if edit.Start < end || edit.End < edit.Start || edit.End > p.File.Doc.Len() || p.Confidence <= 0 || p.Confidence > 1 {
			e.tb.Fatalf("got %+v with confidence %v", p.Edits, p.Confidence)
		}
		end = edit.End
	}
	return p
}

func (e *editor) accept(p predict.Prediction) {
	e.tb.Helper()
	e.Feedback(p, predict.Shown)
	e.visit(p.File.Path, p.File.Doc.String())
	if p.File.URI != e.File.URI || p.File.Doc.Len() != e.File.Doc.Len() {
		e.tb.Fatalf("the offer is for %s, not for the editor's %s", p.File.URI, e.File.URI)
	}
	e.Feedback(p, predict.Accepted)
	e.change(text.Combine(e.File.Doc, p.Edits), true)
}

// offered returns the line on offer as it would become, or "".
func (e *editor) offered() string {
	p := e.predict()
	if len(p.Edits) == 0 {
		return ""
	}
	return p.File.Doc.Apply(p.Edits...).Line(p.File.Doc.LineAt(p.Edits[0].Start))
}
