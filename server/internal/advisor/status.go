package advisor

import (
	"errors"
	"strings"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/model"
	"snek/server/internal/provider/predictedit"
)

// noticeGap is the least time between two notices, however often a server comes and goes.
const noticeGap = time.Minute

// Status says which providers an editor uses and how they are doing.
type Status struct {
	Provider string `json:"provider"`
	Model    string `json:"model,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
	// EditProvider predicts next edits. It is "builtin" where there is no model for them.
	EditProvider string `json:"edit_provider"`
	EditModel    string `json:"edit_model,omitempty"`
	EditEndpoint string `json:"edit_endpoint,omitempty"`
	// Note is advice about the settings, such as a prompt format that had to be guessed.
	Note string `json:"note,omitempty"`
	// Error is the cause and the fix while a model is failing.
	Error string `json:"error,omitempty"`
}

// An outage is a provider's run of failures.
type outage struct {
	provider, cause string
	// told is set once this outage has had its chance of a notice, and announced is when one was last given.
	told      bool
	announced time.Time
}

// Status returns the current status.
func (a *Advisor) Status() Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.status()
}

func (a *Advisor) status() Status {
	entry, lane := a.roster.leading(engine.GhostText)
	status := Status{Provider: entry.Name, Endpoint: entry.Endpoint, Note: entry.Note, Error: a.outage.cause}
	if lane == engine.Model {
		status.Model = a.roster.settings.Model.Name
	}
	entry, lane = a.roster.leading(engine.NextEdit)
	status.EditProvider, status.EditEndpoint = entry.Name, entry.Endpoint
	if lane == engine.Model {
		status.EditModel = a.roster.settings.Edit.Model.Name
	}
	return status
}

// noteResult follows a model's health. An outage gives one notice and one log line; loading shows only in the status.
func (a *Advisor) noteResult(name string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	current, notice := &a.outage, ""
	switch {
	case errors.Is(err, model.ErrDryRun), errors.Is(err, predictedit.ErrNotAsked):
		return
	case err == nil && current.provider == name:
		*current = outage{announced: current.announced}
		a.roster.log.Info().Str("provider", name).Msg("model is back")
	case err == nil:
		return
	case current.provider == "":
		current.provider, current.cause = name, err.Error()
		a.roster.log.Warn().Str("provider", name).Err(err).Msg("model failed")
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
	a.changed(a.status(), notice)
}

// Summary describes the providers in one line.
func (s Status) Summary() string {
	summary := describe(s.Provider, s.Model, s.Endpoint)
	if s.EditProvider != builtinName && s.EditProvider != "" {
		summary += "; next edits by " + describe(s.EditProvider, s.EditModel, s.EditEndpoint)
	}
	return summary
}

func describe(provider, model, endpoint string) string {
	if endpoint != "" {
		endpoint = " at " + endpoint
	}
	return strings.TrimSpace(provider+" "+model) + endpoint
}
