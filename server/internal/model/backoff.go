package model

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	firstPause = 250 * time.Millisecond
	maxPause   = 4 * time.Second
	// maxRetryAfter keeps one mistaken header from silencing a server for good.
	maxRetryAfter = time.Hour
)

// A backoff holds requests back after a failure. The zero value holds none back.
type backoff struct {
	mu       sync.Mutex
	cause    error
	failedAt time.Time
	pause    time.Duration
	// notBefore is the time that the server asked for.
	notBefore time.Time
}

// check lets a manual request through our own pause, but never through the server's.
func (b *backoff) check(now time.Time, manual bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now.Before(b.notBefore) || !manual && now.Before(b.failedAt.Add(b.pause)) {
		return fmt.Errorf("%w (%w)", b.cause, ErrBackingOff)
	}
	return nil
}

func (b *backoff) fail(f *failure, started, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// Requests that were in flight together count as one failure.
	if !started.Before(b.failedAt) {
		b.pause = min(2*b.pause, maxPause)
	}
	b.cause, b.failedAt, b.pause = f, now, max(b.pause, firstPause)
	if until := now.Add(f.retryAfter); until.After(b.notBefore) {
		b.notBefore = until
	}
}

func (b *backoff) succeed(started time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !started.Before(b.failedAt) {
		b.pause = 0
	}
}

// retryAfter returns the wait that a response asks for, or 0.
func retryAfter(header http.Header, now time.Time) time.Duration {
	seconds := 0.0
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		seconds = s
	} else if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		seconds = date.Sub(now).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
