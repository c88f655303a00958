package lsp

import (
	"encoding/json"
	"slices"

	"snek/server/internal/advisor"
	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/privacy"
)

// An editor is an initialized connection's state. The connection's lock guards it.
type editor struct {
	conn         *Connection
	client       initializeParams
	capabilities clientCapabilities
	encoding     encoding

	delivery config.LSP
	filter   privacy.Filter
	problems []string
	// greeted is set once the editor is ready for notices.
	greeted bool

	documents map[string]*document
	advisor   *advisor.Advisor
	// push serves an editor that reports its view. pull serves requests, with an
	// engine for each goal, as separate plugins may ask for the two at once.
	push  *engine.Engine
	pull  map[engine.Kind]*engine.Engine
	hints hints
	// pullsEdits is set once the editor has asked for a next edit, and so needs no hints.
	pullsEdits bool
	// accepting is set from snek/accept until the change that applies it.
	accepting bool
}

func newEditor(c *Connection, client initializeParams) *editor {
	e := &editor{conn: c, client: client, documents: map[string]*document{}}
	_ = json.Unmarshal(client.Capabilities, &e.capabilities) // What cannot be read counts as absent.
	e.encoding = negotiate(client.ClientInfo.Name, e.capabilities.General.PositionEncodings)
	e.advisor = advisor.New(c.ctx, c.workspace.Shared, e.statusChanged)
	e.push = engine.New(c.ctx, e.advisor, e.show)
	e.pull = map[engine.Kind]*engine.Engine{
		engine.GhostText: engine.New(c.ctx, e.advisor, func(engine.Suggestion) {}),
		engine.NextEdit:  engine.New(c.ctx, e.advisor, func(engine.Suggestion) {}),
	}
	e.hints.engine = engine.New(c.ctx, e.advisor, e.showHint)
	e.configure()
	return e
}

// configure applies the current settings and exclusions.
func (e *editor) configure() {
	settings, active, faults := e.conn.workspace.Settings(e.conn.env, e.client.Options)
	release := e.advisor.Hold()
	defer release()
	policy, err := e.advisor.Configure(settings, active)
	problems := []string{}
	for _, fault := range faults {
		problems = append(problems, fault.String())
	}
	if err != nil {
		problems = append(problems, err.Error())
	}
	known := e.problems
	e.delivery = settings.LSP
	e.problems, e.filter = problems, privacy.NewFilter(settings.Privacy.Exclude, settings.Privacy.Allow)
	for _, doc := range e.documents {
		wasUsable := doc.usable()
		if e.review(doc); wasUsable && !doc.usable() {
			// A request that waits out its debounce would still send the file.
			e.tellEngines(engine.Event{Kind: engine.Abandoned})
		}
	}
	e.advisor.Reconsider()
	e.tellEngines(engine.Event{Kind: engine.Configured, Policy: policy})
	if e.greeted {
		e.announce(known)
	}
}

func (e *editor) tellEngines(event engine.Event) {
	e.push.Handle(event)
	e.hints.engine.Handle(event)
	for _, pull := range e.pull {
		pull.Handle(event)
	}
}

func (e *editor) initialized(json.RawMessage) {
	e.greeted = true
	e.announce(nil)
}

func (e *editor) didChangeConfiguration(params struct {
	Settings struct {
		Snek json.RawMessage `json:"snek"`
	} `json:"settings"`
},
) {
	if params.Settings.Snek != nil {
		e.client.Options = params.Settings.Snek
		e.configure()
	}
}

// announce tells the editor its status, and each problem that it does not yet know.
func (e *editor) announce(known []string) {
	e.statusChanged(e.advisor.Status(), "")
	e.announceFailure()
	for _, problem := range e.problems {
		if !slices.Contains(known, problem) {
			e.conn.workspace.Log.Warn().Str("problem", problem).Msg("settings")
			e.warn(problem)
		}
	}
}

// statusChanged may run on any goroutine, so it reads only fields that never change.
func (e *editor) statusChanged(status advisor.Status, notice string) {
	if e.capabilities.Experimental.Push {
		e.conn.Notify("snek/statusChanged", status)
	}
	if notice != "" {
		e.warn(notice)
	}
}

func (e *editor) warn(message string) {
	const warning = 2
	e.conn.Notify("window/showMessage", map[string]any{"type": warning, "message": "snek: " + message})
}
