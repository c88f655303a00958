// Package agent answers a coding agent's questions about a workspace. Its
// answers are on their way to a model, so all their text passes the privacy gate.
package agent

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/history"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
	"snek/server/internal/terminal"
)

// Method carries a Question to the daemon.
const Method = "snek/agentRead"

// The tools that a Question may name.
const (
	TerminalList     = "terminal_list"
	TerminalSnapshot = "terminal_snapshot"
	LastFailure      = "last_failure"
	RecentEdits      = "recent_edits"
	Conventions      = "conventions"
)

// A Question is one call of a tool.
type Question struct {
	Tool string `json:"tool"`
	// Env locates the user's settings, as an editor's does.
	Env map[string]string `json:"env"`
	// LocalModel is the user's word that the agent's model runs on this machine.
	LocalModel bool `json:"local_model"`
	// Request is for TerminalSnapshot, and MaxEdits for RecentEdits.
	terminal.Request
	MaxEdits *int `json:"max_edits,omitempty"`
}

// A Workspace is what the daemon knows at the time of one question.
type Workspace struct {
	Root      string
	Gate      *privacy.Gate
	Terminals *terminal.Registry
	Session   session.Snapshot
	// Privacy holds the settings of the agent and of every editor. A file must be cleared under them all.
	Privacy []config.Privacy
	// Histories holds each editor's edits.
	Histories []history.Log
}

// Answer returns a tool's result, which encodes as a JSON object.
func (w Workspace) Answer(ctx context.Context, q Question) (any, error) {
	for _, settings := range w.Privacy {
		if settings.Unclear != "" {
			return nil, fmt.Errorf("nothing is shared: %s", settings.Unclear)
		}
		if settings.LocalOnly && !q.LocalModel {
			return nil, errors.New("nothing is shared: privacy.local_only is on, and snek cannot tell where this agent's model runs")
		}
	}
	switch q.Tool {
	case TerminalList:
		return w.terminalList(ctx), nil
	case TerminalSnapshot:
		if err := q.Check(); err != nil {
			return nil, err
		}
		return w.Terminals.Excerpt(ctx, q.Request, w.excluded)
	case LastFailure:
		return w.lastFailure(ctx), nil
	case RecentEdits:
		return w.recentEdits(ctx, q.MaxEdits)
	case Conventions:
		return w.conventions(ctx), nil
	}
	return nil, fmt.Errorf("there is no tool %.40q", q.Tool)
}

// excluded is a terminal.Excluder.
func (w Workspace) excluded(ctx context.Context, paths []string) []bool {
	uris := make([]string, len(paths))
	for i, path := range paths {
		uris[i] = (&url.URL{Scheme: "file", Path: path}).String()
	}
	return w.withheld(ctx, uris, false)
}

// withheld judges documents by the disk and git as they are now. With insideOnly, it also withholds those outside the workspace.
func (w Workspace) withheld(ctx context.Context, uris []string, insideOnly bool) []bool {
	if len(uris) == 0 || len(w.Privacy) == 0 {
		return slices.Repeat([]bool{true}, len(uris))
	}
	withheld := make([]bool, len(uris))
	for _, settings := range w.Privacy {
		rules := w.Gate.Rules(settings)
		for i, verdict := range rules.Judge(ctx, uris) {
			withheld[i] = withheld[i] || !rules.Clears(uris[i], verdict) || insideOnly && verdict.Outside
		}
	}
	return withheld
}
