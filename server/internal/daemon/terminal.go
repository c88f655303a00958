package daemon

import (
	"context"
	"encoding/json"

	"snek/server/internal/lsp"
	"snek/server/internal/terminal"
)

func terminalMethods(terminals *terminal.Registry) map[string]lsp.Method {
	return map[string]lsp.Method{
		terminal.OpenMethod:    fromSource(terminals.Open),
		terminal.CommandMethod: fromSource(terminals.End),
		terminal.CloseMethod:   fromSource(terminals.Close),
		terminal.StateMethod: lsp.Typed(func(_ *lsp.Connection, answer terminal.Answer) (any, error) {
			terminals.Answer(answer)
			return nil, nil
		}),
		terminal.BuildMethod: lsp.Typed(func(_ *lsp.Connection, result terminal.BuildResult) (any, error) {
			terminals.Build(result)
			return nil, nil
		}),
		terminal.ListMethod: func(*lsp.Connection, json.RawMessage) (any, error) {
			return lsp.Later(func(ctx context.Context) (any, error) { return terminals.List(ctx), nil }), nil
		},
		terminal.SnapshotMethod: fromReader(func(_ *lsp.Connection, request terminal.Request) any {
			return lsp.Later(func(ctx context.Context) (any, error) { return terminals.Snapshot(ctx, request) })
		}),
		terminal.SubscribeMethod: fromReader(func(c *lsp.Connection, request terminal.Request) any {
			terminals.Subscribe(c, request)
			return nil
		}),
	}
}

func fromSource[P any](take func(terminal.Peer, P) error) lsp.Method {
	return lsp.Typed(func(c *lsp.Connection, params P) (any, error) {
		if err := take(c, params); err != nil {
			return nil, lsp.InvalidParams("%v", err)
		}
		return nil, nil
	})
}

func fromReader(serve func(*lsp.Connection, terminal.Request) any) lsp.Method {
	return lsp.Typed(func(c *lsp.Connection, request terminal.Request) (any, error) {
		if err := request.Check(); err != nil {
			return nil, lsp.InvalidParams("%v", err)
		}
		return serve(c, request), nil
	})
}
