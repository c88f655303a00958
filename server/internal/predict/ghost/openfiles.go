package ghost

import (
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

const (
	// A file of up to smallBytes is indexed synchronously, in well under a millisecond. One of up to
	// eagerBytes is indexed in the background when it opens, and a larger one when it is first searched.
	smallBytes = 12 << 10
	eagerBytes = 256 << 10
	// maxSearchedBytes is how much of an open file can be searched.
	maxSearchedBytes = 4 << 20
	// maxChangedBytes is how many bytes may change in the file being typed in before it is indexed again.
	maxChangedBytes = 2 << 10
)

// openFiles makes an editor's files searchable, unsaved text included. It
// indexes all but the small ones in the background, one at a time.
type openFiles struct {
	mu       sync.Mutex // guards files and all that is in it
	files    map[string]*openFile
	building sync.Mutex
}

type openFile struct {
	snapshot     *index.Snapshot
	doc          text.Doc // what snapshot was, or is being, built from
	changedBytes int      // bytes changed since doc
	busy         bool
}

// snapshot returns the latest searchable version of a file, and starts to rebuild it if it is stale.
func (o *openFiles) snapshot(file text.File, typedIn bool) *index.Snapshot {
	o.mu.Lock()
	defer o.mu.Unlock()
	f := o.files[file.URI]
	if f == nil {
		f = &openFile{snapshot: &index.Snapshot{}, changedBytes: maxChangedBytes}
		o.files[file.URI] = f
	}
	// Indexing a large file again is put off for longer, so its cost for each key stays the same.
	stale := f.doc != file.Doc && (!typedIn || f.changedBytes >= max(maxChangedBytes, min(f.doc.Len(), maxSearchedBytes)/64))
	switch {
	case !stale || f.busy:
	case file.Doc.Len() <= smallBytes:
		f.doc, f.changedBytes, f.snapshot = file.Doc, 0, index.Of(file.Path, file.Doc.String())
	default:
		f.doc, f.changedBytes, f.busy = file.Doc, 0, true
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
		f.changedBytes += change.Edit.End - change.Edit.Start + len(change.Edit.Text)
	}
}

func (o *openFiles) forget(uri string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.files, uri)
}
