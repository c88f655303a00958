package index

import (
	"context"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"

	"snek/server/internal/watch"
)

// A builder brings the published snapshot in line with the catalog.
type builder struct {
	ix      *Index
	catalog *catalog
	// lacksRoom is set once a file has been left out for its size.
	lacksRoom bool
}

func (b *builder) rescan(ctx context.Context) {
	b.catalog.scan(ctx)
	b.load(ctx)
}

func (b *builder) apply(ctx context.Context, batch watch.Batch) {
	paths := b.catalog.relative(batch.Paths)
	if batch.Rescan {
		paths = append(paths, ignoreFile)
	}
	if len(paths) == 0 {
		return
	}
	if slices.ContainsFunc(paths, needsScan) {
		b.catalog.markSaved(paths)
		b.rescan(ctx)
	} else {
		paths = b.catalog.update(ctx, paths)
		b.loadChanges(ctx)
	}
	if ctx.Err() == nil {
		b.ix.options.Changed(paths)
	}
}

func (b *builder) follow(ctx context.Context, rel string) {
	if b.catalog.follow(ctx, rel) {
		b.apply(ctx, watch.Batch{Paths: []string{b.catalog.absolute(rel)}})
	}
}

// loadChanges does work in proportion to the catalog's changes, unless they are many.
func (b *builder) loadChanges(ctx context.Context) {
	c := b.catalog
	if len(c.changed) == 0 {
		return
	}
	changed, room := slices.Collect(maps.Keys(c.changed)), b.ix.options.MaxBytes-b.ix.Status().Bytes
	snapshot, size := b.ix.Snapshot(), 0
	for _, rel := range changed {
		old, _ := snapshot.Text(rel)
		room += len(old)
		if f := c.files[rel]; f != nil {
			size += f.size
		}
	}
	// Files that were left out may fit now.
	if size >= segmentBytes || b.lacksRoom && room-size > b.ix.options.MaxBytes/16 {
		b.load(ctx)
		return
	}
	var sources []source
	for _, rel := range changed {
		if f := c.files[rel]; f != nil {
			if s, ok := b.read(f, maxFileBytes); ok {
				sources, room = append(sources, s), room-len(s.text)
			}
		}
	}
	for i := len(c.ranked) - 1; i >= 0 && room < 0; i-- {
		if f := c.ranked[i]; f.state == held && f.saved == 0 && c.files[f.path] == f {
			f.state, b.lacksRoom = unread, true
			changed, room = append(changed, f.path), room+f.size
		}
	}
	if room < 0 { // The saved files alone are too much.
		for _, s := range sources {
			c.files[s.path].state = unread
		}
		b.load(ctx)
		return
	}
	clear(c.changed)
	b.finish(ctx, snapshot.withoutPaths(changed), sources)
}

// load reads what is new or stale, one segment at a time, and drops what no longer belongs.
func (b *builder) load(ctx context.Context) {
	files := b.catalog.files
	clear(b.catalog.changed)
	// Removed and excluded files go first, whatever time the rest takes.
	snapshot := b.ix.Snapshot().without(func(path string) bool { return files[path] == nil })
	var (
		room         = b.ix.options.MaxBytes
		pending      []source
		pendingBytes int
		large        bool
	)
	b.lacksRoom = false
	b.publish(snapshot, true)
	for _, f := range b.catalog.rank() {
		if ctx.Err() != nil {
			return
		}
		if f.state != unfit && f.size > room {
			f.state, b.lacksRoom = unread, true
		} else if f.state == unread {
			b.ix.pacer.pause()
			if s, ok := b.read(f, room); ok {
				pending, pendingBytes = append(pending, s), pendingBytes+len(s.text)
			}
		}
		if f.state == held {
			room -= f.size
		}
		if pendingBytes >= segmentBytes {
			snapshot = snapshot.with(pending, b.ix.pacer.pause)
			pending, pendingBytes, large = nil, 0, true
			b.publish(snapshot, true)
		}
	}
	b.finish(ctx, snapshot.without(func(path string) bool { return files[path].state != held }), pending)
	if large {
		debug.FreeOSMemory()
	}
}

// finish adds the last files to a snapshot, and publishes it.
func (b *builder) finish(ctx context.Context, snapshot *Snapshot, sources []source) {
	if len(sources) > 0 {
		snapshot = snapshot.with(sources, b.ix.pacer.pause)
	}
	for moved := snapshot.untidy(); moved != nil && ctx.Err() == nil; moved = snapshot.untidy() {
		b.publish(snapshot, true)
		snapshot = snapshot.with(moved, b.ix.pacer.pause)
	}
	b.publish(snapshot, false)
}

func (b *builder) publish(snapshot *Snapshot, building bool) {
	status := Status{Building: building, Truncated: b.lacksRoom || b.catalog.overfull}
	if b.catalog.overfull {
		status.FileLimit = b.ix.options.MaxFiles
	}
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
