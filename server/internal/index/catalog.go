package index

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/git"
	"snek/server/internal/watch"
)

const (
	ignoreFile = ".gitignore"
	// localIgnoreFile holds the ignore rules that a repository does not share.
	localIgnoreFile = ".git/info/exclude"
)

type fileState uint8

const (
	unread fileState = iota
	held
	unfit // binary, minified or unreadable
)

// A file is a candidate for the index.
type file struct {
	path               string
	diskSize, modified int64
	size               int // of the text once read, and on disk before that
	state              fileState
	saved              int // rises with the time of the last save that was seen; 0 for none
}

// A catalog knows which of the workspace's files may be indexed, and watches their folders.
type catalog struct {
	Options
	watcher *watch.Watcher
	files   map[string]*file
	folders map[string]*folder
	// watched counts the folders that are.
	watched int
	// ranked holds the files as rank last ordered them. Some may have gone since.
	ranked []*file
	// changed holds the files that were added, saved or removed since the builder last cleared it.
	changed map[string]bool
	// ignored remembers which changed files git ignores, so that a busy log does not keep it running.
	ignored map[string]bool
	// overfull is set when the workspace has more than MaxFiles.
	overfull bool
	saves    int
}

func newCatalog(options Options, watcher *watch.Watcher) *catalog {
	c := &catalog{
		Options: options, watcher: watcher, files: map[string]*file{}, folders: map[string]*folder{},
		changed: map[string]bool{}, ignored: map[string]bool{},
	}
	watcher.AddFolders(c.absolute(path.Dir(localIgnoreFile)))
	return c
}

// needsScan reports whether a change to a path may bear on any file.
func needsScan(rel string) bool {
	return path.Base(rel) == ignoreFile || rel == localIgnoreFile || rel == "."
}

// scan lists the workspace afresh.
func (c *catalog) scan(ctx context.Context) {
	clear(c.ignored)
	// A folder may gain entries between its listing and its watch, so list
	// again while new folders turn up. Later ones come as events.
	const maxRounds = 4
	var paths []string
	for range maxRounds {
		var err error
		if paths, err = git.ListFiles(ctx, c.Root); err != nil {
			if ctx.Err() == nil {
				c.Log.Warn().Err(err).Msg("cannot list the workspace's files")
			}
			paths = slices.Collect(maps.Keys(c.files))
		}
		paths = slices.DeleteFunc(paths, isPrivate)
		if len(paths) > c.MaxFiles {
			paths = append(c.notIgnored(ctx, c.savedFiles()), paths...)
		}
		if !c.watchFolders(ctx, paths) {
			break
		}
	}
	old := c.files
	c.files, c.overfull = make(map[string]*file, len(old)), false
	for _, rel := range paths {
		if c.overfull = len(c.files) >= c.MaxFiles; c.overfull {
			break
		}
		f := c.stat(rel)
		if was := old[rel]; f != nil && was != nil && was.diskSize == f.diskSize && was.modified == f.modified {
			f = was
		} else if f != nil && was != nil {
			f.saved = was.saved
		}
		if f != nil {
			c.add(f)
		}
	}
}

// savedFiles returns the files that were seen to be saved, the latest first.
func (c *catalog) savedFiles() (paths []string) {
	for _, f := range c.rank() {
		if f.saved > 0 {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// stat returns an entry for a path that git does not ignore, or nil if it may not be indexed.
func (c *catalog) stat(rel string) *file {
	info, err := os.Lstat(c.absolute(rel))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || c.Excludes(rel) {
		return nil
	}
	return &file{path: rel, diskSize: info.Size(), modified: info.ModTime().UnixNano(), size: int(info.Size())}
}

func (c *catalog) add(f *file) {
	c.files[f.path], c.changed[f.path] = f, true
	c.folder(path.Dir(f.path)).children[f.path] = true
}

// rank orders the files by their claim to room: those saved last, then
// the small ones, since large files are more often generated.
func (c *catalog) rank() []*file {
	c.ranked = slices.SortedFunc(maps.Values(c.files), func(a, b *file) int {
		return cmp.Or(cmp.Compare(b.saved, a.saved), cmp.Compare(a.diskSize, b.diskSize), cmp.Compare(a.path, b.path))
	})
	return c.ranked
}

// askGit returns the set of the paths that git ignores, if it can tell.
func (c *catalog) askGit(ctx context.Context, paths []string) (ignored map[string]bool, known bool) {
	if len(paths) == 0 {
		return nil, true
	}
	ignored, err := git.Ignored(ctx, c.Root, paths)
	return ignored, err == nil
}

// notIgnored returns none of the paths when git cannot tell.
func (c *catalog) notIgnored(ctx context.Context, paths []string) []string {
	ignored, known := c.askGit(ctx, paths)
	return slices.DeleteFunc(paths, func(rel string) bool { return !known || ignored[rel] })
}

func (c *catalog) absolute(rel string) string { return filepath.Join(c.Root, filepath.FromSlash(rel)) }

func (c *catalog) relative(paths []string) (rels []string) {
	for _, absolute := range paths {
		if rel, err := filepath.Rel(c.Root, absolute); err == nil {
			rels = append(rels, filepath.ToSlash(rel))
		}
	}
	return rels
}

// isPrivate reports whether a path belongs to snek or to version control.
func isPrivate(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		switch name {
		case ".snek", ".git", ".hg", ".svn", ".jj":
			return true
		}
	}
	return false
}
