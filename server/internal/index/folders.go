package index

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	// maxFolders bounds the folders that a scan watches. Changes in the deepest ones past it go unseen.
	maxFolders = 10_000
	// spareFolders more are watched when they are made, or when a file in them is edited.
	spareFolders = 1_000
)

// A folder is one that git does not ignore, or that was empty when it was made.
type folder struct {
	// children holds the paths of its files and folders in the catalog.
	children map[string]bool
	watched  bool
	// unjudged is set until git has been asked about it.
	unjudged bool
	// sticky is set for a folder that keeps its watch past maxFolders.
	sticky bool
}

// folder returns the entry for a folder, and makes it if need be.
func (c *catalog) folder(rel string) *folder {
	if c.folders[rel] == nil {
		c.folders[rel] = &folder{children: map[string]bool{}}
		if rel != "." {
			c.folder(path.Dir(rel)).children[rel] = true
		}
	}
	return c.folders[rel]
}

// watch starts to watch a folder that a scan has not, if there is room.
func (c *catalog) watch(rel string) {
	if f := c.folder(rel); !f.watched && c.watched < maxFolders+spareFolders {
		f.watched, f.sticky = true, true
		c.watched++
		c.watcher.AddFolders(c.absolute(rel))
	}
}

// follow watches a file's folder, and reports whether it was not watched before.
func (c *catalog) follow(ctx context.Context, rel string) bool {
	dir := path.Dir(rel)
	if f := c.folders[dir]; f != nil && f.watched || c.watched < maxFolders || isPrivate(dir) || len(c.notIgnored(ctx, []string{dir})) == 0 {
		return false
	}
	c.watch(dir)
	return true
}

// watchFolders watches every folder that holds one of files, or could hold a
// new one, and reports whether any was not watched before.
func (c *catalog) watchFolders(ctx context.Context, files []string) (added bool) {
	folders := map[string]bool{".": true}
	for _, rel := range files {
		for dir := path.Dir(rel); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	// Git lists no empty folder, yet the next file may be made in one.
	level := slices.Collect(maps.Keys(folders))
	for len(level) > 0 && len(folders) < maxFolders && ctx.Err() == nil {
		level = c.notIgnored(ctx, c.subfolders(level, folders))
		for _, dir := range level {
			folders[dir] = true
		}
	}

	shallowFirst := slices.SortedFunc(maps.Keys(folders), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
	})
	old := c.folders
	c.folders, c.watched = map[string]*folder{}, 0
	var starting, ending []string
	for i, dir := range shallowFirst {
		was := cmp.Or(old[dir], &folder{})
		if i >= maxFolders && !was.sticky {
			continue
		}
		f := c.folder(dir)
		f.watched, f.sticky = true, was.sticky
		if c.watched++; !was.watched {
			starting = append(starting, c.absolute(dir))
		}
	}
	for dir, was := range old {
		if now := c.folders[dir]; was.watched && (now == nil || !now.watched) {
			ending = append(ending, c.absolute(dir))
		}
	}
	c.watcher.RemoveFolders(ending...)
	c.watcher.AddFolders(starting...)
	return len(starting) > 0
}

// subfolders returns the folders directly in parents that are not yet known.
func (c *catalog) subfolders(parents []string, known map[string]bool) (found []string) {
	for _, parent := range parents {
		entries, _ := os.ReadDir(c.absolute(parent)) // an unreadable folder has none
		for _, entry := range entries {
			if !entry.IsDir() || len(known)+len(found) >= maxFolders {
				continue
			}
			if dir := path.Join(parent, entry.Name()); !known[dir] && !isPrivate(dir) {
				found = append(found, dir)
			}
		}
	}
	return found
}
