package lsp

import (
	"net/url"
	"path/filepath"
)

type failureTarget struct {
	URI  string `json:"uri"`
	Path string `json:"path"`
	// Line and Column count from 1, as tools print them. Column is 0 when unknown.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message,omitempty"`
}

// announceFailure sends the places that the latest failed command named. None means that it has passed.
func (c *client) announceFailure() {
	if !c.capabilities.Experimental.Push {
		return
	}
	workspace, targets := c.conn.workspace, []failureTarget{}
	failure, _ := workspace.Shared.Terminals.Failure()
	for _, target := range failure.Targets {
		if name, err := filepath.Rel(workspace.Root, target.Path); err == nil && !c.editor.Snapshot().Rules().Excludes(filepath.ToSlash(name)) {
			uri := url.URL{Scheme: "file", Path: target.Path}
			targets = append(targets, failureTarget{uri.String(), filepath.ToSlash(name), target.Line, target.Column, target.Message})
		}
	}
	c.conn.Notify("snek/failure", map[string]any{"id": failure.ID, "targets": targets})
}
