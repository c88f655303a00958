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

// maxFolders bounds the watched folders. Changes in the deepest ones past it go unseen.
const maxFolders = 10_000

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
	watched := []string{c.absolute(path.Dir(localIgnoreFile))}
	for _, dir := range shallowFirst[:min(len(shallowFirst), maxFolders)] {
		watched = append(watched, c.absolute(dir))
		added = added || !c.folders[dir]
	}
	c.watcher.SetFolders(watched)
	c.folders = folders
	return added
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
