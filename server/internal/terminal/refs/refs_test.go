package refs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func project(t testing.TB) string {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{
		"go.mod", "store.go", "db/store.go", "db/store_test.go", "app.py", "my lib/util.py", "src/main.rs", "src/lib.rs",
		"src/a.ts", "app/(shop)/page.tsx", "c/main.c", "c/main.h", "my lib/b.c",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("module example.com/shop\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestFind(t *testing.T) {
	root := project(t)
	for _, c := range []struct{ name, cwd, output, want string }{
		{"go build", "", "# example.com/shop\n./store.go:41:7: undefined: x", "store.go:41:7"},
		{"go test", "", "--- FAIL: TestGet (0.00s)\n    store.go:41: no\nFAIL\nFAIL    example.com/shop/db     0.002s", "db/store.go:41:0"},
		{"go build among tests", "", "store.go:3:1: bad\nFAIL    example.com/shop/db [build failed]", "store.go:3:1"},
		{"go panic", "", "        /missing/panic.go:860 +0x13a\n        ROOT/db/store.go:9 +0x1d", "db/store.go:9:0"},
		{"python", "", "Traceback (most recent call last):\n  File \"ROOT/app.py\", line 3, in <module>\n    f()\n  File \"my lib/util.py\", line 8, in f", "my lib/util.py:8:0 app.py:3:0"},
		{"pytest", "", "__ a __\napp.py:3:\n_ _ _\napp.py:12: KeyError\n__ b __\napp.py:5: in b\napp.py:9: in f", "app.py:12:0 app.py:3:0 app.py:9:0 app.py:5:0"},
		{"a Python linter", "", "app.py:3: E501\napp.py:9: E302", "app.py:3:0 app.py:9:0"},
		{"rust", "db", "warning: unused\n --> src/lib.rs:1:5\nerror[E0308]: mismatched types\n  --> src/main.rs:4:18", "src/main.rs:4:18 src/lib.rs:1:5"},
		{"rust panic", "", "thread 'main' panicked at src/main.rs:2:5:", "src/main.rs:2:5"},
		{"tsc", "", "src/a.ts(3,5): error TS2322: no\napp/(shop)/page.tsx:7:1 - error TS1005", "src/a.ts:3:5 app/(shop)/page.tsx:7:1"},
		{"node", "", "    at f (ROOT/src/a.ts:3:9)\n    at file://ROOT/my%20lib/b.c:1:2", "src/a.ts:3:9 my lib/b.c:1:2"},
		{"gcc under make", "", "make: Entering directory 'ROOT/c'\nIn file included from main.c:1:\nmain.h:2:1: error: no", "c/main.h:2:1 c/main.c:1:0"},
		{"a space in the name", "", "my lib/b.c:5:2: error: no", "my lib/b.c:5:2"},
		{"no file", "", "12:30:05 listening on localhost:8080, src:1, gone.go:3, store.go:0", ""},
	} {
		var got []string
		for _, ref := range Find(strings.Split(strings.ReplaceAll(c.output, "ROOT", root), "\n"), filepath.Join(root, c.cwd), root) {
			got = append(got, fmt.Sprintf("%s:%d:%d", strings.TrimPrefix(ref.Path, root+"/"), ref.Line, ref.Column))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %s", c.name, got, c.want)
		}
	}
}

func TestMessage(t *testing.T) {
	root := project(t)
	for output, want := range map[string]string{
		"./store.go:41:7: undefined: x":                                                           "undefined: x",
		"c/main.c:2:1: error: expected ';'":                                                       "expected ';'",
		"src/a.ts(3,5): error TS2322: no":                                                         "error TS2322: no",
		"src/a.ts:7:1 - error TS1005: no":                                                         "error TS1005: no",
		"panic: boom\n\nmain.f()\n    store.go:9 +0x1d":                                           "panic: boom",
		"error[E0308]: mismatched\n  --> src/main.rs:4:18":                                        "error[E0308]: mismatched",
		"thread 'main' panicked at src/main.rs:2:5:\nboom":                                        "boom",
		"Traceback:\n  File \"app.py\", line 3, in f\n    g()\nshop.Gone: no\nKeyError: later":    "shop.Gone: no",
		">   assert f() == 3\nE   assert 2 == 3\nE\nE    +  where 2\n\napp.py:12: AssertionError": "assert 2 == 3",
		"E   older\napp.py:12: \n_ _ _\nE   NameError: name 'x'":                                  "NameError: name 'x'",
		"app.py:1: in <module>\n    import x\nE   ImportError: no":                                "ImportError: no",
		"app.py:12: AssertionError":                                                               "AssertionError",
		"TypeError: f is not a function\n    at g (src/a.ts:3:9)":                                 "TypeError: f is not a function",
		"src/a.ts:3\n  x.y\n  ^\n\nReferenceError: x is not defined":                              "ReferenceError: x is not defined",
		"see store.go:3": "",
	} {
		lines := strings.Split(output, "\n")
		if got := Find(lines, root, root)[0].Message(lines); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	root := project(f)
	f.Add("Traceback\n File \"app.py\", line 3\n at (src/a.ts:1:2) file://x:1\nmake: Entering directory 'c'\nFAIL example.com/shop/db")
	f.Fuzz(func(t *testing.T, output string) {
		lines := strings.Split(output, "\n")
		for _, ref := range Find(lines, root, root) {
			if !filepath.IsAbs(ref.Path) || ref.Line < 1 || ref.Row >= len(lines) || !strings.Contains(output, ref.Message(lines)) {
				t.Errorf("%+v", ref)
			}
		}
	})
}
