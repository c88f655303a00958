// Package index keeps the workspace's text in memory, fresh and searchable.
//
// One goroutine reads the disk and publishes immutable snapshots. Readers
// never wait for it.
package index

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/watch"
)

const (
	defaultMaxBytes = 48 << 20
	defaultMaxFiles = 50_000
	defaultDebounce = 200 * time.Millisecond
	editedQueue     = 16
)

// Options configure an Index. Only Root is required.
type Options struct {
	// Root is the workspace's absolute path.
	Root string
	// MaxBytes bounds the text that is held; 0 means 48 MiB. Searching it takes about half as much again.
	MaxBytes int
	// MaxFiles bounds the memory that the names alone take; 0 means 50,000.
	MaxFiles int
	// Debounce is the quiet time after which changes are read; 0 means 200 ms.
	Debounce time.Duration
	// Excludes picks files that must never be read.
	Excludes func(relPath string) bool
	// Changed is called after each batch of changes is in the snapshot. It names
	// ignored and excluded paths too. When changes were lost it names ".gitignore".
	Changed func(relPaths []string)
	Log     zerolog.Logger
}

// Status describes the index to the user.
type Status struct {
	Files    int  `json:"files"`
	Bytes    int  `json:"bytes"`
	Building bool `json:"building"`
	// Truncated is set when files were left out, for lack of room or for their number.
	Truncated bool `json:"truncated"`
	// FileLimit is the limit on the number of files, if that has been reached.
	FileLimit int `json:"file_limit,omitempty"`
}

// An Index is the text of one workspace. It is empty until it is Run, and safe for concurrent use.
type Index struct {
	options  Options
	rescan   chan struct{}
	edited   chan string
	pacer    pacer
	snapshot atomic.Pointer[Snapshot]
	status   atomic.Pointer[Status]
	// asked counts the calls of Rescan, and served those that a finished listing has covered.
	asked, served atomic.Int64
}

// New returns an empty index.
func New(options Options) *Index {
	options.MaxBytes = cmp.Or(options.MaxBytes, defaultMaxBytes)
	options.MaxFiles = cmp.Or(options.MaxFiles, defaultMaxFiles)
	options.Debounce = cmp.Or(options.Debounce, defaultDebounce)
	if options.Excludes == nil {
		options.Excludes = func(string) bool { return false }
	}
	if options.Changed == nil {
		options.Changed = func([]string) {}
	}
	ix := &Index{options: options, rescan: make(chan struct{}, 1), edited: make(chan string, editedQueue)}
	ix.publish(&Snapshot{}, Status{})
	return ix
}

// Snapshot returns the files as last read.
func (ix *Index) Snapshot() *Snapshot { return ix.snapshot.Load() }

// Status returns the index's size and progress.
func (ix *Index) Status() Status { return *ix.status.Load() }

// Rescan asks for the workspace to be listed again, as is needed after Excludes has changed. It does not wait.
func (ix *Index) Rescan() {
	ix.asked.Add(1)
	select {
	case ix.rescan <- struct{}{}:
	default:
	}
}

// Outdated reports whether a Rescan is unfinished, so that the snapshot may hold files that git now ignores.
func (ix *Index) Outdated() bool { return ix.served.Load() < ix.asked.Load() }

// Pause returns when a short piece of other background work is unlikely to hold a key up.
func (ix *Index) Pause() { ix.pacer.pause() }

// Typed tells of a key. A long build then keeps to the moments between keys. It does not wait.
func (ix *Index) Typed() { ix.pacer.typed(time.Now()) }

// Follow has a file's folder watched, though the workspace may have more folders than are watched. It does not wait.
func (ix *Index) Follow(relPath string) {
	select {
	case ix.edited <- relPath:
	default:
	}
}

// Build reads the workspace once, in place of Run.
func (ix *Index) Build(ctx context.Context) {
	watcher := watch.New(ix.options.Debounce)
	defer watcher.Close()
	ix.build(ctx, watcher)
}

func (ix *Index) build(ctx context.Context, watcher *watch.Watcher) *builder {
	b := &builder{ix: ix, catalog: newCatalog(ix.options, watcher)}
	ix.publish(ix.Snapshot(), Status{Building: true})
	b.rescan(ctx)
	return b
}

// Run builds the index and keeps it fresh until ctx ends. Call it once.
func (ix *Index) Run(ctx context.Context) {
	watcher := watch.New(ix.options.Debounce)
	defer watcher.Close()
	b := ix.build(ctx, watcher)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ix.rescan:
			b.rescan(ctx)
		case rel := <-ix.edited:
			b.follow(ctx, rel)
		case batch := <-watcher.Batches():
			b.apply(ctx, batch)
		}
	}
}

func (ix *Index) publish(snapshot *Snapshot, status Status) {
	for _, text := range snapshot.Files() {
		status.Files++
		status.Bytes += len(text)
	}
	ix.snapshot.Store(snapshot)
	ix.status.Store(&status)
}
