package lsp

import (
	"encoding/json"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/position"
)

// A client is the protocol's side of an initialized connection. The connection's lock guards it.
type client struct {
	conn         *Connection
	params       initializeParams
	capabilities clientCapabilities
	encoding     position.Encoding
	needsRange   bool

	settings config.LSP
	problems []string
	// configured counts the configurations applied so far.
	configured int
	// greeted is set once the editor is ready for notices.
	greeted bool

	editor   *editor.Editor
	files    map[string]*fileState
	delivery delivery
	// pullsEdits is set once the editor has asked for a next edit, and so needs no hints.
	pullsEdits bool
	// accepting is set from snek/accept until the change that applies it.
	accepting bool
}

func newClient(conn *Connection, params initializeParams) *client {
	c := &client{conn: conn, params: params, needsRange: needsRange(params), files: map[string]*fileState{}}
	_ = json.Unmarshal(params.Capabilities, &c.capabilities) // What cannot be read counts as absent.
	c.encoding = negotiate(params.ClientInfo.Name, c.capabilities.General.PositionEncodings)
	c.editor = editor.New(conn.ctx, conn.workspace.Shared, editor.Events{
		StatusChanged: c.statusChanged, VerdictsChanged: c.verdictsChanged, Servers: c.servers(), Informed: c.informed, JumpFound: c.offerJump,
	})
	c.delivery = delivery{ctx: conn.ctx, host: c.editor, show: [channels]showFunc{pushed: c.show, hinted: c.hintPublisher()}}
	c.configure(conn.workspace.Configuration(conn.env, params.Options))
	return c
}

// configure applies settings and exclusions.
func (c *client) configure(configuration editor.Configuration, faults []config.Problem) {
	policy, err := c.editor.Configure(configuration)
	known := c.problems
	c.configured++
	c.settings, c.problems = configuration.Settings.LSP, []string{}
	for _, fault := range faults {
		c.problems = append(c.problems, fault.String())
	}
	if err != nil {
		c.problems = append(c.problems, err.Error())
	}
	c.delivery.configure(policy)
	c.followVerdicts()
	if c.greeted {
		c.announce(known)
	}
}

func (c *client) initialized(json.RawMessage) {
	c.greeted = true
	c.announce(nil)
}

func (c *client) didChangeConfiguration(params struct {
	Settings struct {
		Snek json.RawMessage `json:"snek"`
	} `json:"settings"`
},
) {
	if params.Settings.Snek != nil {
		c.params.Options = params.Settings.Snek
		c.configure(c.conn.workspace.Configuration(c.conn.env, c.params.Options))
	}
}

// announce tells the editor its status, and each problem that it does not yet know.
func (c *client) announce(known []string) {
	c.statusChanged(c.editor.Status(), "")
	c.announceFailure()
	for _, problem := range c.problems {
		if !slices.Contains(known, problem) {
			c.conn.workspace.Log.Warn().Str("problem", problem).Msg("settings")
			c.warn(problem)
		}
	}
}

// statusChanged may run on any goroutine, so it reads only fields that never change.
func (c *client) statusChanged(status editor.Status, notice string) {
	if c.capabilities.Experimental.Push {
		c.conn.Notify("snek/statusChanged", status)
	}
	if notice != "" {
		c.warn(notice)
	}
}

func (c *client) warn(message string) {
	const warning = 2
	c.conn.Notify("window/showMessage", map[string]any{"type": warning, "message": "snek: " + message})
}

func (c *client) status() EditorStatus {
	status := EditorStatus{
		Name: c.params.ClientInfo.Name, Files: len(c.files), State: c.delivery.phase().String(),
		Pending: c.delivery.pending() + c.editor.PendingQuestions(), Status: c.editor.Status(), Problems: c.problems,
	}
	snapshot := c.editor.Snapshot()
	for doc := range snapshot.Documents() {
		if snapshot.Judging(doc) {
			status.Pending++
		}
	}
	return status
}
