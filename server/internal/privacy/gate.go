package privacy

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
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
	root = Resolve(root)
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
	return g.judge(ctx, g.rules.Load(), g.names(absPath), f)
}

// names returns where a file really is, and then where it is said to be.
func (g *Gate) names(absPath string) [2]location {
	return [2]location{locate(g.root, Resolve(absPath)), locate(g.root, filepath.Clean(absPath))}
}

func (g *Gate) judge(ctx context.Context, rules *rules, names [2]location, f Filter) Verdict {
	actual := names[0]
	verdict := Verdict{Path: actual.path, Outside: actual.outside}
	if actual.outside {
		verdict.Path = path.Base(actual.path)
	}
	for _, name := range slices.Compact(names[:]) {
		if verdict.Excluded == "" {
			verdict.Excluded = g.reason(rules, name, f)
		}
		if verdict.Excluded == "" {
			verdict.Excluded = g.gitReason(ctx, rules, name, f)
		}
	}
	return verdict
}

// CheckAll is Check for many files, with one question to git for all those in the workspace.
func (g *Gate) CheckAll(ctx context.Context, absPaths []string, f Filter) []Verdict {
	rules := g.rules.Load()
	var unknown []string
	names := make([][2]location, len(absPaths))
	for i, absPath := range absPaths {
		names[i] = g.names(absPath)
		for _, name := range names[i] {
			if _, known := rules.recall(name); !known && !name.outside {
				unknown = append(unknown, name.path)
			}
		}
	}
	bounded, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	ignored, err := git.Ignored(bounded, g.root, unknown)
	if err != nil {
		ctx = bounded // A git that hangs is not waited for again with each file.
		unknown = nil
	}
	for _, rel := range unknown {
		rules.remember(location{path: rel}, ignored[rel])
	}
	verdicts := make([]Verdict, len(absPaths))
	for i := range verdicts {
		verdicts[i] = g.judge(ctx, rules, names[i], f)
	}
	return verdicts
}

func (r *rules) recall(name location) (ignored, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ignored, known = r.gitIgnored[name]
	return ignored, known
}

func (r *rules) remember(name location, ignored bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.gitIgnored) >= maxRemembered {
		clear(r.gitIgnored)
	}
	r.gitIgnored[name] = ignored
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
	ignored, known := r.recall(name)
	if !known {
		var err error
		if ignored, err = g.askGit(ctx, name); err != nil {
			return reasonUnchecked
		}
		r.remember(name, ignored)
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
