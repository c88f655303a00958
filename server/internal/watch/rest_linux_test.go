package watch

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

func TestNothingIsPolledWhileTheSystemWatches(t *testing.T) {
	w, root := New(time.Millisecond), t.TempDir()
	defer w.Close()
	present, missing, linked := filepath.Join(root, "a", "present"), filepath.Join(root, "no", "such", "file"), filepath.Join(root, "link", "present")
	write(t, present, "1")
	must(t, os.Symlink("a", filepath.Join(root, "link")))
	w.SetFiles([]string{present, missing, linked})
	w.AddFolders(filepath.Join(root, "a"), filepath.Join(root, "none"))
	await(t, w, names(missing))
	asleep := func() {
		t.Helper()
		w.call(func() {
			if w.tree.nextPoll() != nil {
				t.Errorf("%d paths are polled", len(w.tree.polled))
			}
		})
	}
	asleep()

	write(t, missing, "1")
	await(t, w, names(missing))
	must(t, os.Rename(filepath.Join(root, "no"), filepath.Join(root, "moved")))
	await(t, w, names(missing))
	write(t, present, "2")
	await(t, w, names(linked))

	write(t, filepath.Join(root, "b", "present"), "3")
	must(t, os.Remove(filepath.Join(root, "link")))
	must(t, os.Symlink("b", filepath.Join(root, "link")))
	await(t, w, names(linked))
	write(t, present, "4") // The watch that both names shared goes on.
	await(t, w, names(present))
	asleep()
}

func TestChangesAroundAWantedFileWakeNobody(t *testing.T) {
	root := t.TempDir()
	wanted, log, above := filepath.Join(root, "a", "wanted"), filepath.Join(root, "a", "log"), filepath.Join(root, "new")
	write(t, wanted, "1")
	write(t, log, "1")
	tree := newTree(t.Context(), nativeBudget, func(string) {})
	defer tree.close()
	tree.add(wanted, wantedFile)
	tree.settle()
	write(t, above, "1")
	write(t, log, "2")
	write(t, wanted, "2")
	for b := range tree.bursts {
		for _, noise := range []string{log, above} {
			if _, woke := b.paths[noise]; woke {
				t.Errorf("%s made an event", noise)
			}
		}
		if _, done := b.paths[wanted]; done {
			return
		}
	}
}

func TestALargeFolderIsPolledWithinTheBudget(t *testing.T) {
	const files = 4 * pollBudget
	root, reported := t.TempDir(), map[string]bool{}
	fill := func(content string) {
		for i := range files {
			write(t, filepath.Join(root, strconv.Itoa(i)), content)
		}
	}
	fill("1")
	tree := newTree(t.Context(), 0, func(path string) { reported[path] = true })
	defer tree.close()
	tree.add(root, wantedFolder)
	fill("22")
	for round := 1; round <= 5; round++ {
		if tree.poll(); len(reported) > round*pollBudget {
			t.Fatalf("%d rounds looked at %d files", round, len(reported))
		}
	}
	if len(reported) != files {
		t.Errorf("%d of %d changes were reported", len(reported), files)
	}
}

func TestFoldersAreFollowedWhenRemovedUnderAProcess(t *testing.T) {
	w, root := New(time.Millisecond), t.TempDir()
	defer w.Close()
	file := filepath.Join(root, "a", "b", "c", "file")
	write(t, file, "1")
	w.SetFiles([]string{file})
	await(t, w, names(file))
	inside, err := os.Open(filepath.Dir(file))
	must(t, err)
	defer inside.Close()
	must(t, os.RemoveAll(filepath.Join(root, "a")))
	await(t, w, names(file))
	for range 3 {
		write(t, file, "2")
		await(t, w, names(file))
	}
}
