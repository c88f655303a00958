package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestOnlyTheWantedFilesAreReported(t *testing.T) {
	bothWays(t, func(t *testing.T, w *Watcher, root string) {
		near, deep, noise := filepath.Join(root, "near"), filepath.Join(root, "a", "b", "deep"), filepath.Join(root, "noise")
		w.SetFiles([]string{near, deep})
		await(t, w, names(deep))
		for round := range 3 {
			for _, file := range []string{deep, near} {
				write(t, noise, strconv.Itoa(round))
				write(t, file+".tmp", strconv.Itoa(round))
				must(t, os.Rename(file+".tmp", file))
				if batches := await(t, w, names(file)); slices.ContainsFunc(batches, names(noise)) {
					t.Errorf("a neighbour was reported: %v", batches)
				}
			}
			must(t, os.RemoveAll(filepath.Join(root, "a")))
		}
	})
}

func TestAFolderMadeAgainDuringAnOverflowIsStillWatched(t *testing.T) {
	if descriptorPerFile {
		t.Skip("kqueue has no queue to overflow")
	}
	w, root := New(10*time.Millisecond), t.TempDir()
	defer w.Close()
	file, noise := filepath.Join(root, "a", "file"), []string{filepath.Join(root, "x"), filepath.Join(root, "y")}
	for _, path := range append(noise, file) {
		write(t, path, "")
	}
	w.SetFiles([]string{file, filepath.Join(root, "other")})
	await(t, w, names(file))
	limit, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	queue, err := strconv.Atoi(string(limit[:len(limit)-1]))
	must(t, err)
	w.call(func() { // nobody reads events meanwhile
		for i := range queue + 10_000 {
			must(t, os.Chmod(noise[i%2], 0o600))
		}
		must(t, os.RemoveAll(filepath.Dir(file)))
		write(t, file, "lost")
	})
	await(t, w, func(b Batch) bool { return b.Rescan })
	write(t, file, "later")
	await(t, w, func(b Batch) bool { return b.Rescan || names(file)(b) })
}
