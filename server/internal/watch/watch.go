// Package watch reports, in debounced batches, what changes inside a set of folders.
//
// It watches folders, never files, because a save by rename ends a file's watch.
// A folder that is missing, or that the system cannot watch, is polled instead.
package watch

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	pollInterval = 250 * time.Millisecond
	// maxPaths bounds a batch. A larger one becomes a rescan.
	maxPaths = 10_000
	// maxDelays is how many debounce periods a steady stream of changes may hold a batch back.
	maxDelays = 10
)

// A Batch is what changed since the batch before.
type Batch struct {
	// Paths are the sorted files and folders that were created, written or removed.
	// A folder's path stands for everything below it.
	Paths []string
	// Rescan is set when changes were lost, so that Paths is incomplete.
	Rescan bool
}

// A Watcher follows the direct entries of its folders. It is safe for concurrent use.
type Watcher struct {
	batches chan Batch
	// files takes SetFiles to the goroutine that builds the batches.
	files chan []string
	stop  context.CancelFunc
	done  chan struct{}

	mu       sync.Mutex // guards the fields below
	debounce time.Duration
	folders  *folders
	// wanted holds the only paths to report, or is nil to report all.
	wanted  map[string]bool
	changed map[string]bool
	lost    bool
	// first and last are when the pending changes began and ended.
	first, last time.Time
}

// New starts a watcher with no folders. A batch is ready once nothing has changed for debounce.
func New(debounce time.Duration) *Watcher { return start(debounce, nativeBudget()) }

func start(debounce time.Duration, budget int) *Watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{
		batches: make(chan Batch), files: make(chan []string), stop: stop, done: make(chan struct{}),
		debounce: debounce, changed: map[string]bool{},
	}
	w.folders = newFolders(budget, w.note)
	go w.run(ctx)
	return w
}

// Batches delivers the changes. While the owner is busy they gather into one batch.
func (w *Watcher) Batches() <-chan Batch { return w.batches }

// SetDebounce replaces the quiet time that ends a batch.
func (w *Watcher) SetDebounce(debounce time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.debounce = debounce
}

// SetFolders replaces the watched folders, which need not exist. Earlier ones
// get the system's watches first. Every change after it returns is reported,
// so call it before reading the folders.
func (w *Watcher) SetFolders(paths []string) {
	cleaned := make([]string, len(paths))
	for i, path := range paths {
		cleaned[i] = filepath.Clean(path)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wanted = nil
	w.folders.replace(cleaned)
}

// Close releases the watches. No batch arrives after it returns.
func (w *Watcher) Close() {
	w.stop()
	<-w.done
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders.close()
}

func (w *Watcher) run(ctx context.Context) {
	defer close(w.done)
	events, failures := w.folders.channels()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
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
		select {
		case <-ctx.Done():
			return
		case <-due:
		case out <- batch:
			w.locked(w.delivered)
		case paths := <-w.files:
			w.locked(func() { w.want(paths) })
		case event := <-events:
			w.locked(func() { w.handle(event) })
		case <-failures: // above all, an overflow of the kernel's queue
			w.locked(w.folders.reattach)
			w.locked(w.lose)
		case <-poll.C:
			w.locked(w.folders.poll)
		}
	}
}

func (w *Watcher) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *Watcher) handle(event fsnotify.Event) {
	if event.Name == "" {
		return
	}
	path := filepath.Clean(event.Name)
	w.note(path)
	w.folders.follow(path, event.Op)
}

func (w *Watcher) note(path string) {
	if w.wanted != nil && !w.wanted[path] {
		return
	}
	if len(w.changed) >= maxPaths {
		w.lose()
	}
	w.touch()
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
	w.mu.Lock()
	defer w.mu.Unlock()
	quiet, overdue := w.last.Add(w.debounce), w.first.Add(maxDelays*w.debounce)
	return min(time.Until(quiet), time.Until(overdue)), !w.first.IsZero()
}

func (w *Watcher) batch() Batch {
	w.mu.Lock()
	defer w.mu.Unlock()
	// An offer that the owner does not take waits for the next quiet time, so
	// that a flood of events does not sort the batch once for each.
	w.first = time.Now()
	return Batch{Paths: slices.Sorted(maps.Keys(w.changed)), Rescan: w.lost}
}

func (w *Watcher) delivered() {
	w.changed, w.lost, w.first = map[string]bool{}, false, time.Time{}
}
