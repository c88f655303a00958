package watch

import (
	"os"
	"path/filepath"
)

// SetFiles is SetFolders for an owner that cares about a few files, given by clean absolute
// paths. Only they and their folders are reported, so a busy neighbour holds no batch back.
// A file that is new to the set is reported once, so the owner may read before it calls.
func (w *Watcher) SetFiles(paths []string) {
	select {
	case w.files <- paths:
	case <-w.done:
	}
}

func (w *Watcher) want(paths []string) {
	wanted := map[string]bool{}
	var folders []string
	for _, path := range paths {
		// A missing folder's parent tells of its return sooner than polling does. With
		// kqueue that would open every entry of a folder that may be the user's home.
		for dir := filepath.Dir(path); !wanted[dir]; dir = filepath.Dir(dir) {
			wanted[dir], folders = true, append(folders, dir)
			if _, err := os.Stat(dir); err == nil || descriptorPerFile {
				break
			}
		}
	}
	for _, path := range paths {
		wanted[path] = true
	}
	before := w.wanted
	w.wanted = wanted
	w.folders.replace(folders)
	for _, f := range w.folders.ring {
		if f.identity == nil {
			w.folders.check(f)
		}
	}
	for _, path := range paths {
		if !before[path] {
			w.note(path)
		}
	}
}
