package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// descriptorPerFile is true where fsnotify uses kqueue, which opens every entry of a folder.
const descriptorPerFile = runtime.GOOS != "linux"

// pollBudget bounds the files and folders that one round of polling looks at.
const pollBudget = 256

// nativeBudget leaves most of the user's watches, or of the process's descriptors, to others.
func nativeBudget() int {
	if descriptorPerFile {
		return 2048
	}
	return 8192
}

// A folder is watched by the system, polled, or missing.
type folder struct {
	path string
	// identity tells the folder from a later one of the same name. It is nil while missing.
	identity fs.FileInfo
	// cost is the folder's share of the budget, and 0 unless the system watches it.
	cost int
	// entries is the last listing of a polled folder.
	entries map[string]stamp
}

// folders keeps each wanted folder under the best kind of watch available.
type folders struct {
	native *fsnotify.Watcher // nil when the system has none to give
	budget int               // what is left for native watches
	report func(path string)
	byPath map[string]*folder
	ring   []*folder
	next   int // where in ring polling goes on
}

func newFolders(budget int, report func(path string)) *folders {
	native, err := fsnotify.NewWatcher()
	if err != nil {
		native, budget = nil, 0
	}
	return &folders{native: native, budget: budget, report: report}
}

func (s *folders) channels() (<-chan fsnotify.Event, <-chan error) {
	if s.native == nil {
		return nil, nil
	}
	return s.native.Events, s.native.Errors
}

func (s *folders) close() {
	if s.native != nil {
		_ = s.native.Close()
	}
}

func (s *folders) replace(paths []string) {
	old := s.byPath
	s.byPath, s.ring = make(map[string]*folder, len(paths)), nil
	for _, path := range paths {
		if s.byPath[path] != nil {
			continue
		}
		f := old[path]
		if f == nil {
			f = &folder{path: path}
		}
		s.byPath[path], s.ring = f, append(s.ring, f)
	}
	for path, f := range old {
		if s.byPath[path] == nil {
			s.detach(f)
		}
	}
	for _, f := range s.ring {
		if old[f.path] == nil {
			s.attach(f)
		}
	}
}

// attach starts to follow a folder, if it exists.
func (s *folders) attach(f *folder) {
	info, err := os.Stat(f.path)
	if err != nil || !info.IsDir() {
		return
	}
	f.identity = info
	cost := 1
	if descriptorPerFile {
		cost += len(list(f.path))
	}
	if cost <= s.budget {
		if s.native.Add(f.path) == nil {
			f.cost = cost
			s.budget -= cost
			return
		}
		_ = s.native.Remove(f.path) // kqueue may have opened some entries
	}
	f.entries = list(f.path)
}

func (s *folders) detach(f *folder) {
	if f.cost > 0 {
		_ = s.native.Remove(f.path) // fails when the folder's removal has ended the watch
		s.budget += f.cost
	}
	*f = folder{path: f.path}
}

// reattach renews every watch after events were lost: a folder that was made
// again may have its old inode, so nothing else tells that its watch has ended.
func (s *folders) reattach() {
	for _, f := range s.ring {
		s.detach(f)
		s.attach(f)
	}
}

// renew follows whatever now has the folder's name, and reports all that is in it.
func (s *folders) renew(f *folder) {
	existed := f.identity != nil
	s.detach(f)
	s.attach(f)
	if !existed && f.identity == nil {
		return
	}
	s.report(f.path)
	for name := range list(f.path) {
		s.report(filepath.Join(f.path, name))
	}
}

// follow updates the watches after the system's event about path.
func (s *folders) follow(path string, op fsnotify.Op) {
	if !op.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		return
	}
	if parent := s.byPath[filepath.Dir(path)]; descriptorPerFile && parent != nil && parent.cost > 0 && op.Has(fsnotify.Create) {
		parent.cost++
		if s.budget--; s.budget < 0 {
			s.renew(parent)
		}
	}
	if s.byPath[path] == nil {
		return
	}
	below := path + string(filepath.Separator)
	for _, f := range s.ring {
		if f.path == path || strings.HasPrefix(f.path, below) {
			s.renew(f)
		}
	}
}

// poll checks the next few folders. Natively watched ones take their turn too:
// no event tells that a folder further up was moved.
func (s *folders) poll() {
	work := 0
	for range s.ring {
		if work >= pollBudget {
			return
		}
		s.next = (s.next + 1) % len(s.ring)
		f := s.ring[s.next]
		s.check(f)
		work += 1 + len(f.entries)
	}
}

func (s *folders) check(f *folder) {
	info, err := os.Stat(f.path)
	exists := err == nil && info.IsDir()
	switch {
	case !exists && f.identity == nil:
	case !exists || f.identity == nil || !os.SameFile(info, f.identity):
		s.renew(f)
	case f.cost == 0:
		now := list(f.path)
		for name := range differences(f.entries, now) {
			s.report(filepath.Join(f.path, name))
		}
		f.entries = now
	}
}
