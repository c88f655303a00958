package privacy

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"snek/server/internal/git"
	"snek/server/internal/ignore"
	"snek/server/internal/jsonfile"
)

const (
	maxSnekignore = 256 << 10
	maxRemembered = 10_000
	gitTimeout    = 10 * time.Second
)

// A Verdict says what a file is called and whether it may be used.
type Verdict struct {
	// Path is slash-separated and relative to the workspace, or only the base name when Outside.
	Path string
	// Outside is set when the file, with links resolved, is not in the workspace.
	Outside bool
	// Excluded is a short reason, or empty when the file may be used.
	Excluded string
}

// A Gate applies a workspace's own rules on top of each editor's Filter. It is safe for concurrent use.
type Gate struct {
	root, foldedRoot string
	rules            atomic.Pointer[rules]
}

// rules are replaced whole by Reload, so that a late answer from git lands in the old cache.
type rules struct {
	snekignore ignore.List
	// unreadable is why every file is excluded while .snekignore cannot be read.
	unreadable string

	mu         sync.Mutex
	gitIgnored map[location]bool
}

// NewGate returns the gate of the workspace at root, and reads its .snekignore.
func NewGate(root string) *Gate {
	root = resolve(root)
	g := &Gate{root: root, foldedRoot: strings.ToLower(root)}
	g.Reload()
	return g
}

// Reload reads .snekignore again and forgets what git said.
func (g *Gate) Reload() {
	next := &rules{gitIgnored: map[location]bool{}}
	source, err := jsonfile.ReadText(filepath.Join(g.root, ".snekignore"), maxSnekignore)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		next.unreadable = "cannot read .snekignore: " + err.Error()
	}
	next.snekignore = parseFolded(strings.Split(source, "\n"))
	g.rules.Store(next)
}

// Excludes applies f and .snekignore to a slash-separated path in the workspace,
// from memory alone. It is for paths that git has already listed.
func (g *Gate) Excludes(relPath string, f Filter) bool {
	return g.reason(g.rules.Load(), location{path: relPath}, f) != ""
}

// Check judges a file, which need not exist, by both its given and its resolved
// name. It reads the disk and may run git: keep it off the typing path.
func (g *Gate) Check(ctx context.Context, absPath string, f Filter) Verdict {
	if absPath == "" {
		return Verdict{Outside: true}
	}
	if !filepath.IsAbs(absPath) {
		absPath = g.root + "/" + absPath
	}
	rules := g.rules.Load()
	actual := locate(g.root, resolve(absPath))
	verdict := Verdict{Path: actual.path, Outside: actual.outside}
	if actual.outside {
		verdict.Path = path.Base(actual.path)
	}
	for _, name := range []location{actual, locate(g.root, filepath.Clean(absPath))} {
		if verdict.Excluded == "" {
			verdict.Excluded = g.reason(rules, name, f)
		}
		if verdict.Excluded == "" {
			verdict.Excluded = g.gitReason(ctx, rules, name, f)
		}
	}
	return verdict
}

func (g *Gate) reason(r *rules, name location, f Filter) string {
	folded := strings.ToLower(name.path)
	switch {
	case r.unreadable != "":
		return r.unreadable
	case r.snekignore.Matches(folded):
		return reasonSnekignore
	case name.outside:
		return f.reason("", folded)
	}
	return f.reason(g.foldedRoot, folded)
}

func (g *Gate) gitReason(ctx context.Context, r *rules, name location, f Filter) string {
	if folded := strings.ToLower(name.path); isCommitMessage(folded) || f.allow.Matches(folded) {
		return ""
	}
	r.mu.Lock()
	ignored, known := r.gitIgnored[name]
	r.mu.Unlock()
	if !known {
		var err error
		if ignored, err = g.askGit(ctx, name); err != nil {
			return reasonUnchecked
		}
		r.mu.Lock()
		if len(r.gitIgnored) >= maxRemembered {
			clear(r.gitIgnored)
		}
		r.gitIgnored[name] = ignored
		r.mu.Unlock()
	}
	if ignored {
		return reasonGit
	}
	return ""
}

// askGit puts a file outside the workspace to its own repository.
func (g *Gate) askGit(ctx context.Context, name location) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	dir, rel := g.root, name.path
	if name.outside {
		dir, rel = path.Dir("/"+name.path), path.Base(name.path)
	}
	ignored, err := git.Ignored(ctx, dir, []string{rel})
	return ignored[rel], err
}
