// Package lsp serves one editor's connection. Wire types and position
// encodings end here: everything below works in bytes.
package lsp

import (
	"context"
	"encoding/json"
	"io"
	stdlog "log"
	"net"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"github.com/sourcegraph/jsonrpc2"

	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/history"
	"snek/server/internal/lsp/wire"
	"snek/server/internal/privacy"
)

// lastReplies bounds the wait for open requests once the editor has closed its side.
const lastReplies = 2 * time.Second

// A Workspace is what the daemon shares among its connections.
type Workspace struct {
	Root    string
	Version string
	Log     zerolog.Logger
	Shared  editor.Shared
	// Configuration merges the layers of settings for an editor with this environment and these options.
	Configuration func(env map[string]string, options json.RawMessage) (editor.Configuration, []config.Problem)
	// Edited is called, unless it is nil, at each change to a document, with the gate's verdict on it. It must not wait.
	Edited func(privacy.Verdict)
	// Methods are the daemon's own, which need no initialize.
	Methods map[string]Method
}

// A Connection is one editor, with its own text, settings and engines.
type Connection struct {
	workspace *Workspace
	ctx       context.Context
	stream    *wire.Stream
	rpc       *jsonrpc2.Conn
	requests  requests

	// mu guards the fields below. It is held while a message is applied, never while a model is asked.
	mu  sync.Mutex
	env map[string]string
	// client is nil until initialize.
	client *client
}

// Serve starts serving a connection, until the editor leaves or ctx ends.
func Serve(ctx context.Context, conn net.Conn, workspace *Workspace) *Connection {
	ctx, cancel := context.WithCancel(workspace.Log.WithContext(ctx))
	c := &Connection{workspace: workspace, ctx: ctx, stream: wire.NewStream(conn)}
	c.stream.AtEOF = func() { c.requests.wait(lastReplies) }
	c.mu.Lock()
	defer c.mu.Unlock()
	c.rpc = jsonrpc2.NewConn(ctx, c.stream, c, jsonrpc2.SetLogger(stdlog.New(io.Discard, "", 0)))
	go func() {
		<-c.rpc.DisconnectNotify()
		cancel()
	}()
	return c
}

// Wait returns once the connection has closed and its last replies are sent.
func (c *Connection) Wait() {
	<-c.ctx.Done()
	_ = c.stream.Close()
}

// Context ends when the connection does.
func (c *Connection) Context() context.Context { return c.ctx }

// Notify sends a notification without blocking. It is dropped if the editor has gone.
func (c *Connection) Notify(method string, params any) { _ = c.rpc.Notify(c.ctx, method, params) }

// Refresh reloads the editor's settings and exclusions. Its keys are served while the disk is read.
func (c *Connection) Refresh() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client == nil {
		return
	}
	env, options, configured := c.env, c.client.params.Options, c.client.configured
	c.mu.Unlock()
	configuration, problems := c.workspace.Configuration(env, options)
	c.mu.Lock()
	// A configuration applied meanwhile has the editor's newer options, and was read after this call began.
	if c.client.configured == configured {
		c.client.configure(configuration, problems)
	}
}

// AnnounceFailure tells the editor of the terminals' latest failed command.
func (c *Connection) AnnounceFailure() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil && c.client.greeted {
		c.client.announceFailure()
	}
}

// History returns the peer's recent edits, if it is an editor. They have yet to pass the privacy gate.
func (c *Connection) History() history.Log {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client == nil {
		return history.Log{}
	}
	return c.client.editor.Snapshot().History()
}

// EditorStatus describes a connected editor.
type EditorStatus struct {
	Name  string `json:"name"`
	Files int    `json:"files"`
	State string `json:"state"`
	// Pending counts the predictions that are delayed or running, the questions to language servers, and the files that wait for the privacy gate.
	Pending int `json:"pending"`
	editor.Status
	// Problems are the faults in its settings.
	Problems []string `json:"problems"`
}

// Status describes the editor, if the peer is one.
func (c *Connection) Status() (status EditorStatus, isEditor bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client == nil {
		return EditorStatus{}, false
	}
	return c.client.status(), true
}
