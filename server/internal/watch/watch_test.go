package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

// await returns the batches up to the first that is wanted.
func await(t *testing.T, w *Watcher, wanted func(Batch) bool) (batches []Batch) {
	t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case batch := <-w.Batches():
			if batches = append(batches, batch); wanted(batch) {
				return batches
			}
		case <-deadline:
			t.Fatalf("the change was not reported; got %v", batches)
		}
	}
}

func names(path string) func(Batch) bool {
	return func(b Batch) bool { return slices.Contains(b.Paths, path) }
}

// bothWays runs a test with the system's watches, and with none left.
func bothWays(t *testing.T, test func(t *testing.T, w *Watcher, root string)) {
	t.Helper()
	for name, budget := range map[string]int{"native": nativeBudget, "polled": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := start(10*time.Millisecond, budget)
			defer w.Close()
			test(t, w, t.TempDir())
		})
	}
}

func TestRenameSavesAndRemoval(t *testing.T) {
	bothWays(t, func(t *testing.T, w *Watcher, root string) {
		w.AddFolders(root)
		file := filepath.Join(root, "chat.json")
		for _, content := range []string{"one", "two"} {
			write(t, file+".tmp", content)
			must(t, os.Rename(file+".tmp", file))
			await(t, w, names(file))
		}
		must(t, os.Remove(file))
		await(t, w, names(file))
	})
}

func TestFolderThatComesAndGoes(t *testing.T) {
	bothWays(t, func(t *testing.T, w *Watcher, root string) {
		folder := filepath.Join(root, "a", "b")
		w.AddFolders(folder)
		for round := range 3 {
			for _, name := range []string{"first", "second"} {
				file := filepath.Join(folder, name+strconv.Itoa(round))
				write(t, file, "x")
				await(t, w, names(file))
			}
			if round == 0 {
				must(t, os.RemoveAll(folder))
			} else {
				must(t, os.Rename(filepath.Dir(folder), filepath.Join(root, strconv.Itoa(round))))
			}
		}
	})
}

func TestRemovedFoldersAreDropped(t *testing.T) {
	bothWays(t, func(t *testing.T, w *Watcher, root string) {
		dropped, kept := filepath.Join(root, "a", "x"), filepath.Join(root, "b", "x")
		write(t, dropped, "1")
		w.AddFolders(filepath.Dir(dropped))
		w.AddFolders(filepath.Dir(kept))
		w.RemoveFolders(filepath.Dir(dropped))
		write(t, dropped, "22")
		write(t, kept, "1")
		if batches := await(t, w, names(kept)); slices.ContainsFunc(batches, names(dropped)) {
			t.Errorf("a dropped folder was reported: %v", batches)
		}
	})
}

func TestChangesGatherUntilQuiet(t *testing.T) {
	w, root := New(time.Hour), t.TempDir()
	defer w.Close()
	w.AddFolders(root)
	first, second := filepath.Join(root, "a"), filepath.Join(root, "b")
	write(t, first, "1")
	write(t, second, "1")
	for noticed := false; !noticed; {
		select {
		case batch := <-w.Batches():
			t.Fatalf("got %v before the quiet time", batch)
		case <-time.After(time.Millisecond):
			w.call(func() { noticed = w.changed[second] })
		}
	}
	w.SetDebounce(time.Millisecond)
	if batches := await(t, w, names(second)); len(batches) != 1 || !names(first)(batches[0]) {
		t.Errorf("the changes did not come as one batch: %v", batches)
	}
}

func TestFloodAsksForRescan(t *testing.T) {
	w, root := New(10*time.Millisecond), t.TempDir()
	defer w.Close()
	w.AddFolders(root)
	w.call(func() { // nobody reads events meanwhile, so the kernel's queue overflows
		for i := range maxPaths + 1 {
			must(t, os.WriteFile(filepath.Join(root, strconv.Itoa(i)), []byte("x"), 0o600))
		}
	})
	seen := 0
	await(t, w, func(b Batch) bool {
		seen += len(b.Paths)
		return b.Rescan || seen > maxPaths
	})
	later := filepath.Join(root, "later")
	write(t, later, "x")
	await(t, w, func(b Batch) bool { return b.Rescan || names(later)(b) })
}
