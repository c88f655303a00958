package daemon

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"snek/server/internal/agent"
	"snek/server/internal/config"
	"snek/server/internal/lsp"
)

// answerAgent reads the rules afresh for each question, with the agent as one more editor.
func (d *daemon) answerAgent(_ *lsp.Connection, q agent.Question) (any, error) {
	return lsp.Later(func(ctx context.Context) (any, error) {
		w := d.shared
		own, _ := w.configuration(q.Env, nil)
		known := agent.Workspace{Root: w.root, Gate: w.gate, Terminals: w.terminals, Session: own.Session, Privacy: w.privacyWith(own.Settings.Privacy)}
		for _, connection := range d.connected() {
			known.Histories = append(known.Histories, connection.History())
		}
		return known.Answer(ctx, q)
	}), nil
}

// privacyWith returns the distinct privacy settings of every editor so far, after the given ones.
func (w *workspace) privacyWith(own config.Privacy) []config.Privacy {
	w.mu.Lock()
	defer w.mu.Unlock()
	distinct := []config.Privacy{own}
	for _, o := range w.rules.origins {
		settings, _ := w.rules.files.Load(w.rules.folder, map[string]string{"HOME": o.home, "XDG_CONFIG_HOME": o.configHome}, json.RawMessage(o.options))
		if !slices.ContainsFunc(distinct, func(p config.Privacy) bool { return reflect.DeepEqual(p, settings.Privacy) }) {
			distinct = append(distinct, settings.Privacy)
		}
	}
	return distinct
}
