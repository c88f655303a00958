package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// RuleFiles returns the files, other than .gitignore, that decide what git ignores in dir: its
// configuration, the user's ignore file and the repository's info/exclude. They need not exist.
func RuleFiles(ctx context.Context, dir string) []string {
	top, _ := repositoryTop(dir)
	absolute := func(path string) string {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			return filepath.Join(os.Getenv("HOME"), rest)
		} else if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(top, path)
	}
	files := []string{
		absolute("~/.gitconfig"), filepath.Join(userFolder(), "config"), filepath.Join(userFolder(), "ignore"),
		absolute(".git/info/exclude"),
	}
	out, _ := execute(ctx, top, nil, nil, "config", "-z", "--list", "--show-scope", "--show-origin") // Without git, the usual places remain.
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		origin, isFile := strings.CutPrefix(fields[1], "file:")
		if !isFile {
			continue
		}
		files = append(files, absolute(origin))
		switch key, value, _ := strings.Cut(fields[2], "\n"); {
		case key == "core.excludesfile" && value != "":
			files = append(files, absolute(value))
		case fields[0] == "local":
			// A submodule or a linked worktree keeps these outside its own folder.
			files = append(files, filepath.Join(filepath.Dir(absolute(origin)), "info", "exclude"))
		}
	}
	return files
}

// IgnoreFiles returns each place for a .gitignore that applies in dir.
func IgnoreFiles(dir string) (files []string) {
	for top, _ := repositoryTop(dir); ; dir = filepath.Dir(dir) {
		if files = append(files, filepath.Join(dir, ".gitignore")); dir == top {
			return files
		}
	}
}

func userFolder() string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "git")
}
