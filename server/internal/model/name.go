package model

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// soleModelLife bounds how long a server restarted with another model goes unnoticed.
const soleModelLife = time.Minute

// soleModel caches the name of a server's only model.
type soleModel struct{ atomic.Pointer[listing] }

type listing struct {
	name string
	// authorization is part of the cache's key, since another key may see other models.
	authorization string
	expires       time.Time
}

func (s *soleModel) forget() { s.Store(nil) }

// Name returns the model named in the settings, or else the server's only one.
// Manual is as in Call.
func (c *Client) Name(ctx context.Context, manual bool) (string, error) {
	if c.name != "" {
		return c.name, nil
	}
	if known := c.server.sole.Load(); known != nil && known.authorization == c.authorization && c.pool.now().Before(known.expires) {
		return known.name, nil
	}
	if IsDryRun(ctx) {
		return unlistedName, nil
	}
	var name string
	out := outgoing{method: http.MethodGet, path: "models", manual: manual}
	err := c.send(ctx, out, func(body io.Reader) (bool, error) {
		raw, err := io.ReadAll(body)
		if err != nil {
			return false, err
		}
		names := gjson.GetBytes(raw, "data.#.id").Array()
		if len(names) != 1 || names[0].Str == "" {
			return false, c.misfit("lists %d models: name one with SNEK_MODEL", len(names))
		}
		name = names[0].Str
		return true, nil
	})
	if err != nil {
		return "", err
	}
	c.server.sole.Store(&listing{name: name, authorization: c.authorization, expires: c.pool.now().Add(soleModelLife)})
	return name, nil
}
