// Package learnt keeps what the predictors have learnt of a user between runs: named lists of
// numbers, each with a version, and never any text.
package learnt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"github.com/rs/zerolog"

	"snek/server/internal/jsonfile"
)

const (
	schema      = 1
	maxFileSize = 1 << 20
	// saveDelay is how long learning must rest before the file is written, so that typing touches no file.
	saveDelay = 3 * time.Second
)

type entry struct {
	Version string    `json:"version"`
	Numbers []float32 `json:"numbers"`
}

type file struct {
	Schema  int              `json:"schema"`
	Entries map[string]entry `json:"entries"`
}

// A Store is one daemon's view of the file that all of a user's daemons share. For each name, the
// last to save wins. The nil Store holds and keeps nothing.
type Store struct {
	path string
	log  zerolog.Logger
	// saving is held while the file is written.
	saving sync.Mutex

	// mu guards the fields below, and is never held for I/O.
	mu               sync.Mutex
	entries, unsaved map[string]entry
	timer            *time.Timer
}

// Open reads the store in a state folder, or returns nil if dir is empty. Its owner must call Save before it exits.
func Open(dir string, log zerolog.Logger) *Store {
	if dir == "" {
		return nil
	}
	s := &Store{path: filepath.Join(dir, "learnt.json"), log: log, unsaved: map[string]entry{}}
	saved, err := read(s.path)
	if err != nil {
		log.Warn().Err(err).Str("file", s.path).Msg("the predictors start from their fitted weights")
	}
	s.entries = saved.Entries
	return s
}

var errNewer = errors.New("the file is from a newer snek")

// read returns a file with no entries after any error.
func read(path string) (file, error) {
	empty, saved := file{schema, map[string]entry{}}, file{}
	switch err := jsonfile.Read(path, maxFileSize, &saved); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, jsonfile.ErrEmpty):
		return empty, nil
	case saved.Schema > schema:
		return empty, errNewer
	case err != nil || saved.Entries == nil:
		return empty, err
	}
	return file{schema, saved.Entries}, nil
}

// Load fills numbers with those kept under a name, and reports whether it did. It leaves them
// alone unless the version and the length are the same. It reads memory only.
func (s *Store) Load(name, version string, numbers []float32) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[name]
	if e.Version != version || len(e.Numbers) != len(numbers) {
		return false
	}
	copy(numbers, e.Numbers)
	return true
}

// Put keeps a copy of numbers under a name, unless one is not finite. It does not wait for the disk.
func (s *Store) Put(name, version string, numbers []float32) {
	if s == nil || slices.ContainsFunc(numbers, func(n float32) bool { return math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) }) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries[name] = entry{version, slices.Clone(numbers)}
	s.unsaved[name] = s.entries[name]
	if s.timer == nil {
		s.timer = time.AfterFunc(saveDelay, s.Save)
	}
	s.timer.Reset(saveDelay)
}

// Save writes what was put since the last time. It logs a failure, after which the next Put tries again.
func (s *Store) Save() {
	if s == nil {
		return
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	unsaved := s.unsaved
	s.unsaved = map[string]entry{}
	s.mu.Unlock()
	if len(unsaved) == 0 {
		return
	}
	if err := write(s.path, unsaved); err != nil {
		s.log.Warn().Err(err).Str("file", s.path).Msg("what the predictors learnt is not saved")
	}
}

// write adds entries to the file. It replaces a broken one, whose numbers can be learnt again, but not a newer one.
func write(path string, entries map[string]entry) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if locked, err := lock.TryLock(); !locked {
		return errors.Join(fmt.Errorf("cannot lock %s", lock.Path()), err)
	}
	defer func() { _ = lock.Unlock() }()
	saved, err := read(path)
	if errors.Is(err, errNewer) {
		return err
	}
	maps.Copy(saved.Entries, entries)
	content, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, append(content, '\n'), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
