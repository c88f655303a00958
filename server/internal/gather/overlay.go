package gather

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Only this many of the most recently used files, up to this size each, are searched in their
// unsaved state. For the others the saved text is searched.
const (
	maxUnsavedFiles = 8
	maxUnsavedBytes = 256 << 10
)

// An overlay is the workspace's text as one editor has it: the index, with unsaved buffers in place of their files.
type overlay struct {
	*Workspace
	mu      sync.Mutex // guards unsaved
	unsaved map[text.Doc]*index.Snapshot
}

// An overlayKey identifies the overlay's text at one Anchor. Equal keys mean equal text.
type overlayKey struct {
	anchor *Anchor
	saved  *index.Snapshot
}

func (o *overlay) key(q *Query) overlayKey { return overlayKey{q.Anchor, o.Index.Snapshot()} }

// An overlaySearch searches the text that an overlayKey identifies.
type overlaySearch struct {
	overlayKey
	unsaved      []*index.Snapshot
	unsavedPaths []string
}

func (o *overlay) newSearch(q *Query) *overlaySearch {
	o.mu.Lock()
	defer o.mu.Unlock()
	s, kept := &overlaySearch{overlayKey: o.key(q)}, map[text.Doc]*index.Snapshot{}
	for _, other := range q.Others {
		if other.Doc.Len() > maxUnsavedBytes || len(s.unsaved) == maxUnsavedFiles {
			continue
		}
		if saved, ok := s.saved.Text(other.Path); ok && hasContent(other.Doc, saved) {
			continue
		}
		if kept[other.Doc] = o.unsaved[other.Doc]; kept[other.Doc] == nil {
			kept[other.Doc] = index.Outlined(other.Path, other.Doc.String())
		}
		s.unsaved, s.unsavedPaths = append(s.unsaved, kept[other.Doc]), append(s.unsavedPaths, other.Path)
	}
	o.unsaved = kept
	return s
}

// hasContent reports whether doc holds s, apart from a final newline that an editor may have added.
func hasContent(doc text.Doc, s string) bool {
	if doc.Len() != len(s) && (doc.Len() != len(s)+1 || doc.Slice(len(s), doc.Len()) != "\n") {
		return false
	}
	for chunk := range doc.Chunks(0, len(s)) {
		if !strings.HasPrefix(s, chunk) {
			return false
		}
		s = s[len(chunk):]
	}
	return true
}

// places yields the results of find that are in files of the current file's language family.
func (s *overlaySearch) places(find func(*index.Snapshot) iter.Seq[index.Place]) iter.Seq[index.Place] {
	own := syntax.ByPath(s.anchor.Path).Family
	return func(yield func(index.Place) bool) {
		for _, snapshot := range append(slices.Clip(s.unsaved), s.saved) {
			for place := range find(snapshot) {
				if snapshot == s.saved && slices.Contains(s.unsavedPaths, place.Path) || own != "" && syntax.ByPath(place.Path).Family != own {
					continue
				}
				if !yield(place) {
					return
				}
			}
		}
	}
}
