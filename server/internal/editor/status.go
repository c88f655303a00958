package editor

import (
	"strings"

	"snek/server/internal/engine"
)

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
	// PinsNote is set when no model will read the session's pins and rules, and says why.
	PinsNote string `json:"pins_note,omitempty"`
	// Error is the cause and the fix while a model is failing.
	Error string `json:"error,omitempty"`
}

// Status returns the current status.
func (e *Editor) Status() Status {
	e.health.mu.Lock()
	defer e.health.mu.Unlock()
	return e.Snapshot().status(e.health.outage.cause)
}

func (s *Snapshot) status(failure string) Status {
	status := Status{Provider: builtinName, EditProvider: builtinName, Error: failure}
	if entry := s.providers.models[engine.GhostText]; entry.Exists() {
		status.Provider, status.Model, status.Endpoint, status.Note = entry.Name, s.settings.Model.Name, entry.Endpoint, entry.Note
	}
	if entry := s.providers.models[engine.NextEdit]; entry.Exists() {
		status.EditProvider, status.EditModel, status.EditEndpoint = entry.Name, s.settings.Edit.Model.Name, entry.Endpoint
	}
	switch {
	case status.Provider != builtinName:
	case status.EditProvider == builtinName:
		status.PinsNote = "No model is set, and only models read pins and rules"
	case status.EditProvider == "copilot":
		status.PinsNote = "No model reads pins or rules: Copilot gathers its own context"
	}
	return status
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
