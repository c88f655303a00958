package stats

import (
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/engine"
)

// SaveMethod is the request that has a daemon write its counts now.
const SaveMethod = "snek/saveStats"

// saveDelay is how long suggestions must rest before counts are written, so that typing touches no file.
const saveDelay = 3 * time.Second

// A Store gathers one daemon's counts and adds them to the shared file. The nil Store counts nothing.
type Store struct {
	dir string
	log zerolog.Logger

	// saving is held while the file is written, and guards failure, the last error logged.
	saving  sync.Mutex
	failure string

	// mu guards the fields below, and is never held for I/O.
	mu      sync.Mutex
	unsaved []Row
	timer   *time.Timer
}

// New returns a store for a state folder. Its owner must call Save before it exits.
func New(dir string, log zerolog.Logger) *Store { return &Store{dir: dir, log: log} }

// Record counts a report about a provider's suggestion. It does not wait for the disk.
func (s *Store) Record(provider string, report engine.Report) {
	if s == nil || provider == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved = add(s.unsaved, rowOf(provider, report))
	if s.timer == nil {
		s.timer = time.AfterFunc(saveDelay, func() { _ = s.Save() })
	}
	s.timer.Reset(saveDelay)
}

// Save writes the counts so far. After an error, which it also logs, they are kept for the next try.
func (s *Store) Save() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	rows := s.take()
	if len(rows) == 0 {
		return nil
	}
	err := save(s.dir, rows)
	if err == nil {
		s.failure = ""
		return nil
	}
	if err.Error() != s.failure {
		s.failure = err.Error()
		s.log.Warn().Err(err).Msg("statistics not saved")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved = add(s.unsaved, rows...)
	return err
}

func (s *Store) take() []Row {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
	}
	rows := s.unsaved
	s.unsaved, s.timer = nil, nil
	return rows
}
