package index

import (
	"context"
	"path/filepath"
	"runtime/debug"
	"time"

	"snek/server/internal/watch"
)

// A builder brings the published snapshot in line with the catalog.
type builder struct {
	ix      *Index
	catalog *catalog
}

func (b *builder) rescan(ctx context.Context) {
	asked := b.ix.asked.Load()
	b.catalog.scan(ctx)
	b.load(ctx)
	b.ix.served.Store(asked)
}

func (b *builder) apply(ctx context.Context, batch watch.Batch) {
	paths := b.catalog.relative(batch.Paths)
	if batch.Rescan {
		paths = append(paths, ignoreFile)
	}
	if len(paths) == 0 {
		return
	}
	if b.catalog.update(ctx, paths) {
		b.load(ctx)
	}
	if ctx.Err() == nil {
		b.ix.options.Changed(paths)
	}
}

// load reads what is new or stale, one segment at a time, and drops what no longer belongs.
func (b *builder) load(ctx context.Context) {
	files := b.catalog.files
	// Removed and excluded files go first, whatever time the rest takes.
	snapshot := b.ix.Snapshot().without(func(path string) bool { return files[path] == nil })
	var (
		status       = Status{Building: true, Truncated: b.catalog.overfull}
		room         = b.ix.options.MaxBytes
		pending      []source
		pendingBytes int
		large        bool
		began        = time.Now()
	)
	b.ix.publish(snapshot, status)
	for _, f := range b.catalog.byPriority() {
		if ctx.Err() != nil {
			return
		}
		if f.state != unfit && f.size > room {
			f.state, status.Truncated = unread, true
		} else if f.state == unread {
			if s, ok := b.read(f, room); ok {
				pending, pendingBytes = append(pending, s), pendingBytes+len(s.text)
			}
		}
		if f.state == held {
			room -= f.size
		}
		if pendingBytes >= segmentBytes {
			snapshot = snapshot.with(pending)
			pending, pendingBytes, large = nil, 0, true
			b.ix.publish(snapshot, status)
			rest(ctx, time.Since(began))
			began = time.Now()
		}
	}
	snapshot = snapshot.without(func(path string) bool { return files[path].state != held })
	if len(pending) > 0 {
		snapshot = snapshot.with(pending)
	}
	for moved := snapshot.untidy(); moved != nil && ctx.Err() == nil; moved = snapshot.untidy() {
		b.ix.publish(snapshot, status)
		snapshot = snapshot.with(moved)
	}
	if large {
		debug.FreeOSMemory()
	}
	status.Building = false
	b.ix.publish(snapshot, status)
}

func (b *builder) read(f *file, room int) (source, bool) {
	text, ok := readText(filepath.Join(b.ix.options.Root, filepath.FromSlash(f.path)))
	if !ok {
		f.state = unfit
		return source{}, false
	}
	if f.size = len(text); f.size > room {
		return source{}, false
	}
	f.state = held
	return source{f.path, text}, true
}

// rest leaves the processor to the editor for part of the time that was just worked.
func rest(ctx context.Context, worked time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(worked / 4):
	}
}
