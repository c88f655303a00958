// Package watch reports, in debounced batches, what changes in a set of folders and files.
//
// It follows every folder above them too, so it needs no timer while the system's watches last.
// What the system cannot watch is polled.
package watch

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

const (
	// maxPaths bounds a batch. A larger one becomes a rescan.
	maxPaths = 10_000
	// maxDelays is how many debounce periods a steady stream of changes may hold a batch back.
	maxDelays = 10
	// urgentDelay lets the program that changed an urgent file finish, as rm -r must.
	urgentDelay = 20 * time.Millisecond
)

// A Batch is what changed since the batch before.
type Batch struct {
	// Paths are the sorted files and folders that were created, written or removed.
	// A folder's path stands for everything below it.
	Paths []string
	// Rescan is set when changes were lost, so that Paths is incomplete.
	Rescan bool
}

// A Watcher follows absolute paths, which need not exist. It is safe for concurrent use.
// Every change after a path was added is reported, so add it before reading it.
type Watcher struct {
	batches chan Batch
	calls   chan func()
	stop    context.CancelFunc
	done    chan struct{}

	// The fields below belong to the goroutine that runs the calls.
	debounce time.Duration
	tree     *tree
	files    map[string]bool
	changed  map[string]bool
	lost     bool
	// first and last are when the pending changes began and ended.
	first, last time.Time
	urgent      string
	// isUrgent is set while the urgent file is among the pending changes.
	isUrgent bool
}

// New starts a watcher of nothing. A batch is ready once nothing has changed for debounce.
func New(debounce time.Duration) *Watcher { return start(debounce, nativeBudget) }

func start(debounce time.Duration, budget int) *Watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{
		batches: make(chan Batch), calls: make(chan func()), stop: stop, done: make(chan struct{}),
		debounce: debounce, changed: map[string]bool{},
	}
	w.tree = newTree(ctx, budget, w.note)
	go w.run(ctx)
	return w
}

// Batches delivers the changes. While the owner is busy they gather into one batch.
func (w *Watcher) Batches() <-chan Batch { return w.batches }

// SetDebounce replaces the quiet time that ends a batch.
func (w *Watcher) SetDebounce(debounce time.Duration) { w.call(func() { w.debounce = debounce }) }

// SetUrgent names one of the files, whose change is reported without waiting for the quiet time.
func (w *Watcher) SetUrgent(path string) { w.call(func() { w.urgent = filepath.Clean(path) }) }

// AddFolders follows the direct entries of more folders. Earlier ones get the system's watches first.
func (w *Watcher) AddFolders(paths ...string) {
	w.call(func() {
		for _, path := range paths {
			w.tree.add(filepath.Clean(path), wantedFolder)
		}
	})
}

// RemoveFolders undoes AddFolders.
func (w *Watcher) RemoveFolders(paths ...string) {
	w.call(func() {
		for _, path := range paths {
			w.tree.remove(filepath.Clean(path))
		}
	})
}

// SetFiles replaces the single files that are followed. Their neighbours are not reported, so a busy one holds
// no batch back. A file that is new to the set is reported once, so the owner may read before it calls.
func (w *Watcher) SetFiles(paths []string) {
	files := make(map[string]bool, len(paths))
	for _, path := range paths {
		files[filepath.Clean(path)] = true
	}
	w.call(func() {
		for path := range files {
			if !w.files[path] {
				w.tree.add(path, wantedFile)
				w.note(path)
			}
		}
		for path := range w.files {
			if !files[path] {
				w.tree.remove(path)
			}
		}
		w.files = files
	})
}

// Close releases the watches. No batch arrives after it returns.
func (w *Watcher) Close() {
	w.stop()
	<-w.done
}

// call runs do on the watcher's goroutine and waits for it, unless the watcher is closed.
func (w *Watcher) call(do func()) {
	finished := make(chan struct{})
	select {
	case w.calls <- func() { do(); w.tree.settle(); close(finished) }:
		<-finished
	case <-w.done:
	}
}

func (w *Watcher) run(ctx context.Context) {
	defer close(w.done)
	defer w.tree.close()
	var poll <-chan time.Time
	for {
		var (
			out   chan<- Batch
			batch Batch
			due   <-chan time.Time
		)
		if wait, pending := w.untilDue(); pending && wait > 0 {
			due = time.After(wait)
		} else if pending {
			out, batch = w.batches, w.batch()
		}
		if poll == nil {
			poll = w.tree.nextPoll()
		}
		select {
		case <-ctx.Done():
			return
		case <-due:
		case out <- batch:
			w.changed, w.lost, w.isUrgent, w.first = map[string]bool{}, false, false, time.Time{}
		case do := <-w.calls:
			do()
		case b := <-w.tree.bursts:
			if b.lost {
				w.lose()
			}
			w.tree.take(b)
		case <-poll:
			poll = nil
			w.tree.poll()
		}
		w.tree.settle()
	}
}

func (w *Watcher) note(path string) {
	if len(w.changed) >= maxPaths {
		w.lose()
	}
	w.touch()
	w.isUrgent = w.isUrgent || path == w.urgent
	if !w.lost {
		w.changed[path] = true
	}
}

func (w *Watcher) lose() {
	w.touch()
	w.lost = true
	clear(w.changed)
}

func (w *Watcher) touch() {
	if w.last = time.Now(); w.first.IsZero() {
		w.first = w.last
	}
}

func (w *Watcher) untilDue() (wait time.Duration, pending bool) {
	debounce := w.debounce
	if w.isUrgent {
		debounce = min(debounce, urgentDelay)
	}
	quiet, overdue := w.last.Add(debounce), w.first.Add(maxDelays*debounce)
	return min(time.Until(quiet), time.Until(overdue)), !w.first.IsZero()
}

func (w *Watcher) batch() Batch {
	// An offer that the owner does not take waits for the next quiet time, so
	// that a flood of events does not sort the batch once for each.
	w.first = time.Now()
	return Batch{Paths: slices.Sorted(maps.Keys(w.changed)), Rescan: w.lost}
}
