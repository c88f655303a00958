package model

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// A Request is one call of any JSON API.
type Request struct {
	// Path is relative to the base URL or, when it starts with a slash, to the base URL without its /v1.
	Path string
	// Body is posted as JSON. A request without one is a GET.
	Body any
	// Manual is as in Call.
	Manual bool
	// Brotli compresses the body.
	Brotli bool
}

// Fetch returns a reply that is one JSON value. An empty reply gives a value that does not exist.
func (c *Client) Fetch(ctx context.Context, req Request) (gjson.Result, error) {
	var value gjson.Result
	err := c.request(ctx, req, func(body io.Reader) (bool, error) {
		raw, err := io.ReadAll(body)
		if err != nil {
			return false, err
		}
		if len(bytes.TrimSpace(raw)) > 0 && !gjson.ValidBytes(raw) {
			return false, errGarbage
		}
		value = gjson.ParseBytes(raw)
		if problem := value.Get("error"); problem.Type != gjson.Null {
			return false, c.refused(http.StatusOK, problem.Raw)
		}
		return true, nil
	})
	if err != nil {
		return gjson.Result{}, err
	}
	return value, nil
}

func (c *Client) request(ctx context.Context, req Request, read reader) error {
	out := outgoing{method: http.MethodGet, path: req.Path, manual: req.Manual, brotli: req.Brotli}
	if below, rooted := strings.CutPrefix(req.Path, "/"); rooted {
		out.path = c.fromRoot(below)
	}
	if req.Body == nil {
		return c.send(ctx, out, read)
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(req.Body); err != nil {
		return fmt.Errorf("the model's settings cannot be sent: %w", err)
	}
	out.method, out.body = http.MethodPost, body.Bytes()
	return c.post(ctx, out, read)
}

// fromRoot turns a path below the base URL without its /v1 into one that is relative to the base URL.
func (c *Client) fromRoot(path string) string {
	if strings.HasSuffix(c.base.Path, "/v1") {
		return "../" + path
	}
	return path
}
