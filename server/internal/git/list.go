package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxEntries bounds the names that one listing looks at, and so its length.
const maxEntries = 200_000

// ListFiles returns the regular files under root that are not ignored, tracked
// or not, sorted and slash-separated. It enters submodules and nested
// repositories, never follows a symbolic link, and stops at 200,000 names.
// Where git cannot answer, it reads the ignore files itself.
func ListFiles(ctx context.Context, root string) ([]string, error) {
	if _, err := os.Stat(root); err != nil {
		return nil, err
	}
	list := listing{root: root, budget: maxEntries}
	list.addTree(ctx, "")
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.Sort(list.files)
	// Git names a file once for each side of a conflict.
	return slices.Compact(list.files), nil
}

// A listing names folders by prefix: "" for the root, else a path with a final slash.
type listing struct {
	root   string
	files  []string
	budget int
}

func (l *listing) spend(ctx context.Context) bool {
	l.budget--
	return l.budget >= 0 && ctx.Err() == nil
}

func (l *listing) addTree(ctx context.Context, prefix string) {
	dir := filepath.Join(l.root, prefix)
	if _, inside := repositoryTop(dir); inside {
		out, err := execute(ctx, dir, nil, nil, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		if err == nil || errors.Is(err, ErrTooLarge) {
			l.addListed(ctx, prefix, records(out))
			return
		}
	}
	l.walk(ctx, prefix, readRules(ctx, dir))
}

func (l *listing) addListed(ctx context.Context, prefix string, names []string) {
	var nested []string
	for _, name := range names {
		if !l.spend(ctx) {
			return
		}
		name = strings.TrimSuffix(name, "/")
		if name == "." || !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(l.root, prefix, name)
		switch info, err := os.Lstat(path); {
		case err != nil:
		case info.Mode().IsRegular():
			l.files = append(l.files, prefix+name)
		case info.IsDir() && isRepository(path):
			nested = append(nested, prefix+name+"/")
		}
	}
	for _, inner := range nested {
		l.addTree(ctx, inner)
	}
}

// walk goes breadth first, so that a huge tree loses its deepest files to the bound.
func (l *listing) walk(ctx context.Context, prefix string, rules *ruleTree) {
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		// An unreadable folder has no files to offer.
		entries, _ := os.ReadDir(filepath.Join(l.root, prefix, queue[0]))
		for _, entry := range entries {
			if !l.spend(ctx) {
				return
			}
			name := queue[0] + entry.Name()
			switch {
			case isMetadata(entry.Name()), rules.decide(rules.prefix+name, entry.IsDir()):
			case entry.Type().IsRegular():
				l.files = append(l.files, prefix+name)
			case entry.IsDir() && isRepository(filepath.Join(l.root, prefix, name)):
				l.addTree(ctx, prefix+name+"/")
			case entry.IsDir():
				queue = append(queue, name+"/")
			}
		}
	}
}

func isMetadata(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == ".jj"
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// repositoryTop returns the nearest folder from dir upward that holds .git, else dir.
func repositoryTop(dir string) (top string, found bool) {
	for top = dir; !isRepository(top); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return dir, false
		}
	}
	return top, true
}
