package watch

import (
	"iter"
	"os"
	"syscall"
)

// A stamp changes when a file is written or replaced.
type stamp struct {
	inode          uint64
	size, modified int64
}

// list stamps a folder's entries. An unreadable folder has none.
func list(path string) map[string]stamp {
	entries, _ := os.ReadDir(path)
	stamps := make(map[string]stamp, len(entries))
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		var s stamp
		if sys, ok := info.Sys().(*syscall.Stat_t); ok {
			s.inode = sys.Ino
		}
		if !info.IsDir() { // what happens inside a subfolder is not this folder's change
			s.size, s.modified = info.Size(), info.ModTime().UnixNano()
		}
		stamps[entry.Name()] = s
	}
	return stamps
}

// differences yields the names that were added, changed or removed.
func differences(before, after map[string]stamp) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name, now := range after {
			if was, ok := before[name]; (!ok || was != now) && !yield(name) {
				return
			}
		}
		for name := range before {
			if _, ok := after[name]; !ok && !yield(name) {
				return
			}
		}
	}
}
