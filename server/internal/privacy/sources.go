package privacy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"snek/server/internal/git"
	"snek/server/internal/jsonfile"
)

const maxSourceBytes = 1 << 20

// sources are the rule files that a reading depends on, each with the content that it had.
type sources struct {
	grown chan<- struct{}

	// mu guards the fields below.
	mu       sync.Mutex
	contents map[string]string
	// repositories holds the top folders whose git configuration is among the contents.
	repositories map[string]bool
}

func newSources(grown chan<- struct{}) *sources {
	return &sources{grown: grown, contents: map[string]string{}, repositories: map[string]bool{}}
}

// add must come before the files are used, so that a change between the two is noticed.
func (s *sources) add(files ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, file := range files {
		if _, known := s.contents[file]; known {
			continue
		}
		s.contents[file] = contentOf(file)
		select {
		case s.grown <- struct{}{}:
		default:
		}
	}
}

// addGit adds all that decides what git ignores in a folder. It runs git once for each repository.
func (s *sources) addGit(ctx context.Context, dir string) {
	files := git.IgnoreFiles(dir)
	s.add(files...)
	top := filepath.Dir(files[len(files)-1])
	s.mu.Lock()
	known := s.repositories[top]
	s.mu.Unlock()
	if !known {
		s.add(git.RuleFiles(ctx, top)...)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.repositories[top] = ctx.Err() == nil
	}
}

func (s *sources) clone() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.contents)
}

// contentOf returns a text that differs when the file's rules may.
func contentOf(file string) string {
	content, err := jsonfile.ReadText(file, maxSourceBytes)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return content
	}
	return fmt.Sprint("\x00", err)
}

// Sources returns the files to watch, with the targets of those that are links. They need not exist.
func (g *Gate) Sources() (files []string) {
	for file := range g.current.Load().sources.clone() {
		files = append(files, file, Resolve(file))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// SourcesGrown gets a value after Sources has gained a file.
func (g *Gate) SourcesGrown() <-chan struct{} { return g.grown }

// Outdated reports whether one of the Sources has changed, which calls for a Reload.
func (g *Gate) Outdated() bool {
	for file, content := range g.current.Load().sources.clone() {
		if contentOf(file) != content {
			return true
		}
	}
	return false
}
