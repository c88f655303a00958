package daemon

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"runtime"
	"time"

	"snek/server/internal/agent"
	"snek/server/internal/index"
	"snek/server/internal/lsp"
	"snek/server/internal/stats"
)

// The daemon's own methods.
const (
	StatusMethod = "snek/status"
	StopMethod   = "snek/stop"
	// ReleaseMethod says that an editor is about to leave because it has no buffer in the workspace.
	ReleaseMethod = "snek/release"
)

// Status is the answer to StatusMethod.
type Status struct {
	Version    string             `json:"version"`
	PID        int                `json:"pid"`
	Workspace  string             `json:"workspace"`
	Socket     string             `json:"socket"`
	Log        string             `json:"log"`
	UptimeMS   int64              `json:"uptime_ms"`
	Goroutines int                `json:"goroutines"`
	Pending    int                `json:"pending"`
	Index      index.Status       `json:"index"`
	Editors    []lsp.EditorStatus `json:"editors"`
}

func (d *daemon) methods() map[string]lsp.Method {
	methods := map[string]lsp.Method{
		agent.Method:     lsp.Typed(d.answerAgent),
		stats.SaveMethod: saveStats(d.shared.stats),
		StopMethod: func(*lsp.Connection, json.RawMessage) (any, error) {
			d.stop(errStopped)
			return nil, nil
		},
	}
	maps.Copy(methods, terminalMethods(d.shared.terminals))
	for name, method := range methods {
		methods[name] = d.marking(use, method)
	}
	methods[ReleaseMethod] = d.marking(release, func(*lsp.Connection, json.RawMessage) (any, error) { return nil, nil })
	methods[StatusMethod] = func(*lsp.Connection, json.RawMessage) (any, error) {
		// Later, because it takes every connection's lock, the caller's too.
		return lsp.Later(func(context.Context) (any, error) { return d.status(), nil }), nil
	}
	return methods
}

func (d *daemon) status() Status {
	at := d.listener.Endpoint()
	status := Status{
		Version: d.version, PID: os.Getpid(), Workspace: at.Root, Socket: at.Socket, Log: at.Log,
		UptimeMS: time.Since(d.started).Milliseconds(), Goroutines: runtime.NumGoroutine(),
		Index: d.shared.index.Status(), Editors: []lsp.EditorStatus{},
	}
	for _, connection := range d.connected() {
		if editor, ok := connection.Status(); ok {
			status.Editors = append(status.Editors, editor)
			status.Pending += editor.Pending
		}
	}
	return status
}
