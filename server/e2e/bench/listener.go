package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

// A listener is a plain LSP editor with a model that suggests nothing and keeps only its last prompt.
type listener struct {
	*lspclient.Client
	box    *sandbox.Sandbox
	status sandbox.Status
	prompt atomic.Pointer[string]
}

// listen starts a daemon in a sandbox and waits for its index. Positions count characters.
func (l *lab) listen(box *sandbox.Sandbox) (*listener, error) {
	c := &listener{box: box}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Prompt string }
		if json.NewDecoder(r.Body).Decode(&body) == nil {
			c.prompt.Store(&body.Prompt)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"text":"","finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}))
	l.later(func() error { model.Close(); return nil })
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_MODEL"], box.Env["SNEK_API_BASE_URL"] = "fim", mockmodel.Model, model.URL+"/v1"
	var err error
	if c.Client, err = lspclient.Start(box.Command(box.Program(sandbox.Shim))); err != nil {
		return nil, err
	}
	l.later(c.Close)
	if _, err := c.Initialize(lspclient.Hello{Encodings: []string{"utf-32"}}); err != nil {
		return nil, err
	}
	return c, l.await("the index", func() (done bool, err error) {
		c.status, err = box.Status()
		return !c.status.Index.Building, err
	})
}

// ask returns the prompt that the model gets for a place.
func (c *listener) ask(uri string, at lspclient.Position) (string, error) {
	if _, err := c.Inline(uri, at); err != nil {
		return "", err
	}
	if prompt := c.prompt.Swap(nil); prompt != nil {
		return *prompt, nil
	}
	return "", errors.New("the model was not asked")
}

// positionAfter returns the position at the end of a text.
func positionAfter(text string) lspclient.Position {
	return lspclient.Position{Line: strings.Count(text, "\n"), Character: len([]rune(text[strings.LastIndexByte(text, '\n')+1:]))}
}

// furnish gives a workspace a rule, and as many pins of three lines each from a file that it has.
func furnish(box *sandbox.Sandbox, file string, pins int) error {
	rule, pin := []string{"chat", "add", "Prefer early returns, and name things for what they are."}, []string{"context", "add"}
	for n := range pins {
		pin = append(pin, fmt.Sprintf("%s:%d-%d", file, 4*n+1, 4*n+3))
	}
	for _, args := range [][]string{rule, pin} {
		if output, err := box.Command(box.Program(sandbox.Snek), args...).CombinedOutput(); err != nil {
			return fmt.Errorf("snek %s: %w: %s", args[0], err, output)
		}
	}
	return nil
}

// atLeast sets the least that a figure may be.
func (r row) atLeast(limit float64) row {
	r.target, r.met = ">= "+quantity(limit, r.unit), r.value >= limit
	return r
}
