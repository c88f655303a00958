package index

import (
	"sync"
	"time"
)

const (
	// keyTime is left to the editor and the predictors after a key.
	keyTime = 5 * time.Millisecond
	// Keys closer than minKeyGap are a program's, and keys further apart than maxKeyGap are no run of typing.
	minKeyGap = 20 * time.Millisecond
	maxKeyGap = 400 * time.Millisecond
	// maxWorkTime bounds the work after a slow key, since the next may come sooner.
	maxWorkTime = 70 * time.Millisecond
	pauseStep   = 2 * time.Millisecond
)

// A pacer keeps long work away from keys. The time of the next key is unknown,
// but it seldom comes in less than two thirds of the time that the last one took.
type pacer struct {
	mu      sync.Mutex // guards the fields below
	lastKey time.Time
	gap     time.Duration
}

func (p *pacer) typed(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lastKey, p.gap = now, now.Sub(p.lastKey)
}

func (p *pacer) mayWork(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	since := now.Sub(p.lastKey)
	return p.gap < minKeyGap || since > maxKeyGap || since >= keyTime && since <= min(p.gap*2/3, maxWorkTime)
}

// pause returns when work is unlikely to hold a key up.
func (p *pacer) pause() {
	for !p.mayWork(time.Now()) {
		time.Sleep(pauseStep)
	}
}

// every returns a function that calls do, unless it is nil, at each nth call.
func every(n int, do func()) func() {
	calls := 0
	return func() {
		if calls++; calls == n && do != nil {
			calls = 0
			do()
		}
	}
}
