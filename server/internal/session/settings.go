package session

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

const configName = "config.json"

// Settings returns the settings that a command has in this workspace, under its trust.
func (f Folder) Settings() (config.Settings, []config.Problem) {
	return new(SettingsFiles).Load(f, endpoint.NewHello().Env, nil)
}

// filters returns a command's exclusions.
func (f Folder) filters() []privacy.Filter {
	settings, _ := f.Settings()
	return []privacy.Filter{privacy.NewFilter(settings.Privacy.Exclude, settings.Privacy.Allow)}
}

// SettingsFiles reads the user's and the workspace's settings files, and keeps the last
// good content of each. The zero value is ready; it is not safe for concurrent use.
type SettingsFiles struct {
	byPath  map[string]settingsFile
	changed bool
}

type settingsFile struct{ good, problem string }

// Load merges the settings of an editor with this environment and these options.
func (s *SettingsFiles) Load(f Folder, env map[string]string, options json.RawMessage) (config.Settings, []config.Problem) {
	return config.Load(config.Sources{
		Env: env, Workspace: f.root, Trusted: f.trusted, Editor: options,
		Read: func(path string) (json.RawMessage, error) { return s.read(f, path) },
	})
}

func (s *SettingsFiles) read(f Folder, path string) (raw json.RawMessage, err error) {
	if path == f.join(configName) {
		_, err = f.resolve(configName)
	}
	if err == nil {
		raw, err = config.ReadFile(path)
	} else if _, missing := os.Lstat(path); missing != nil {
		err = fs.ErrNotExist // The snapshot reports that the folder is not followed.
	}
	old, known := s.byPath[path]
	var now settingsFile
	switch {
	case err == nil:
		now.good = string(raw)
	case errors.Is(err, errLink):
		now.problem = err.Error()
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, jsonfile.ErrEmpty):
		now = settingsFile{good: old.good, problem: err.Error()}
	}
	if s.byPath == nil {
		s.byPath = map[string]settingsFile{}
	}
	s.byPath[path], s.changed = now, s.changed || known && now != old
	if now.good == "" {
		return nil, err
	}
	return json.RawMessage(now.good), err
}

// Changed reports whether a Load since its last call found a file changed.
func (s *SettingsFiles) Changed() bool {
	changed := s.changed
	s.changed = false
	return changed
}

// Files returns the paths whose change calls for another Load.
func (s *SettingsFiles) Files(f Folder) []string {
	files := f.watched(configName)
	for path := range s.byPath {
		if path != f.join(configName) {
			files = append(files, path, privacy.Resolve(path))
		}
	}
	return files
}
