package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestWorkFollowsTheChange(t *testing.T) {
	root, want := t.TempDir(), files{".gitignore": "out/\n"}
	for i := range 50 {
		want[fmt.Sprintf("old/%d/file", i)] = "x"
	}
	save(t, root, want)
	var looks atomic.Int64
	changed := make(chan string, 1000)
	ix := run(t, Options{
		Root:     root,
		Excludes: func(string) bool { looks.Add(1); return false },
		Changed: func(paths []string) {
			for _, path := range paths {
				changed <- path
			}
		},
	})
	awaitFiles(t, ix, want)
	after := func(err error, path string) {
		t.Helper()
		must(t, err)
		for got := ""; got != path; {
			got = <-changed
		}
	}
	looks.Store(0)
	before := ix.Snapshot()
	after(os.Mkdir(filepath.Join(root, "empty"), 0o700), "empty")
	after(os.Remove(filepath.Join(root, "empty")), "empty")
	after(os.Mkdir(filepath.Join(root, "out"), 0o700), "out")
	after(os.WriteFile(filepath.Join(root, "out", "built"), nil, 0o600), "out/built")
	if ix.Snapshot() != before || looks.Load() > 0 {
		t.Errorf("empty and ignored folders cost a new snapshot, or %d looks at files", looks.Load())
	}

	after(os.Rename(filepath.Join(root, "old", "7"), filepath.Join(root, "new")), "new/file")
	delete(want, "old/7/file")
	want["new/file"] = "x"
	awaitFiles(t, ix, want)
	if looks.Load() > 3 {
		t.Errorf("moving one file cost %d looks at files", looks.Load())
	}
}

func TestASavedFileIsIndexedPastTheFileLimit(t *testing.T) {
	root := t.TempDir()
	save(t, root, files{"a": "1", "b": "123", "c": "12", "d": "1"})
	ix := run(t, Options{Root: root, MaxFiles: 3})
	awaitFiles(t, ix, files{"a": "1", "b": "123", "c": "12"})
	save(t, root, files{"z/new": "12345"})
	awaitFiles(t, ix, files{"a": "1", "c": "12", "z/new": "12345"})
	if status := ix.Status(); !status.Truncated || status.FileLimit != 3 {
		t.Errorf("status is %+v", status)
	}
	save(t, root, files{".gitignore": "c"})
	awaitFiles(t, ix, files{".gitignore": "c", "a": "1", "z/new": "12345"})
}

func TestRandomChangesEndAsAFreshIndexDoes(t *testing.T) {
	for seed := range uint64(4) {
		root, random := t.TempDir(), rand.New(rand.NewPCG(seed, 0))
		if seed%2 == 0 {
			must(t, exec.CommandContext(t.Context(), "git", "init", "-q", root).Run())
		}
		save(t, root, files{".gitignore": "out/\n*.log\n"})
		ix := run(t, Options{Root: root})
		name := func() string {
			path := root
			for range 1 + random.IntN(3) {
				path = filepath.Join(path, []string{"a", "b", "c", "out", "x.log"}[random.IntN(5)])
			}
			return path
		}
		for range 8 {
			// Many of these fail, as when a folder's name is a file's.
			for step := range 15 {
				switch path := name(); random.IntN(6) {
				case 0:
					_ = os.MkdirAll(path, 0o700)
				case 1:
					_ = os.RemoveAll(path)
				case 2:
					_ = os.Rename(path, name())
				case 3:
					time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
				default:
					_ = os.MkdirAll(filepath.Dir(path), 0o700)
					_ = os.WriteFile(path, fmt.Append(nil, random.Int(), step), 0o600)
				}
			}
			fresh := New(Options{Root: root})
			fresh.Build(t.Context())
			awaitFiles(t, ix, maps.Collect(fresh.Snapshot().Files()))
		}
	}
}

func TestLongWorkKeepsToTheMomentsBetweenKeys(t *testing.T) {
	working := func(gap time.Duration, since ...time.Duration) (may []bool) {
		var p pacer
		key := time.Now()
		p.typed(key.Add(-gap))
		p.typed(key)
		for _, d := range since {
			may = append(may, p.mayWork(key.Add(d*time.Millisecond)))
		}
		return may
	}
	if got := working(130*time.Millisecond, 1, 30, 130, 500); !slices.Equal(got, []bool{false, true, false, true}) {
		t.Errorf("beside a typist: %v", got)
	}
	if got := working(time.Millisecond, 0, 1, 30); slices.Contains(got, false) {
		t.Errorf("beside a program: %v", got)
	}
}
