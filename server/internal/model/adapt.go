package model

import (
	"context"
	"errors"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
)

// errParameter means that the server refuses a field that the request can do without. It starts no back-off.
var errParameter = errors.New("refused parameter")

// post sends a body with the fields that its model takes. When a refusal names one that the
// request can do without, it asks again at once, and remembers that for the server and model.
func (c *Client) post(ctx context.Context, out outgoing, read reader) error {
	plain := out.body
	if !strings.HasSuffix(out.path, "completions") {
		return c.sendWithExtras(ctx, out, read)
	}
	name := gjson.GetBytes(plain, "model").Str
	known, _ := c.server.parameters.LoadOrStore(name, c.guessParameters(name))
	current, _ := known.(parameters)
	for adapted := false; ; adapted = true {
		var next parameters
		body := current.apply(c, out.path, plain)
		out.body, out.adapts = body, func(complaint string) (ok bool) {
			field := refusedField(body, complaint)
			next, ok = current.without(field)
			return ok && !gjson.Get(c.extraBody, field).Exists()
		}
		err := c.sendWithExtras(ctx, out, read)
		if !errors.Is(err, errParameter) {
			if f, failed := errors.AsType[*failure](err); failed && adapted && f.isBadRequest() {
				c.server.parameters.Store(name, known) // The refusals had another cause.
			}
			return err
		}
		// Stored before it is proved, since the next key may cancel this call.
		c.server.parameters.Store(name, next)
		current = next
	}
}

// sendWithExtras merges model.extra_body into a request for text.
func (c *Client) sendWithExtras(ctx context.Context, out outgoing, read reader) error {
	if c.extraBody != "" && gjson.GetBytes(out.body, "[prompt,messages,input_prefix].#").Int() > 0 {
		var err error
		if out.body, err = jsonpatch.MergePatch(out.body, []byte(c.extraBody)); err != nil {
			return fmt.Errorf("model.extra_body cannot be sent: %w", err)
		}
	}
	return c.send(ctx, out, read)
}

// namedExtra returns the field of model.extra_body that a refusal names, or "".
func (c *Client) namedExtra(complaint string) string {
	for _, field := range gjson.Get(c.extraBody, "@keys").Array() {
		if strings.Contains(complaint, strings.ToLower(field.Str)) {
			return field.Str
		}
	}
	return ""
}
