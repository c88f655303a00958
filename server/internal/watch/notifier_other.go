//go:build !linux

package watch

import (
	"context"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

const (
	// descriptorPerFile is true because fsnotify uses kqueue here, and opens every entry of a watched folder.
	descriptorPerFile = true
	// nativeBudget leaves most of the process's descriptors to other uses.
	nativeBudget = 2048
)

// nativeCost returns what a path's watch takes of the budget, or 0 if it should have none.
// A folder's watch covers its files. An ancestor may be the user's home, whose entries must not be opened.
func nativeCost(path string, r role, isDir bool) int {
	if !isDir || r == ancestor {
		return 0
	}
	return 1 + len(readNames(path))
}

type notifier struct{ watcher *fsnotify.Watcher }

func newNotifier(ctx context.Context, bursts chan<- burst) (*notifier, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	n := &notifier{watcher}
	go n.read(ctx, bursts)
	return n, nil
}

// add watches a folder's entries, always with their contents.
func (n *notifier) add(path string, _ interest) error {
	err := n.watcher.Add(path)
	if err != nil {
		n.remove(path) // Some entries may have been opened.
	}
	return err
}

// remove ignores the failure that comes when the folder's removal has ended the watch.
func (n *notifier) remove(path string) { _ = n.watcher.Remove(path) }

func (n *notifier) close() { _ = n.watcher.Close() }

func (n *notifier) read(ctx context.Context, bursts chan<- burst) {
	for ctx.Err() == nil {
		b := burst{lost: true}
		select {
		case event := <-n.watcher.Events:
			b = burst{paths: map[string]bool{filepath.Clean(event.Name): event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)}}
		case <-n.watcher.Errors:
		}
		select {
		case bursts <- b:
		case <-ctx.Done():
		}
	}
}
