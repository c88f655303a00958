package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"snek/server/endpoint"
	"snek/server/internal/privacy"
)

// The contents of the .gitignore files that snek writes.
const (
	privateRules = "# Private to you. `snek init --shared` makes it committable.\n*\n"
	// keepSettings leaves a config.json that was there first as visible to git as it was.
	keepSettings = "!/config.json\n"
	sharedRules  = "# What an interrupted write may leave behind.\n.*.json[0-9]*\n..gitignore[0-9]*\n.removed-*\n"
)

// Shared reports whether the folder's own rules let git see its sessions.
func (f Folder) Shared() bool {
	rules, err := f.readText(ignoreName)
	return err == nil && !hidesAll(rules)
}

func hidesAll(rules string) bool { return slices.ContainsFunc(splitLines(rules), isCatchAll) }

func isCatchAll(rule string) bool { return strings.TrimSpace(rule) == "*" }

// IsCatchAll is true of folders that hold everything and are no project: the home
// folder, the temporary one, and those above them.
func IsCatchAll(root string) bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc([]string{home, os.TempDir()}, func(dir string) bool {
		return filepath.IsAbs(dir) && within(root, privacy.Resolve(dir))
	})
}

// Create makes the folder, private and with no session, unless it exists.
func (f Folder) Create(ctx context.Context) error {
	dir, err := f.resolve("")
	if err != nil {
		return fault("", err)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fault("", errors.New("it is a file, where snek needs a folder"))
	} else if err != nil && IsCatchAll(f.root) {
		return fmt.Errorf("a .snek folder in %s would make one workspace of every folder below it: run this in a project", f.root)
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return f.locked(ctx, func() error {
		ids, err := f.ids()
		if _, missing := os.Lstat(f.join(ignoreName)); missing == nil || err != nil || len(ids) > 0 {
			return err
		}
		rules := privateRules
		if _, err := os.Lstat(f.join(configName)); err == nil {
			rules += keepSettings
		}
		return f.write(ignoreName, []byte(rules))
	})
}

// Init makes the folder and a default session, where they are missing.
func (f Folder) Init(ctx context.Context) (created bool, err error) {
	if err := f.Create(ctx); err != nil {
		return false, err
	}
	err = f.locked(ctx, func() error {
		_, err := f.presentID()
		if errors.Is(err, errNoSession) {
			_, err = f.add(defaultName, DefaultMaxTokens)
			created = err == nil
		}
		return err
	})
	return created, err
}

// InProject reports whether the workspace is a version-control root or has a .snek folder.
func (f Folder) InProject() bool {
	root, isProject := endpoint.FindWorkspace(f.root)
	return isProject && root == f.root
}

// Provide is Init for the daemon, which nobody asked: it writes only in the user's
// own project, and only what git will not show.
func (f Folder) Provide(ctx context.Context) error {
	if _, err := f.activeID(); !errors.Is(err, errNoSession) {
		return nil
	}
	info, err := os.Stat(f.root)
	if err != nil {
		return err
	}
	// Under sudo, a private folder would lock the project's owner out.
	stat, ok := info.Sys().(*syscall.Stat_t)
	ours := ok && int(stat.Uid) == os.Geteuid()
	linked := privacy.Resolve(f.join("")) != f.join("")
	if !ours || linked || !f.InProject() || IsCatchAll(f.root) || f.Shared() {
		return nil
	}
	_, err = f.Init(ctx)
	return err
}
