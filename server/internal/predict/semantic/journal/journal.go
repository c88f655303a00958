// Package journal follows places in an editor's files through later changes. A language
// server's answer is about the text as it was when it was asked, and the user has typed on since.
package journal

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/langserver"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxChanges is how far back a mark can be followed.
const maxChanges = 512

// A Disk holds the workspace's files as they are saved, by slash-separated relative path. It leaves out the excluded ones.
type Disk interface {
	Text(path string) (content string, ok bool)
	Files() iter.Seq2[string, string]
}

// A Journal records one editor's changes. Its methods are safe for concurrent use.
type Journal struct {
	root  string
	mu    sync.Mutex
	texts Texts
}

// An entry is a change, with its file's absolute path and the version that the file had before.
type entry struct {
	text.Change
	path    string
	version int
}

// New returns an empty journal for the workspace at root, an absolute path without links.
func New(root string, disk Disk) *Journal {
	return &Journal{root: root, texts: Texts{open: map[string]text.File{}, root: root, disk: disk}}
}

// Opened starts following a file.
func (j *Journal) Opened(file text.File) {
	j.mu.Lock()
	defer j.mu.Unlock()
	path := langserver.PathOf(file.URI)
	j.texts.open[path] = file
	if root, ok := strings.CutSuffix(path, "/"+file.Path); ok && root != j.texts.root {
		if resolved, _ := filepath.EvalSymlinks(root); resolved == j.root {
			j.texts.root = root
		}
	}
}

// Changed records a change. It takes constant time.
func (j *Journal) Changed(change text.Change) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.texts.record(change)
}

// Closed stops following a file.
func (j *Journal) Closed(uri string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.texts.open, langserver.PathOf(uri))
}

// Now returns the files as they are.
func (j *Journal) Now() Texts {
	j.mu.Lock()
	defer j.mu.Unlock()
	texts := j.texts
	texts.open, texts.entries = maps.Clone(texts.open), slices.Clip(texts.entries)
	return texts
}

// Texts is an immutable view of an editor's files at one moment.
type Texts struct {
	// open is keyed by absolute path.
	open map[string]text.File
	// entries are the last of all the changes, of which there were count.
	entries []entry
	count   int
	// root is the workspace as the editor and its servers name it, which may be through a link.
	root string
	disk Disk
}

func (t *Texts) record(change text.Change) {
	path := langserver.PathOf(change.After.URI)
	t.entries = append(t.entries[max(0, len(t.entries)+1-maxChanges):], entry{change, path, t.open[path].Version})
	t.open[path] = change.After
	t.count++
}

// With returns the view in which a file has the given text. A request may be behind the journal, or
// ahead of it when it takes an accept as done. Marks that are made in the result mean nothing elsewhere.
func (t Texts) With(file text.File) Texts {
	known := t.open[langserver.PathOf(file.URI)]
	if known.Doc != file.Doc {
		t.open = maps.Clone(t.open)
		edit := text.Edit{End: known.Doc.Len(), Text: file.Doc.String()}.Minimal(known.Doc)
		t.record(text.Change{Before: known, After: file, Edit: edit, Accepted: true})
	}
	return t
}

// AsOf returns the view at the last moment when a file had a version.
func (t Texts) AsOf(uri string, version int) (Texts, bool) {
	path := langserver.PathOf(uri)
	t.open = maps.Clone(t.open)
	for t.open[path].Version != version && len(t.entries) > 0 {
		last := t.entries[len(t.entries)-1]
		if _, isOpen := t.open[last.path]; isOpen {
			last.Before.Version = last.version
			t.open[last.path] = last.Before
		}
		t.entries, t.count = slices.Clip(t.entries[:len(t.entries)-1]), t.count-1
	}
	file, isOpen := t.open[path]
	return t, isOpen && file.Version == version
}

// File returns an open file, or else a workspace file as it is on disk.
func (t Texts) File(path string) (text.File, bool) {
	if file, isOpen := t.open[path]; isOpen {
		return file, true
	}
	relative, content, ok := t.saved(path)
	if !ok {
		return text.File{}, false
	}
	return text.File{URI: langserver.URIOf(path), Path: relative, Language: syntax.ByPath(relative).ID, Doc: text.New(content)}, true
}

func (t Texts) saved(path string) (relative, content string, ok bool) {
	if relative, ok = strings.CutPrefix(path, t.root+"/"); ok {
		content, ok = t.disk.Text(relative)
	}
	return relative, content, ok
}

// Holds reports whether a file is open with exactly that text.
func (t Texts) Holds(file text.File) bool { return t.open[langserver.PathOf(file.URI)].Doc == file.Doc }

// Mentioning returns the text of the files that hold a word and can share names with a file, by absolute path.
func (t Texts) Mentioning(word string, like text.File) map[string]string {
	family, found := syntax.Of(like).Family, map[string]string{}
	for relative, content := range t.disk.Files() {
		path := t.root + "/" + relative
		if _, isOpen := t.open[path]; !isOpen && syntax.ByPath(relative).Family == family && syntax.IndexWord(content, word, 0) >= 0 {
			found[path] = content
		}
	}
	for path, file := range t.open {
		if syntax.Of(file).Family != family {
			continue
		}
		if content := file.Doc.String(); syntax.IndexWord(content, word, 0) >= 0 {
			found[path] = content
		}
	}
	return found
}

// Moment counts the changes so far.
func (t Texts) Moment() int { return t.count }

// MomentOf returns the last moment at which a file had a text that has since been changed.
func (t Texts) MomentOf(doc text.Doc) (int, bool) {
	for i, e := range slices.Backward(t.entries) {
		if e.Before.Doc == doc {
			return t.count - len(t.entries) + i, true
		}
	}
	return 0, false
}
