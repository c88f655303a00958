package watch

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	descriptorPerFile = false
	// nativeBudget covers all the folders of an index, and leaves most of a usual limit to other programs.
	nativeBudget = 12_000
	// gatherTime lets events queue up in the kernel, so that a flood of them costs few wake-ups.
	gatherTime = 25 * time.Millisecond

	replacements = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_UNMOUNT
)

// nativeCost returns what a path's watch takes of the budget.
func nativeCost(string, role, bool) int { return 1 }

// A notifier reads inotify itself, because fsnotify always asks for writes:
// each write to a log in /tmp or in the home folder would wake the daemon.
type notifier struct {
	fd   int
	file *os.File

	mu      sync.Mutex // guards the fields below
	watches map[string]int
	// paths holds several for a file that has more than one name.
	paths map[int][]string
}

func newNotifier(ctx context.Context, bursts chan<- burst) (*notifier, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	n := &notifier{fd: fd, file: os.NewFile(uintptr(fd), "inotify"), watches: map[string]int{}, paths: map[int][]string{}}
	go n.read(ctx, bursts)
	return n, nil
}

var masks = [...]uint32{
	inItself:   unix.IN_DELETE_SELF | unix.IN_MOVE_SELF,
	inEntries:  replacements | unix.IN_ATTRIB,
	inContents: replacements | unix.IN_ATTRIB | unix.IN_MODIFY,
}

// add starts a path's watch, or widens it.
func (n *notifier) add(path string, i interest) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	watch, err := unix.InotifyAddWatch(n.fd, path, masks[i]|unix.IN_MASK_ADD|unix.IN_EXCL_UNLINK)
	if _, known := n.watches[path]; err == nil && !known {
		n.watches[path], n.paths[watch] = watch, append(n.paths[watch], path)
	}
	return err
}

func (n *notifier) remove(path string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	watch := n.watches[path]
	delete(n.watches, path)
	if n.paths[watch] = slices.DeleteFunc(n.paths[watch], func(p string) bool { return p == path }); len(n.paths[watch]) == 0 {
		delete(n.paths, watch)
		_, _ = unix.InotifyRmWatch(n.fd, uint32(watch)) // It fails when the file's removal has ended the watch.
	}
}

func (n *notifier) close() { _ = n.file.Close() }

func (n *notifier) read(ctx context.Context, bursts chan<- burst) {
	buffer := make([]byte, 64<<10)
	for {
		size, err := n.file.Read(buffer)
		if err != nil {
			return
		}
		select {
		case bursts <- n.decode(buffer[:size]):
		case <-ctx.Done():
			return
		}
		if size < len(buffer)/2 {
			time.Sleep(gatherTime)
		}
	}
}

// decode reads the inotify_event records in events.
func (n *notifier) decode(events []byte) burst {
	n.mu.Lock()
	defer n.mu.Unlock()
	b := burst{paths: map[string]bool{}}
	for order := binary.NativeEndian; len(events) >= unix.SizeofInotifyEvent; {
		watch, mask := int(int32(order.Uint32(events))), order.Uint32(events[4:])
		end := unix.SizeofInotifyEvent + int(order.Uint32(events[12:]))
		name := unix.ByteSliceToString(events[unix.SizeofInotifyEvent:end])
		events = events[end:]
		b.lost = b.lost || mask&unix.IN_Q_OVERFLOW != 0
		for _, watched := range n.paths[watch] {
			path := filepath.Join(watched, name)
			b.paths[path] = b.paths[path] || mask&replacements != 0
		}
	}
	return b
}
