package privacy

import (
	"os"
	"path/filepath"
	"strings"

	"snek/server/internal/ignore"
)

// A location is a path relative to the workspace or, when outside, to "/".
type location struct {
	path    string
	outside bool
}

// locate finds root among a clean absolute path's folders by identity, so it
// sees through a link to the workspace and a disk that ignores letter case.
func locate(root, absPath string) location {
	if rel, err := filepath.Rel(root, absPath); err == nil && filepath.IsLocal(rel) {
		return location{path: rel}
	}
	if rootInfo, err := os.Stat(root); err == nil {
		for step, isDir := range ignore.Steps(absPath) {
			if info, err := os.Stat(step); isDir && err == nil && os.SameFile(info, rootInfo) {
				return location{path: absPath[len(step)+1:]}
			}
		}
	}
	return location{path: strings.TrimPrefix(absPath, "/"), outside: true}
}

// Resolve follows the links in an absolute path, even where its end, or a link's target, does not exist yet.
func Resolve(path string) string {
	const maxLinks = 40
	missing := ""
	for links := 0; links < maxLinks && path != ""; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(resolved, missing)
		}
		// Split, unlike Dir, leaves ".." for EvalSymlinks to apply after a link.
		path = strings.TrimRight(path, "/")
		dir, name := filepath.Split(path)
		switch target, err := os.Readlink(path); {
		case err != nil:
			path, missing = dir, filepath.Join(name, missing)
		case filepath.IsAbs(target):
			path, links = target, links+1
		default:
			path, links = dir+target, links+1
		}
	}
	return filepath.Join(path, missing)
}
