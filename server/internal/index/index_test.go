package index

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type files = map[string]string

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, root string, contents files) {
	t.Helper()
	for rel, content := range contents {
		path := filepath.Join(root, rel)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func run(t testing.TB, options Options) *Index {
	t.Helper()
	options.Debounce = 5 * time.Millisecond
	ix := New(options)
	var running sync.WaitGroup
	running.Go(func() { ix.Run(t.Context()) })
	t.Cleanup(running.Wait)
	return ix
}

func eventually(t testing.TB, holds func() bool, describe func() any) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still %q", describe())
		}
	}
}

func awaitFiles(t *testing.T, ix *Index, want files) {
	t.Helper()
	held := func() files { return maps.Collect(ix.Snapshot().Files()) }
	eventually(t, func() bool { return maps.Equal(held(), want) && !ix.Status().Building }, func() any { return held() })
}

func TestHoldsOnlyText(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	prose := strings.Repeat("a long paragraph on one line ", 100)
	save(t, outside, files{"linked.go": "outside"})
	save(t, root, files{
		".gitignore": "*.secret\nout/\n", "a.secret": "x", "out/b.go": "x", ".snek/active.json": "{}", ".env": "KEY=1",
		"image.png": "\x89PNG\x00\x00\x00", "app.min.js": strings.Repeat("f(a,b);", 500), "huge.txt": strings.Repeat("a b\n", maxFileBytes),
		"src/dos.go": "\ufeffone\r\ntwo\r\n", "notes.md": prose,
	})
	must(t, os.Symlink(filepath.Join(outside, "linked.go"), filepath.Join(root, "link.go")))
	must(t, os.Symlink(outside, filepath.Join(root, "folder")))
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600))
	ix := run(t, Options{Root: root, Excludes: func(rel string) bool { return rel == ".env" }})
	awaitFiles(t, ix, files{".gitignore": "*.secret\nout/\n", "src/dos.go": "one\ntwo\n", "notes.md": prose})
	if status := ix.Status(); status.Files != 3 || status.Truncated {
		t.Errorf("status is %+v", status)
	}
}

func TestFollowsTheDisk(t *testing.T) {
	for _, kind := range []string{"repository", "plain folder"} {
		t.Run(kind, func(t *testing.T) {
			root := t.TempDir()
			if kind == "repository" {
				must(t, exec.CommandContext(t.Context(), "git", "init", "-q", root).Run())
			}
			must(t, os.MkdirAll(filepath.Join(root, "empty", "inner"), 0o700))
			want := files{"a.go": "one"}
			save(t, root, want)
			var sawIgnoreFile atomic.Bool
			ix := run(t, Options{Root: root, Changed: func(paths []string) {
				if slices.Contains(paths, ".gitignore") {
					sawIgnoreFile.Store(true)
				}
			}})
			awaitFiles(t, ix, want)
			first := ix.Snapshot()

			for _, change := range []files{{"a.go": "two"}, {"empty/inner/b.go": "b"}, {"new/deep/c.log": "c"}, {"new/deep/d.go": "d"}} {
				save(t, root, change)
				maps.Copy(want, change)
				awaitFiles(t, ix, want)
			}
			must(t, os.Rename(filepath.Join(root, "new"), filepath.Join(root, "moved")))
			must(t, os.RemoveAll(filepath.Join(root, "empty")))
			awaitFiles(t, ix, files{"a.go": "two", "moved/deep/c.log": "c", "moved/deep/d.go": "d"})

			save(t, root, files{".gitignore": "*.log"})
			awaitFiles(t, ix, files{".gitignore": "*.log", "a.go": "two", "moved/deep/d.go": "d"})
			save(t, root, files{"later.log": "x", "a.go": "\x00\x00"})
			save(t, root, files{"moved/deep/d.go": "e"})
			awaitFiles(t, ix, files{".gitignore": "*.log", "moved/deep/d.go": "e"})

			eventually(t, sawIgnoreFile.Load, func() any { return "no word of the ignore file" })
			if text, _ := first.Text("a.go"); text != "one" {
				t.Errorf("an old snapshot changed to %q", text)
			}
		})
	}
}

func TestRescanAppliesNewExclusions(t *testing.T) {
	root := t.TempDir()
	save(t, root, files{"a": "1", "b": "2"})
	var excluded atomic.Value
	excluded.Store("a")
	ix := run(t, Options{Root: root, Excludes: func(rel string) bool { return rel == excluded.Load() }})
	awaitFiles(t, ix, files{"b": "2"})
	excluded.Store("b")
	ix.Rescan()
	awaitFiles(t, ix, files{"a": "1"})
}

func TestSavedFilesDisplaceOthersWhenFull(t *testing.T) {
	root := t.TempDir()
	save(t, root, files{"small": "12", "medium": "1234", "large": "123456"})
	ix := run(t, Options{Root: root, MaxBytes: 9})
	awaitFiles(t, ix, files{"small": "12", "medium": "1234"})
	save(t, root, files{"large": "1234567"})
	awaitFiles(t, ix, files{"small": "12", "large": "1234567"})
	if status := ix.Status(); !status.Truncated || status.Bytes != 9 {
		t.Errorf("status is %+v", status)
	}
}

func TestManySavesLeaveFewSegments(t *testing.T) {
	root, want := t.TempDir(), files{}
	ix := run(t, Options{Root: root})
	for i := range 30 {
		change := files{fmt.Sprint("file", i%12): fmt.Sprint("version", i)}
		save(t, root, change)
		maps.Copy(want, change)
		awaitFiles(t, ix, want)
	}
	if n := len(ix.Snapshot().segments); n > maxSmallSegments {
		t.Errorf("%d segments", n)
	}
}
