package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

var keySetting = regexp.MustCompile(`(?i)"(\w+\.)*api_key"\s*:\s*"[^"]`)

// Share makes the folder fit to commit: its pins get paths relative to the workspace, its files
// the permissions of the workspace's own folder, and git is allowed to see them.
func (f Folder) Share(ctx context.Context) error {
	return f.locked(ctx, func() error {
		if settings, _ := f.readText(configName); keySetting.MatchString(settings) || privacy.Mask(settings) != settings {
			return fault(configName, errors.New("it holds a key, which would be committed: move it to your own settings, or use api_key_env"))
		}
		ids, err := f.ids()
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := f.sharePins(ctx, id); err != nil {
				return err
			}
		}
		for _, id := range ids {
			if rules, _ := f.readText(sessionFile(id, ignoreName)); rules == privateRules {
				if err := os.Remove(f.join(sessionFile(id, ignoreName))); err != nil {
					return err
				}
			}
		}
		// Last, so that git sees nothing of a folder that could not be made fit.
		return errors.Join(f.shareRules(), f.sharePermissions())
	})
}

func (f Folder) sharePins(ctx context.Context, id string) error {
	var doc contextDocument
	if _, err := f.read(sessionFile(id, contextName), &doc); err != nil {
		return err
	}
	states, _ := f.inspect(ctx, doc.Contexts)
	fit := true
	for i, e := range doc.Contexts {
		isPortable := states[i].given == "" || e.URI == f.sharedURI(states[i].given)
		fit = fit && isPortable && privacy.Mask(e.Code) == e.Code && (e.Code == "" || !states[i].excluded && f.holds(states[i]))
	}
	if fit {
		return nil
	}
	return f.editPins(ctx, id, func(items []jsonfile.Object, states []PinState) ([]jsonfile.Object, error) {
		for i, state := range states {
			if state.given != "" {
				items[i].Set("uri", f.sharedURI(state.given))
			}
			if !f.holds(state) {
				items[i].Set("code", "")
			}
		}
		return items, nil
	})
}

// holds reports whether a pin's code is the workspace's own, and so may be committed with it.
func (f Folder) holds(pin PinState) bool { return pin.actual != "" && within(f.root, pin.actual) }

// shareRules replaces snek's own rules in .gitignore, and keeps the user's.
func (f Folder) shareRules() error {
	rules, err := f.readText(ignoreName)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fault(ignoreName, err)
	}
	ours := splitLines(privateRules + keepSettings + sharedRules)
	theirs := slices.DeleteFunc(splitLines(rules), func(rule string) bool { return isCatchAll(rule) || slices.Contains(ours, rule) })
	return f.write(ignoreName, []byte(strings.Join(append(splitLines(sharedRules), theirs...), "\n")+"\n"))
}

func (f Folder) sharePermissions() error {
	top, err := os.Stat(f.root)
	if err != nil {
		return err
	}
	dir, err := f.resolve("")
	if err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || !e.IsDir() && !e.Type().IsRegular() {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		added := top.Mode().Perm() &^ 0o002
		if !e.IsDir() {
			added &= 0o666
		}
		if info.Mode().Perm()&added == added {
			return nil
		}
		return os.Chmod(path, info.Mode()|added)
	})
}
