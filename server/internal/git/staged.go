package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxStagedFiles bounds the files whose changes are read.
const maxStagedFiles = 300

// Staged returns the diff that a commit message in gitDir is about, with paths relative to root. It is
// empty unless gitDir belongs to root's repository. A file that excludes picks or that matches an ignore
// rule, under its old name or its new one, is never read: it is named in withheld.
func Staged(ctx context.Context, root, gitDir string, excludes func(path string) bool) (diff string, withheld []string, err error) {
	dir, err := folderFor(ctx, root, gitDir)
	if dir == "" {
		return "", nil, err
	}
	compare := []string{"diff", "--cached", "--relative", "--find-renames", "--no-prefix"}
	// `git commit --all` stages into the lock file, so the index does not have its changes yet.
	if _, err := os.Lstat(filepath.Join(gitDir, "index.lock")); err == nil && dir == root {
		compare[1] = "HEAD"
	}
	out, err := Run(ctx, dir, nil, append(compare, "--name-status", "-z", "--")...)
	if err != nil {
		return "", nil, err
	}
	changes := stagedNames(records(out))
	ignored, err := matchIgnoreRules(ctx, root, slices.Concat(changes...))
	if err != nil {
		return "", nil, err
	}
	var paths []string
	for _, names := range changes {
		if slices.ContainsFunc(names, func(name string) bool { return ignored[name] || excludes(name) }) {
			withheld = append(withheld, names[len(names)-1])
			continue
		}
		for _, name := range names {
			// The name of a file that a folder has replaced would take in all of the folder.
			if !bytes.Contains(out, []byte("\x00"+name+"/")) {
				paths = append(paths, ":(literal)"+name)
			}
		}
	}
	if len(paths) == 0 {
		return "", withheld, nil
	}
	out, err = Run(ctx, dir, nil, slices.Concat(compare, []string{"--unified=2", "--"}, paths)...)
	if errors.Is(err, ErrTooLarge) {
		err = nil
	}
	return string(out), withheld, err
}

// folderFor returns where to run git for gitDir's index: root, a linked work tree's gitDir, or nowhere.
func folderFor(ctx context.Context, root, gitDir string) (string, error) {
	out, err := execute(ctx, root, nil, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return "", err
	}
	own := strings.TrimSuffix(string(out), "\n")
	switch {
	case isSameFile(own, gitDir):
		return root, nil
	case isSameFile(filepath.Join(root, ".git", "worktrees"), filepath.Dir(gitDir)):
		return gitDir, nil
	}
	return "", nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// stagedNames returns the name of each change in the output of --name-status, and both names of a rename.
func stagedNames(fields []string) (changes [][]string) {
	for len(fields) > 1 && len(changes) < maxStagedFiles {
		end := 2
		if strings.HasPrefix(fields[0], "R") {
			end = min(3, len(fields))
		}
		changes, fields = append(changes, fields[1:end]), fields[end:]
	}
	return changes
}
