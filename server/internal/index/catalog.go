package index

import (
	"cmp"
	"context"
	"io/fs"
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
	// maxFiles bounds the memory that the names alone take.
	maxFiles = 50_000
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
	folders map[string]bool
	// overfull is set when the workspace has more than maxFiles.
	overfull bool
	saves    int
}

func newCatalog(options Options, watcher *watch.Watcher) *catalog {
	return &catalog{Options: options, watcher: watcher, files: map[string]*file{}}
}

// scan lists the workspace afresh.
func (c *catalog) scan(ctx context.Context) {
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
		if !c.watchFolders(ctx, paths) {
			break
		}
	}
	old := c.files
	c.files, c.overfull = make(map[string]*file, len(old)), false
	for _, rel := range paths {
		if f := old[rel]; f != nil {
			c.files[rel] = f
		}
		c.stat(rel)
	}
}

// update takes in changed paths, and reports whether the catalog may have changed.
func (c *catalog) update(ctx context.Context, paths []string) bool {
	var known, unknown []string
	rescan := false
	for _, rel := range paths {
		rescan = rescan || path.Base(rel) == ignoreFile || rel == localIgnoreFile || c.folders[rel]
		switch info, err := os.Lstat(c.absolute(rel)); {
		case c.files[rel] != nil:
			known = append(known, rel)
			rescan = rescan || err == nil && info.IsDir()
		case err == nil && !isPrivate(rel):
			unknown = append(unknown, rel)
		}
	}
	touched := slices.Concat(known, c.notIgnored(ctx, unknown))
	for _, rel := range touched {
		if info := c.stat(rel); info != nil && info.IsDir() {
			rescan = true
		}
		if f := c.files[rel]; f != nil {
			// Two saves can share a size and a time, so the event itself marks the file stale.
			c.saves++
			f.state, f.size, f.saved = unread, int(f.diskSize), c.saves
		}
	}
	if rescan {
		c.scan(ctx)
	}
	return rescan || len(touched) > 0
}

// stat adds, renews or removes the entry for a path that git does not ignore.
func (c *catalog) stat(rel string) fs.FileInfo {
	info, err := os.Lstat(c.absolute(rel))
	old := c.files[rel]
	switch {
	case err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes || c.Excludes(rel):
		delete(c.files, rel)
	case old == nil && len(c.files) >= maxFiles:
		c.overfull = true
	case old == nil || old.diskSize != info.Size() || old.modified != info.ModTime().UnixNano():
		c.files[rel] = &file{path: rel, diskSize: info.Size(), modified: info.ModTime().UnixNano(), size: int(info.Size())}
	}
	return info
}

// byPriority orders the files by their claim to room: those saved last, then
// the small ones, since large files are more often generated.
func (c *catalog) byPriority() []*file {
	return slices.SortedFunc(maps.Values(c.files), func(a, b *file) int {
		return cmp.Or(cmp.Compare(b.saved, a.saved), cmp.Compare(a.diskSize, b.diskSize), cmp.Compare(a.path, b.path))
	})
}

// notIgnored returns none of the paths when git cannot tell.
func (c *catalog) notIgnored(ctx context.Context, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	ignored, err := git.Ignored(ctx, c.Root, paths)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(paths, func(rel string) bool { return ignored[rel] })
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
