package ghost

import (
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

const (
	// A file is indexed at once up to smallBytes, which takes well under a
	// millisecond; when it opens up to eagerBytes; and otherwise when first needed.
	smallBytes = 12 << 10
	eagerBytes = 256 << 10
	// maxSearchedBytes is how much of an open file can be searched.
	maxSearchedBytes = 4 << 20
	// maxDrift is how many bytes may change in the file being typed in before it is indexed again.
	maxDrift = 2 << 10
)

// openFiles makes an editor's files searchable, unsaved text included. It
// indexes all but the small ones in the background, one at a time.
type openFiles struct {
	mu       sync.Mutex // guards files and all that is in it
	files    map[string]*openFile
	building sync.Mutex
}

type openFile struct {
	snapshot *index.Snapshot
	doc      text.Doc // what snapshot was, or is being, built from
	drift    int      // bytes changed since doc
	busy     bool
}

// snapshot returns the latest searchable version of a file, and has a stale one renewed.
func (o *openFiles) snapshot(file text.File, typedIn bool) *index.Snapshot {
	o.mu.Lock()
	defer o.mu.Unlock()
	f := o.files[file.URI]
	if f == nil {
		f = &openFile{snapshot: &index.Snapshot{}, drift: maxDrift}
		o.files[file.URI] = f
	}
	// Indexing a large file again is put off for longer, so its cost for each key stays the same.
	stale := f.doc != file.Doc && (!typedIn || f.drift >= max(maxDrift, min(f.doc.Len(), maxSearchedBytes)/64))
	switch {
	case !stale || f.busy:
	case file.Doc.Len() <= smallBytes:
		f.doc, f.drift, f.snapshot = file.Doc, 0, index.Of(file.Path, file.Doc.String())
	default:
		f.doc, f.drift, f.busy = file.Doc, 0, true
		go o.build(f, file)
	}
	return f.snapshot
}

func (o *openFiles) opened(file text.File) {
	if size := file.Doc.Len(); size > smallBytes && size <= eagerBytes {
		o.snapshot(file, false)
	}
}

func (o *openFiles) build(f *openFile, file text.File) {
	o.building.Lock()
	defer o.building.Unlock()
	snapshot := index.Of(file.Path, file.Doc.Slice(0, maxSearchedBytes))
	o.mu.Lock()
	defer o.mu.Unlock()
	f.snapshot, f.busy = snapshot, false
}

func (o *openFiles) changed(change text.Change) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if f := o.files[change.After.URI]; f != nil {
		f.drift += change.Edit.End - change.Edit.Start + len(change.Edit.Text)
	}
}

func (o *openFiles) forget(uri string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.files, uri)
}
