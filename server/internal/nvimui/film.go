package nvimui

import (
	"slices"
	"sort"
	"sync"
	"time"
)

// keptFrames is how many of the latest frames a film holds at the least.
const keptFrames = 4096

// film is the sequence of painted frames.
type film struct {
	mu     sync.Mutex
	frames []*Frame
	// painted is closed and replaced when a frame arrives.
	painted chan struct{}
}

func newFilm() *film {
	return &film{frames: []*Frame{{}}, painted: make(chan struct{})}
}

func (f *film) add(frame *Frame) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.frames) == 2*keptFrames {
		f.frames = slices.Clone(f.frames[keptFrames:])
	}
	f.frames = append(f.frames, frame)
	close(f.painted)
	f.painted = make(chan struct{})
}

// Screen returns the latest frame, which is empty before the first paint.
func (f *film) Screen() *Frame {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.frames[len(f.frames)-1]
}

// Frames returns the frames painted after since, oldest first.
func (f *film) Frames(since time.Time) []*Frame {
	frames, _ := f.after(since)
	return frames
}

// Await returns the first frame painted after since that satisfies shown, or nil on timeout.
func (f *film) Await(since time.Time, timeout time.Duration, shown func(*Frame) bool) *Frame {
	deadline := time.After(timeout)
	for {
		frames, painted := f.after(since)
		for _, frame := range frames {
			if shown(frame) {
				return frame
			}
			since = frame.At
		}
		select {
		case <-painted:
		case <-deadline:
			return nil
		}
	}
}

func (f *film) after(since time.Time) ([]*Frame, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	first := sort.Search(len(f.frames), func(i int) bool { return f.frames[i].At.After(since) })
	return slices.Clip(f.frames[first:]), f.painted
}
