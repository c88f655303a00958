package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"snek/server/internal/jsonfile"
)

// An Assignment gives a setting, by its dotted name, a value.
type Assignment struct{ Name, Value string }

// Save changes settings in the user's file at one stroke, keeps everything else in it, and returns its path.
func Save(env map[string]string, assignments ...Assignment) (string, error) {
	path := userFile(env)
	if path == "" {
		return "", errors.New("there is no folder for settings: set HOME or XDG_CONFIG_HOME")
	}
	if err := save(path, assignments); err != nil {
		return "", fmt.Errorf("%s was left as it is: %w", path, err)
	}
	return path, nil
}

func save(path string, assignments []Assignment) error {
	// A link into the user's dotfiles stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var raw json.RawMessage
	source, err := jsonfile.ReadText(path, maxLayerSize)
	if err == nil {
		err = jsonfile.Parse(source, &raw)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, jsonfile.ErrEmpty) {
		raw, err = json.RawMessage("{}"), nil
	}
	for _, a := range assignments {
		if err == nil {
			raw, err = assign(raw, a.Name, a.Value)
		}
	}
	if err != nil {
		return err
	}
	content, err := jsonfile.Update(source, raw)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o600)
}

func assign(raw json.RawMessage, name, value string) (json.RawMessage, error) {
	var object jsonfile.Object
	if err := json.Unmarshal(raw, &object); err != nil {
		return nil, fmt.Errorf("the place for %s is %w", name, err)
	}
	block, rest, nested := strings.Cut(name, ".")
	if !nested {
		object.Set(name, value)
		return jsonfile.Format(object)
	}
	inner := json.RawMessage("{}")
	err := object.Get(block, &inner)
	if err == nil {
		inner, err = assign(inner, rest, value)
	}
	if err != nil {
		return nil, err
	}
	object.Set(block, inner)
	return jsonfile.Format(object)
}
