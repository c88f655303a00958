package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const (
	// One round of polling looks at pollBudget files and folders, which makes 1,000 a second.
	pollInterval = 250 * time.Millisecond
	pollBudget   = 250
	// slowPollInterval applies while only the making or replacing of a folder could go unseen.
	slowPollInterval = time.Second
)

// A poller goes round the nodes that the system does not watch, a few entries at a time.
type poller struct {
	polled map[*node]bool
	// queue holds the rest of this turn's nodes, and unchecked the rest of the current one's entries.
	queue     []*node
	current   *node
	unchecked []string
}

// schedule has a node polled if the system's events could miss a change to it.
func (t *tree) schedule(n *node) {
	var needed bool
	switch parent := n.parent; {
	case parent == nil, !parent.exists():
	case !n.exists():
		needed = parent.cost == 0
	default:
		needed = n.cost == 0 && !n.denied || parent.cost == 0 && !parent.denied
	}
	if needed {
		t.polled[n] = true
	} else {
		delete(t.polled, n)
	}
}

// nextPoll returns a timer for the next round, or nil if there is nothing to poll.
func (t *tree) nextPoll() <-chan time.Time {
	if len(t.polled) == 0 {
		return nil
	}
	for n := range t.polled {
		if n.entries != nil || n.role == wantedFile && n.parent.cost == 0 {
			return time.After(pollInterval)
		}
	}
	return time.After(slowPollInterval)
}

func (t *tree) poll() {
	if len(t.queue)+len(t.unchecked) == 0 {
		t.queue = slices.Collect(maps.Keys(t.polled))
	}
	for range pollBudget {
		switch {
		case len(t.unchecked) > 0:
			t.pollEntry(t.current, t.unchecked[0])
			t.unchecked = t.unchecked[1:]
		case len(t.queue) > 0:
			t.current, t.queue = t.queue[0], t.queue[1:]
			if t.polled[t.current] && !t.check(t.current) && t.current.entries != nil {
				t.unchecked = t.pollNames(t.current)
			}
		default:
			return
		}
	}
}

// pollNames reports the entries that a folder has lost, and returns those that it has, the new ones first.
func (t *tree) pollNames(n *node) []string {
	var added, kept []string
	remaining := make(map[string]stamp, len(n.entries))
	for _, name := range readNames(n.path) {
		if was, known := n.entries[name]; known {
			remaining[name], kept = was, append(kept, name)
			delete(n.entries, name)
		} else {
			added = append(added, name)
		}
	}
	for name := range n.entries {
		t.report(filepath.Join(n.path, name))
	}
	n.entries = remaining
	return append(added, kept...)
}

func (t *tree) pollEntry(n *node, name string) {
	path := filepath.Join(n.path, name)
	if now := stampOf(os.Lstat(path)); n.entries != nil && now != n.entries[name] {
		n.entries[name] = now
		t.report(path)
	}
}

// A stamp changes when a file is written or replaced. It is zero for a missing one.
type stamp struct {
	inode          uint64
	mode           fs.FileMode
	size, modified int64
}

func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	s := stamp{mode: info.Mode()}
	if sys, ok := info.Sys().(*syscall.Stat_t); ok {
		s.inode = sys.Ino
	}
	if !info.IsDir() { // What happens inside a folder is no change to the folder.
		s.size, s.modified = info.Size(), info.ModTime().UnixNano()
	}
	return s
}

// readNames returns a folder's entries, unsorted. An unreadable folder has none.
func readNames(path string) []string {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(-1)
	return names
}

func list(path string) map[string]stamp {
	stamps := map[string]stamp{}
	for _, name := range readNames(path) {
		stamps[name] = stampOf(os.Lstat(filepath.Join(path, name)))
	}
	return stamps
}
