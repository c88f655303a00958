package ghost

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/internal/index"
)

// openCounted opens a file, and returns when the background counts for it are made.
func openCounted(tb testing.TB, ix *index.Index, background *Background, path, content string) *editor {
	e := openIn(tb, New(ix, background, nil), path, content)
	background.Wait()
	return e
}

func TestAnEmptyProjectKnowsGo(t *testing.T) {
	background := NewBackground(t.Context(), BackgroundOptions{Root: t.TempDir(), MaxBytes: 48 << 20})
	const start = "package main\n\nfunc main() {\n\tdata, err := os.ReadFile(name)\n\t"
	for content, want := range map[string]string{"pa": "package main", start + "if": start + "if err != nil {"} {
		e := openCounted(t, index.New(index.Options{}), background, "main.go", content+"‸")
		for range 3 {
			e.press(e.ghost())
		}
		if got := e.File.Doc.String(); !strings.HasPrefix(got, want) {
			t.Errorf("three accepts gave %q, want %q", got, want)
		}
	}
}

// projectWithDependency returns a Python project with a package installed, on a machine with no other library.
func projectWithDependency(t *testing.T) (root string) {
	root = t.TempDir()
	t.Setenv("PATH", "")
	t.Setenv("GOROOT", "")
	for i := range 8 {
		writeFiles(t, filepath.Join(root, ".venv/lib/python3.12/site-packages/harbour"), map[string]string{
			fmt.Sprintf("m%d.py", i): fmt.Sprintf("import harbour\n\nx%d = harbour.weigh_anchor()\n", i),
		})
	}
	return root
}

func TestDependencies(t *testing.T) {
	root := projectWithDependency(t)
	for name, c := range map[string]struct {
		options BackgroundOptions
		known   bool
	}{
		"read":     {BackgroundOptions{Root: root, MaxBytes: 48 << 20}, true},
		"no room":  {BackgroundOptions{Root: root, MaxBytes: 1 << 20}, false},
		"excluded": {BackgroundOptions{Root: root, MaxBytes: 48 << 20, Excludes: func(path string) bool { return strings.HasPrefix(path, ".venv/") }}, false},
	} {
		e := openCounted(t, index.New(index.Options{}), NewBackground(t.Context(), c.options), "a.py", "y = harbour.we‸")
		if got := e.ghost(); strings.HasPrefix(got, "igh_anchor") != c.known {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestCountsOfAFileThatLeftTheIndexAreNotUsed(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, root, map[string]string{"secret.py": numbered("x%d = canary_seven()\n", 5), "b.py": "pass\n"})
	excluded := false
	ix := index.New(index.Options{Root: root, Excludes: func(path string) bool { return excluded && path == "secret.py" }})
	ix.Build(t.Context())
	e := openCounted(t, ix, NewBackground(t.Context(), BackgroundOptions{Root: root}), "a.py", "y = can‸")
	e.Manual = true
	if got := e.ghost(); !strings.HasPrefix(got, "ary_seven") {
		t.Errorf("got %q before the exclusion", got)
	}
	excluded = true
	ix.Build(t.Context())
	if got := e.ghost(); strings.Contains(got, "ary") {
		t.Errorf("got %q after it", got)
	}
}
