package editor

import (
	"errors"
	"sync"
	"time"

	"snek/server/internal/model"
	"snek/server/internal/outgoing"
	"snek/server/internal/provider/predictedit"
)

const (
	// noticeGap is the least time between two notices, however often a server comes and goes.
	noticeGap = time.Minute
	// A caching server that has said nothing after slowReading counts as slow for slowMemory.
	slowReading = time.Second
	slowMemory  = 10 * time.Minute
)

// health is how an editor's models have been answering.
type health struct {
	mu     sync.Mutex
	outage outage
	// slowUntil is how long the ghost-text server counts as slow to read a prompt.
	slowUntil time.Time
}

// An outage is a provider's run of failures.
type outage struct {
	provider, cause string
	// told is set once this outage has had its chance of a notice, and announced is when one was last given.
	told      bool
	announced time.Time
}

// timeReading starts the clock on a request to a caching server. Call heard at its first output, and at its end.
func (h *health) timeReading() (heard func()) {
	timer := time.AfterFunc(slowReading, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.slowUntil = time.Now().Add(slowMemory)
	})
	return func() { timer.Stop() }
}

func (h *health) readsSlowly() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().Before(h.slowUntil)
}

// noteResult follows a model's health. An outage gives one notice and one log line; loading shows only in the status.
func (e *Editor) noteResult(name string, err error) {
	e.health.mu.Lock()
	defer e.health.mu.Unlock()
	s := e.Snapshot()
	current, notice := &e.health.outage, ""
	switch {
	case errors.Is(err, model.ErrDryRun), errors.Is(err, predictedit.ErrNotAsked), errors.Is(err, outgoing.ErrRulesChanged):
		return
	case err == nil && current.provider == name:
		*current = outage{announced: current.announced}
		s.providers.log.Info().Str("provider", name).Msg("model is back")
	case err == nil:
		return
	case current.provider == "":
		current.provider, current.cause = name, err.Error()
		s.providers.log.Warn().Str("provider", name).Err(err).Msg("model failed")
	case errors.Is(err, model.ErrBackingOff) || current.cause == err.Error():
		return
	default:
		current.provider, current.cause = name, err.Error()
	}
	if err != nil && !current.told && !errors.Is(err, model.ErrLoading) {
		if current.told = true; time.Since(current.announced) > noticeGap {
			current.announced, notice = time.Now(), current.cause
		}
	}
	e.events.StatusChanged(s.status(current.cause), notice)
}
