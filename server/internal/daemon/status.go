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
		StatusMethod: func(*lsp.Connection, json.RawMessage) (any, error) {
			// Later, because it takes every connection's lock, the caller's too.
			return lsp.Later(func(context.Context) (any, error) { return d.status(), nil }), nil
		},
		agent.Method:     lsp.Typed(d.answerAgent),
		stats.SaveMethod: saveStats(d.shared.stats),
		StopMethod: func(*lsp.Connection, json.RawMessage) (any, error) {
			d.stop(errStopped)
			return nil, nil
		},
	}
	maps.Copy(methods, terminalMethods(d.shared.terminals))
	return methods
}

func (d *daemon) status() Status {
	status := Status{
		Version: d.version, PID: os.Getpid(), Workspace: d.endpoint.Root, Socket: d.endpoint.Socket, Log: d.endpoint.Log,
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
