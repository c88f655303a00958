package lsp

import (
	"context"

	"snek/server/internal/engine"
)

// TryParams are the parameters of snek/try.
type TryParams struct {
	// Edit tries the next-edit model, and not that of ghost text.
	Edit bool `json:"edit"`
}

func (c *client) try(params TryParams) (any, error) {
	kind := engine.GhostText
	if params.Edit {
		kind = engine.NextEdit
	}
	return Later(func(ctx context.Context) (any, error) { return c.editor.Try(ctx, kind) }), nil
}
