package index

import (
	"context"
	"maps"
	"os"
	"path"
	"slices"
)

// maxIgnored bounds the ignored files that are remembered.
const maxIgnored = 10_000

// update takes in changed paths, none of which needsScan, and looks at nothing but them and what is
// below them. It returns them together with all that it found in new folders.
func (c *catalog) update(ctx context.Context, paths []string) (seen []string) {
	for level := paths; len(level) > 0 && ctx.Err() == nil; {
		seen = append(seen, level...)
		level = c.updateLevel(ctx, level)
	}
	return seen
}

// updateLevel asks git at most once, and returns the entries of the folders that it added.
func (c *catalog) updateLevel(ctx context.Context, paths []string) (entries []string) {
	// isFolder holds the paths that git must judge. Those in renewed are read anew with all below them.
	isFolder, renewed := map[string]bool{}, map[string]bool{}
	for _, rel := range paths {
		if isPrivate(rel) || isBelow(rel, renewed) {
			continue
		}
		info, err := os.Lstat(c.absolute(rel))
		if err == nil && info.Mode().IsRegular() && (c.files[rel] != nil || c.ignored[rel]) {
			c.markSaved([]string{rel})
			continue
		}
		c.remove(rel)
		switch {
		case err != nil:
		case info.Mode().IsRegular():
			isFolder[rel] = false
		case info.IsDir():
			renewed[rel] = true
			c.watch(rel) // before it is read, so that no entry is missed
			if c.folders[rel].unjudged = true; len(c.entries(rel)) > 0 {
				isFolder[rel] = true
			}
		}
	}
	// A folder that was empty is judged with its first entry.
	for _, rel := range slices.Collect(maps.Keys(isFolder)) {
		for dir := path.Dir(rel); c.folders[dir] != nil && c.folders[dir].unjudged; dir = path.Dir(dir) {
			isFolder[dir] = true
		}
	}
	asked := slices.Sorted(maps.Keys(isFolder))
	ignored, known := c.askGit(ctx, asked)
	for _, rel := range asked {
		switch {
		case !isFolder[rel] && known && !ignored[rel]:
			c.save(rel)
		case !isFolder[rel] && known && len(c.ignored) < maxIgnored:
			c.ignored[rel] = true
		case !isFolder[rel], c.folders[rel] == nil:
		case !known || ignored[rel]:
			c.remove(rel)
		case renewed[rel]:
			entries = append(entries, c.entries(rel)...)
			fallthrough
		default:
			c.folders[rel].unjudged = false
		}
	}
	return entries
}

// isBelow reports whether one of a path's folders is in the set.
func isBelow(rel string, folders map[string]bool) bool {
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if folders[dir] {
			return true
		}
	}
	return false
}

func (c *catalog) entries(dir string) (paths []string) {
	entries, _ := os.ReadDir(c.absolute(dir)) // An unreadable folder has none.
	for _, entry := range entries {
		paths = append(paths, path.Join(dir, entry.Name()))
	}
	return paths
}

// markSaved has those of the paths that are in the catalog read again.
// Two saves can share a size and a time, so the event itself marks a file stale.
func (c *catalog) markSaved(paths []string) {
	for _, rel := range paths {
		if c.files[rel] != nil {
			c.save(rel)
		}
	}
}

// save puts a file that git does not ignore ahead of all others. In a full catalog the last in rank makes way.
func (c *catalog) save(rel string) {
	f := c.stat(rel)
	if c.remove(rel); f == nil {
		return
	}
	for len(c.files) >= c.MaxFiles {
		if len(c.ranked) == 0 {
			c.rank()
		}
		last := c.ranked[len(c.ranked)-1]
		c.ranked, c.overfull = c.ranked[:len(c.ranked)-1], true
		if c.files[last.path] == last {
			c.remove(last.path)
		}
	}
	c.saves++
	f.saved = c.saves
	c.add(f)
}

// remove drops a file, or a folder with all that is below it.
func (c *catalog) remove(rel string) {
	if c.files[rel] != nil {
		c.changed[rel] = true
	}
	if f := c.folders[rel]; f != nil {
		for child := range f.children {
			c.remove(child)
		}
		if f.watched {
			c.watched--
			c.watcher.RemoveFolders(c.absolute(rel))
		}
	}
	if parent := c.folders[path.Dir(rel)]; parent != nil {
		delete(parent.children, rel)
	}
	delete(c.files, rel)
	delete(c.folders, rel)
	delete(c.ignored, rel)
}
