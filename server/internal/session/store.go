package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"snek/server/internal/privacy"
)

const (
	maxProblems      = 20
	maxProblemLength = 400
)

// A Store holds the snapshot of a workspace's active session. Snapshot is safe for
// concurrent use; the other methods are for one owner, who watches the disk.
type Store struct {
	snapshot atomic.Pointer[Snapshot]

	active   kept[activeDocument, *activeDocument]
	session  kept[sessionDocument, *sessionDocument]
	chat     kept[chatDocument, *chatDocument]
	contexts kept[contextDocument, *contextDocument]
	pins     pinReader
	files    []string
}

// NewStore returns a store with no session, whose pins must pass gate.
func NewStore(gate *privacy.Gate) *Store { return &Store{pins: pinReader{gate: gate}} }

var noSession = &Snapshot{MaxTokens: DefaultMaxTokens}

// Snapshot returns the latest snapshot, from memory. It is never nil, and stays the
// same pointer until something in it changes.
func (s *Store) Snapshot() *Snapshot {
	if snapshot := s.snapshot.Load(); snapshot != nil {
		return snapshot
	}
	return noSession
}

// Snapshot reads the active session once, as a daemon would on starting.
func (f Folder) Snapshot(ctx context.Context) *Snapshot {
	store := NewStore(privacy.NewGate(f.root))
	store.Load(ctx, f, f.filters())
	return store.Snapshot()
}

// Files returns the paths whose change calls for another Load.
func (s *Store) Files() []string { return s.files }

// Touched has the next Load read these pinned files again, though their size and time look the same.
func (s *Store) Touched(paths []string) {
	for _, path := range paths {
		delete(s.pins.sources, path)
	}
}

// Load brings the snapshot up to date, decoding only what has changed. A pin must pass every
// filter. It reports whether a prompt or a problem differs from before.
func (s *Store) Load(ctx context.Context, f Folder, filters []privacy.Filter) (changed bool) {
	next := &Snapshot{MaxTokens: DefaultMaxTokens}
	s.files = []string{f.join(""), f.join(sessionsDir)}
	if file := f.trustFile(); file != "" {
		s.files = append(s.files, file)
	}
	if next.ID = s.loadActive(f, next); next.ID != "" {
		s.loadSession(f, next)
		s.loadChat(f, next)
		s.loadPins(ctx, f, filters, next)
	}
	old := s.Snapshot()
	if reflect.DeepEqual(old, next) {
		return false
	}
	s.snapshot.Store(next)
	return old.MaxTokens != next.MaxTokens || !slices.Equal(old.Messages, next.Messages) ||
		!slices.Equal(old.Pins, next.Pins) || !slices.Equal(old.Problems, next.Problems)
}

func (s *Store) loadActive(f Folder, next *Snapshot) string {
	if _, err := f.resolve(""); err != nil {
		s.files = slices.Delete(s.files, 1, 2) // Not even a watch may follow the link.
		next.report(fault("", err))
		return ""
	}
	s.files = append(s.files, f.watched(activeName)...)
	if s.active.load(f, activeName, next) {
		return s.active.doc.ID
	}
	id, err := f.impliedID()
	if err != nil && !errors.Is(err, errNoSession) {
		next.report(err)
	}
	return id
}

func (s *Store) loadSession(f Folder, next *Snapshot) {
	for _, name := range []string{sessionName, chatName, contextName} {
		s.files = append(s.files, f.watched(sessionFile(next.ID, name))...)
	}
	if name := sessionFile(next.ID, sessionName); !s.session.load(f, name, next) {
		next.report(fault(name, errSessionMissing))
	}
	next.Name, next.Version, next.MaxTokens = cmp.Or(s.session.doc.Name, next.ID), int(s.session.doc.Version), s.session.doc.maxTokens()
	if !f.allowsMaxTokens(next.ID, next.MaxTokens) {
		next.MaxTokens = DefaultMaxTokens
		next.report(fault(sessionFile(next.ID, sessionName), errRaisedLimit))
	}
}

func (s *Store) loadChat(f Folder, next *Snapshot) {
	name := sessionFile(next.ID, chatName)
	s.chat.load(f, name, next)
	for i, message := range s.chat.doc.Messages {
		if err := message.Check(); err != nil {
			next.report(fault(name, fmt.Errorf("message %d is left out: %w", i+1, err)))
		} else {
			next.Messages = append(next.Messages, message)
		}
	}
}

func (s *Store) loadPins(ctx context.Context, f Folder, filters []privacy.Filter, next *Snapshot) {
	name := sessionFile(next.ID, contextName)
	s.contexts.load(f, name, next)
	for i, state := range s.pins.read(ctx, f, s.contexts.doc.Contexts, filters) {
		if state.actual != "" {
			s.files = append(s.files, state.given, state.actual)
		}
		if state.Code != "" {
			next.Pins = append(next.Pins, state.Pin)
		}
		if state.Problem != nil && state.Name == "" {
			next.report(fault(name, fmt.Errorf("pin %d is left out: %w", i+1, state.Problem)))
		} else if state.Problem != nil {
			next.report(fmt.Errorf("pin on %s: %w", state.Name, state.Problem))
		}
	}
}

// report adds a problem, as one short line that begins with its subject and a colon.
func (s *Snapshot) report(err error) {
	line := []rune(privacy.Mask(strings.Join(strings.FieldsFunc(err.Error(), unicode.IsControl), " ")))
	switch problem := string(line[:min(len(line), maxProblemLength)]); {
	case len(s.Problems) > maxProblems || slices.Contains(s.Problems, problem):
	case len(s.Problems) == maxProblems:
		s.Problems = append(s.Problems, folderName+": further problems are not listed")
	default:
		s.Problems = append(s.Problems, problem)
	}
}

// kept holds the last good document of one file.
type kept[T any, P interface {
	*T
	document
}] struct {
	name, source string
	doc          T
}

// load reads the file, and reports whether there is one. A broken one leaves doc as it was.
func (k *kept[T, P]) load(f Folder, name string, next *Snapshot) (exists bool) {
	source, err := f.readText(name)
	if name != k.name || errors.Is(err, fs.ErrNotExist) || errors.Is(err, errLink) {
		*k = kept[T, P]{name: name}
	}
	if err == nil && (source != k.source || source == "") {
		var doc T
		if err = decode(source, P(&doc)); err == nil {
			k.source, k.doc = source, doc
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err != nil {
		next.report(fault(name, err))
	}
	return true
}
