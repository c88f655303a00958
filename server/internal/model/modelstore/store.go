// Package modelstore keeps the user's model files, and fetches them from the Hugging Face hub.
package modelstore

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	extension = ".gguf"
	partial   = ".part"
)

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._+-]{0,127}$`)

// A Store is a folder of GGUF files, each named after its model.
type Store struct{ Dir string }

// Default returns the user's store: $XDG_DATA_HOME/snek/models, by default under ~/.local/share.
func Default() (Store, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return Store{filepath.Join(dir, "snek", "models")}, nil
	}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		return Store{filepath.Join(home, ".local", "share", "snek", "models")}, nil
	}
	return Store{}, errors.New("there is no folder for models: set HOME or XDG_DATA_HOME")
}

// A Model is a file in the store.
type Model struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

// NameOf returns the name under which a file is kept: its base name in lower case, without .gguf.
func NameOf(file string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(strings.TrimSpace(file))), extension)
	return strings.Join(strings.Fields(name), "-")
}

func (s Store) path(name string) (string, error) {
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a model: use letters, digits and . _ + -", name)
	}
	return filepath.Join(s.Dir, name+extension), nil
}

// Find returns a model that the user has pulled. A name never reaches a file outside
// the store, since an untrusted workspace may set it.
func (s Store) Find(name string) (Model, error) {
	path, err := s.path(NameOf(name))
	if err != nil {
		return Model{}, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Model{}, fmt.Errorf("the model %s is not installed: see `snek model list`, and run `snek model use NAME`", NameOf(name))
	} else if err != nil {
		return Model{}, err
	}
	return Model{Name: NameOf(name), Path: path, Bytes: info.Size()}, nil
}

// List returns the installed models, by name.
func (s Store) List() ([]Model, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var models []Model
	for _, entry := range entries {
		if m, err := s.Find(entry.Name()); err == nil && filepath.Base(m.Path) == entry.Name() {
			models = append(models, m)
		}
	}
	return models, nil
}

// Remove deletes a model and any unfinished download of it. Of a linked file it deletes only the link.
func (s Store) Remove(name string) error {
	path, err := s.path(NameOf(name))
	if err != nil {
		return err
	}
	whole, part := os.Remove(path), os.Remove(path+partial)
	switch {
	case errors.Is(whole, fs.ErrNotExist) && errors.Is(part, fs.ErrNotExist):
		return fmt.Errorf("the model %s is not installed: see `snek model list`", NameOf(name))
	case errors.Is(whole, fs.ErrNotExist):
		return part
	}
	return whole
}

// link adds a file that stays where it is.
func (s Store) link(file string) (Model, error) {
	target, err := filepath.Abs(file)
	if err != nil {
		return Model{}, err
	}
	if err := checkGGUF(target); err != nil {
		return Model{}, err
	}
	path, err := s.path(NameOf(file))
	if err != nil {
		return Model{}, err
	}
	if old, err := os.Stat(path); err == nil {
		if now, err := os.Stat(target); err != nil || !os.SameFile(old, now) {
			return Model{}, taken(NameOf(file))
		}
		return s.Find(file)
	}
	_ = os.Remove(path) // a link whose file has moved
	if err := errors.Join(os.MkdirAll(s.Dir, 0o755), os.Symlink(target, path)); err != nil {
		return Model{}, err
	}
	return s.Find(file)
}

func taken(name string) error {
	return fmt.Errorf("another file is installed as %s: run `snek model rm %[1]s` first", name)
}

func checkGGUF(path string) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	magic := make([]byte, 4)
	if _, err := io.ReadFull(file, magic); err != nil || string(magic) != "GGUF" {
		return fmt.Errorf("%s is not a GGUF file", path)
	}
	return nil
}
