package ghost

import (
	"context"
	"hash/maphash"
	"maps"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/predict/ghost/installed"
	"snek/server/internal/predict/ghost/ngram"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// libraryBytes is how much installed text is counted for one family of languages, if there is room to count it.
	libraryBytes = 4 << 20
	// A library's first counts are published after firstLibraryBytes, so that a new file does not wait for the rest.
	firstLibraryBytes = 384 << 10
	// libraryRoom is the memory that is set aside for a library before it is read.
	libraryRoom = 8 << 20
)

// BackgroundOptions configure a Background.
type BackgroundOptions struct {
	// Root is the workspace's absolute path.
	Root string
	// MaxBytes is the index's cap. Libraries take only the room that the workspace's text leaves; with 0, none is read.
	MaxBytes int
	// Excludes picks files in the workspace, such as installed packages, that must never be read. It may be nil.
	Excludes func(relPath string) bool
}

// A Background holds the background models that a daemon's predictors share: for each family of
// languages in use, n-gram counts of the project and of the installed libraries. It counts when
// a family is first needed, one job at a time, and no prediction waits for it. The nil Background has no counts.
type Background struct {
	ctx     context.Context
	options BackgroundOptions
	seed    maphash.Seed
	jobs    sync.WaitGroup
	// These are held by the one job of each kind that runs.
	countingProject, countingLibrary sync.Mutex

	mu          sync.Mutex // guards the fields below and all that is in them
	noLibraries bool
	projects    map[string]*projectCounts
	libraries   map[string]*libraryCounts
}

type libraryCounts struct {
	model   *ngram.Model
	library installed.Library
	// lender is the family whose library stands in for this one's, which is not installed.
	lender string
	busy   bool
}

// backgroundModels are the counts for one file. Either model may be nil.
type backgroundModels struct {
	project, library *ngram.Model
	// borrowed is set when library is another language's, which knows only the words of comments and strings.
	borrowed bool
}

// NewBackground returns a Background that works until ctx ends.
func NewBackground(ctx context.Context, options BackgroundOptions) *Background {
	return &Background{
		ctx: ctx, options: options, seed: maphash.MakeSeed(),
		projects: map[string]*projectCounts{}, libraries: map[string]*libraryCounts{},
	}
}

// Wait returns when no job is left. No predictor may be in use meanwhile.
func (b *Background) Wait() { b.jobs.Wait() }

// SetLibraries says whether libraries are read, as they are at first.
func (b *Background) SetLibraries(read bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.noLibraries = !read; !read {
		clear(b.libraries)
	}
}

// ExclusionsChanged drops the counts of the libraries that may have files in the workspace. They are made again on demand.
func (b *Background) ExclusionsChanged() {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.libraries, func(_ string, l *libraryCounts) bool {
		return l.busy || slices.ContainsFunc(slices.Concat(l.library.Standard, l.library.Dependencies), func(folder string) bool {
			_, inside := b.relative(folder)
			return inside
		})
	})
}

// models returns the latest counts for a file, and starts to renew those that are out of date.
// With opened, it also looks for libraries that were installed since the last time.
func (b *Background) models(ix *index.Index, file text.File, opened bool) backgroundModels {
	family := syntax.Of(file).Family
	if b == nil || family == "" {
		return backgroundModels{}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	models := backgroundModels{project: b.project(family, ix, path.Dir(file.Path))}
	library := b.library(family, ix, opened)
	if library.lender != "" {
		library, models.borrowed = b.library(library.lender, ix, false), true
	}
	models.library = library.model
	return models
}

// library is called with the lock held.
func (b *Background) library(family string, ix *index.Index, lookAgain bool) libraryCounts {
	room := b.options.MaxBytes - ix.Status().Bytes
	for other, l := range b.libraries {
		if other != family && (l.model != nil || l.busy) {
			room -= libraryRoom
		}
	}
	if b.noLibraries || room < libraryRoom {
		delete(b.libraries, family)
		return libraryCounts{}
	}
	l := b.libraries[family]
	if l == nil {
		l, lookAgain = &libraryCounts{}, true
		b.libraries[family] = l
	}
	if lookAgain && !l.busy {
		l.busy = true
		counted := l.library
		b.jobs.Go(func() { b.countLibrary(l, family, counted, ix, min(libraryBytes, room/ngram.WorkingBytes)) })
	}
	return *l
}

func (b *Background) countLibrary(l *libraryCounts, family string, counted installed.Library, ix *index.Index, maxSize int) {
	b.countingLibrary.Lock()
	defer b.countingLibrary.Unlock()
	library, lender := installed.Find(family, b.options.Root), ""
	if library.IsEmpty() {
		lender = b.lender()
	}
	publish := func(model *ngram.Model) {
		b.mu.Lock()
		defer b.mu.Unlock()
		l.model = model
	}
	if !library.Equal(counted) {
		counter := ngram.Counter{Pause: ix.Pause}
		size := 0
		for file := range library.Files(b.excludes) {
			counter.Add(file.Language, file.Text, file.From)
			if size += len(file.Text); size >= maxSize || b.ctx.Err() != nil {
				break
			}
			if counted.IsEmpty() && size >= firstLibraryBytes && size-len(file.Text) < firstLibraryBytes {
				publish(counter.Model())
			}
		}
		publish(counter.Model())
		defer debug.FreeOSMemory()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if l.library, l.lender, l.busy = library, lender, false; lender != "" {
		b.library(lender, ix, false)
	}
}

// lender returns the first family that has a library installed, or nothing.
func (b *Background) lender() string {
	for _, family := range installed.Families {
		if !installed.Find(family, b.options.Root).IsEmpty() {
			return family
		}
	}
	return ""
}

// relative returns an absolute path as seen from the workspace, and whether it is inside.
func (b *Background) relative(path string) (rel string, inside bool) {
	rel, err := filepath.Rel(b.options.Root, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func (b *Background) excludes(path string) bool {
	rel, inside := b.relative(path)
	return inside && b.options.Excludes != nil && b.options.Excludes(rel)
}
