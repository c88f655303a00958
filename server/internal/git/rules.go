package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"snek/server/internal/ignore"
)

const maxIgnoreFile = 1 << 20

// A ruleTree stands in for git outside a repository, and where git is missing
// or refuses one. It reads each folder's .gitignore when it first needs it.
type ruleTree struct {
	top string
	// prefix leads from top to the folder asked about, with a final slash.
	prefix string
	// general holds the user's own ignore file, then the repository's info/exclude.
	general  ignore.List
	byFolder map[string]ignore.List
}

func readRules(ctx context.Context, dir string) *ruleTree {
	top, _ := repositoryTop(dir)
	general := append(readPatterns(userIgnoreFile(ctx)), readPatterns(filepath.Join(top, ".git", "info", "exclude"))...)
	tree := &ruleTree{top: top, general: ignore.Parse(general), byFolder: map[string]ignore.List{}}
	if rel, err := filepath.Rel(top, dir); err == nil && rel != "." {
		tree.prefix = rel + "/"
	}
	if tree.prefix != "" && tree.covers("") {
		tree.byFolder[tree.prefix] = ignore.Parse([]string{"*"})
	}
	return tree
}

// covers reports whether a name under prefix, or a folder above it, is ignored.
func (t *ruleTree) covers(name string) bool {
	for step, isDir := range ignore.Steps(t.prefix + name) {
		if t.decide(step, isDir) {
			return true
		}
	}
	return false
}

// decide judges one path from top, regardless of its parents. The nearest file that speaks wins.
func (t *ruleTree) decide(path string, isDir bool) bool {
	for end := len(path); end >= 0; {
		end = strings.LastIndexByte(path[:end], '/')
		folder := path[:end+1]
		list, read := t.byFolder[folder]
		if !read {
			list = ignore.Parse(readPatterns(filepath.Join(t.top, folder, ".gitignore")))
			t.byFolder[folder] = list
		}
		if ignored, decided := list.Decide(path[end+1:], isDir); decided {
			return ignored
		}
	}
	ignored, _ := t.general.Decide(path, isDir)
	return ignored
}

// readPatterns takes a file that is there but cannot be read to ignore everything.
func readPatterns(path string) []string {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	if err == nil && info.Size() <= maxIgnoreFile {
		if raw, err := os.ReadFile(path); err == nil {
			return strings.Split(strings.TrimPrefix(string(raw), "\ufeff"), "\n")
		}
	}
	return []string{"*"}
}

func userIgnoreFile(ctx context.Context) string {
	out, err := execute(ctx, "/", nil, nil, "config", "-z", "--path", "--get", "core.excludesFile")
	if named := records(out); err == nil && len(named) == 1 {
		return named[0]
	}
	return filepath.Join(userFolder(), "ignore")
}
