package daemon

import (
	"context"
	"encoding/json"

	"snek/server/internal/lsp"
	"snek/server/internal/stats"
)

func saveStats(store *stats.Store) lsp.Method {
	return func(*lsp.Connection, json.RawMessage) (any, error) {
		return lsp.Later(func(context.Context) (any, error) { return nil, store.Save() }), nil
	}
}
