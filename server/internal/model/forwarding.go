package model

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// localCheckLife bounds how long a model that was replaced by a forwarded one goes unnoticed.
const localCheckLife = time.Minute

// localOnly is the state of a client that refuses the models which Ollama forwards to another machine.
type localOnly struct {
	enabled atomic.Bool
	checked atomic.Pointer[localModel]
}

// A localModel was found to run on the server itself.
type localModel struct {
	name    string
	expires time.Time
}

// RefuseForwarding makes the client send no text to a model that Ollama would forward to another machine.
// It fails at once if the configured name shows such a model. It does no I/O.
func (c *Client) RefuseForwarding() error {
	c.localOnly.enabled.Store(true)
	if isCloudName(c.name) {
		return c.forwarded()
	}
	return nil
}

func isCloudName(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

func (c *Client) forwarded() *failure {
	return c.misfit("forwards this model to another machine, which privacy.local_only forbids: name a local one with SNEK_MODEL")
}

// checkLocal fails unless the model that a request names may be given text. The server gets only the name.
func (c *Client) checkLocal(ctx context.Context, out outgoing) error {
	if !c.localOnly.enabled.Load() {
		return nil
	}
	name := gjson.GetBytes(out.body, "model").Str
	if known := c.localOnly.checked.Load(); name == "" || known != nil && known.name == name && c.pool.now().Before(known.expires) {
		return nil
	}
	if isCloudName(name) {
		return c.forwarded()
	}
	remote, err := c.hasRemoteHost(ctx, name, out)
	switch {
	case err != nil:
		return err
	case remote:
		return c.forwarded()
	}
	c.localOnly.checked.Store(&localModel{name: name, expires: c.pool.now().Add(localCheckLife)})
	return nil
}

// hasRemoteHost asks Ollama's own API, which it serves beside the OpenAI one. Any other server lists no models there.
func (c *Client) hasRemoteHost(ctx context.Context, name string, out outgoing) (bool, error) {
	tags, err := c.probe(ctx, outgoing{method: http.MethodGet, path: c.fromRoot("api/tags"), manual: out.manual})
	if err != nil || !tags.Get("models").Exists() && !strings.HasPrefix(out.path, c.fromRoot("api/")) {
		return false, err
	}
	for _, listed := range tags.Get(`models.#(remote_host%"?*")#.name`).Array() {
		if strings.EqualFold(strings.TrimSuffix(listed.Str, ":latest"), strings.TrimSuffix(name, ":latest")) {
			return true, nil
		}
	}
	// A model has other spellings than the listed one, which only Ollama can resolve.
	body, _ := json.Marshal(map[string]string{"model": name}) // strings always encode
	shown, err := c.probe(ctx, outgoing{method: http.MethodPost, path: c.fromRoot("api/show"), body: body, manual: out.manual})
	return shown.Get("remote_host").Str != "", err
}

// probe returns a JSON reply, or a value that does not exist if the server has no such API or model.
func (c *Client) probe(ctx context.Context, out outgoing) (value gjson.Result, err error) {
	_, err = c.exchange(ctx, out, func(body io.Reader) (bool, error) {
		raw, err := io.ReadAll(body)
		value = gjson.ParseBytes(raw)
		return false, err
	})
	absent := []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}
	if f, ok := errors.AsType[*failure](err); ok && slices.Contains(absent, f.status) {
		return gjson.Result{}, nil
	}
	return value, err
}
