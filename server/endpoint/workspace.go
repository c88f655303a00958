package endpoint

import (
	"os"
	"path/filepath"
)

// FindWorkspace returns the nearest folder, from start upward, that holds .snek/
// or is a version-control root. With none, project is false and root is start,
// or its folder if start is a file. Symbolic links are resolved first.
func FindWorkspace(start string) (root string, project bool) {
	start = resolve(start)
	if info, err := os.Stat(start); err == nil && !info.IsDir() {
		start = filepath.Dir(start)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if isProject(dir) {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return start, false
		}
	}
}

func isProject(dir string) bool {
	for _, marker := range []string{".snek", ".git", ".hg", ".jj", ".svn"} {
		// In a linked work tree or a submodule, .git is a file.
		if info, err := os.Stat(filepath.Join(dir, marker)); err == nil && (info.IsDir() || marker == ".git") {
			return true
		}
	}
	return false
}

// resolve makes a path absolute and free of links, as far as it can.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
