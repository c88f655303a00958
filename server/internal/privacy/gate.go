package privacy

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Verdict says what a file is called and who may use it.
type Verdict struct {
	// Path is slash-separated and relative to the workspace, or only the base name when Outside.
	Path string
	// Outside is set when the file, with links resolved, is not in the workspace.
	Outside bool
	// Excluded is a short reason why no model may get the file, or empty.
	Excluded string
	// ModelsOnly is set when the file is excluded as a precaution. The built-in predictors may still use it.
	ModelsOnly bool

	// rules and uri are set by Rules.Judge alone, so that no other package can make a Verdict that Rules.Clears.
	rules *Rules
	uri   string
}

// Usable reports whether the file gets any suggestions.
func (v Verdict) Usable() bool { return v.Excluded == "" || v.ModelsOnly }

// add keeps the first reason that excludes a file wholly, or else the first precaution.
func (v *Verdict) add(reason string, modelsOnly bool) {
	if reason != "" && (v.Excluded == "" || v.ModelsOnly && !modelsOnly) {
		v.Excluded, v.ModelsOnly = reason, modelsOnly
	}
}

// A Gate applies the rules on the disk on top of each editor's Filter. It is safe for concurrent use.
type Gate struct {
	root    string
	current atomic.Pointer[reading]
	grown   chan struct{}
}

// A reading caches what the rule files and git have said. Reload replaces it
// whole, so that a late answer from git lands in the old one.
type reading struct {
	root, foldedRoot string
	sources          *sources

	// mu guards the fields below.
	mu         sync.Mutex
	folders    map[string]*folderRules
	gitIgnored map[location]bool
}

func newReading(root string, followed *sources) *reading {
	r := &reading{
		root: root, foldedRoot: strings.ToLower(root), sources: followed,
		folders: map[string]*folderRules{}, gitIgnored: map[location]bool{},
	}
	for dir := range foldersOf(root + "/") {
		r.folder(dir)
	}
	return r
}

// NewGate returns the gate of the workspace at root.
func NewGate(root string) *Gate {
	g := &Gate{root: Resolve(root), grown: make(chan struct{}, 1)}
	g.Reload()
	return g
}

// Reload reads the rule files again and forgets what git said. All earlier Rules cease to be current.
func (g *Gate) Reload() { g.current.Store(newReading(g.root, newSources(g.grown))) }

// Excludes judges a slash-separated path in the workspace by all rules but git's. It is
// for paths that git has already listed, and reads the disk only once for each folder.
func (g *Gate) Excludes(relPath string, f Filter) bool {
	var verdict Verdict
	g.current.Load().judgeName(&verdict, location{path: relPath}, f)
	return verdict.Excluded != ""
}

// Check judges a file, which need not exist, by both its given and its resolved
// name. It reads the disk and may run git: keep it off the typing path.
func (g *Gate) Check(ctx context.Context, absPath string, f Filter) Verdict {
	if absPath == "" {
		return Verdict{Outside: true}
	}
	return g.CheckAll(ctx, []string{absPath}, f)[0]
}

// CheckAll is Check for many files, with one question to git for all those in the workspace.
func (g *Gate) CheckAll(ctx context.Context, absPaths []string, f Filter) []Verdict {
	return g.current.Load().check(ctx, absPaths, f)
}

func (r *reading) check(ctx context.Context, absPaths []string, f Filter) []Verdict {
	verdicts, names := make([]Verdict, len(absPaths)), make([][]location, len(absPaths))
	for i, absPath := range absPaths {
		if verdicts[i], names[i] = r.judgeNames(absPath, f); !verdicts[i].Usable() {
			names[i] = nil
		}
		names[i] = slices.DeleteFunc(names[i], func(name location) bool {
			folder, rel := r.folded(name)
			return isCommitMessage(rel) || f.allow.match(folder, rel)
		})
	}
	ignored := r.askGit(ctx, slices.Concat(names...))
	for i := range verdicts {
		for _, name := range names[i] {
			if isIgnored, known := ignored[name]; !known {
				verdicts[i].add(reasonUnchecked, true)
			} else if isIgnored {
				verdicts[i].add(reasonGit, false)
			}
		}
	}
	return verdicts
}

// judgeNames applies all rules but git's to where a file really is, and to where it is said to be.
func (r *reading) judgeNames(absPath string, f Filter) (Verdict, []location) {
	if !filepath.IsAbs(absPath) {
		absPath = r.root + "/" + absPath
	}
	actual := locate(r.root, Resolve(absPath))
	verdict := Verdict{Path: actual.path, Outside: actual.outside}
	if actual.outside {
		verdict.Path = path.Base(actual.path)
	}
	names := slices.Compact([]location{actual, locate(r.root, filepath.Clean(absPath))})
	for _, name := range names {
		r.judgeName(&verdict, name, f)
	}
	return verdict, names
}

func (r *reading) judgeName(verdict *Verdict, name location, f Filter) {
	folder, rel := r.folded(name)
	if r.folder(r.root).snekignore.Matches(rel) {
		verdict.add(reasonSnekignore, false)
	}
	verdict.add(f.reason(folder, rel), false)
	verdict.add(r.folder(r.root).unreadable, true)
	r.judgeByProjects(verdict, r.absolute(name), f)
}

// folded returns a name and the folder that it is relative to, in lower case.
func (r *reading) folded(name location) (folder, rel string) {
	if !name.outside {
		folder = r.foldedRoot
	}
	return folder, strings.ToLower(name.path)
}

func (r *reading) absolute(name location) string {
	if name.outside {
		return "/" + name.path
	}
	return path.Join(r.root, name.path)
}
