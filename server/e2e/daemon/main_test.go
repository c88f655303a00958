// Package daemon_test uses snek with no plugin: over LSP through the real shim, and from the
// command line.
package daemon_test

import (
	"errors"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

// JSON-RPC's and LSP's error codes.
const (
	parseError       = -32700
	invalidRequest   = -32600
	methodNotFound   = -32601
	invalidParams    = -32602
	internalError    = -32603
	requestCancelled = -32800
)

// sum is the suggestion that most tests need.
const sum = "total = ‸a + b"

// repeated ends where the built-in predictor can be sure of "mit_changes()".
const repeated = `connection.commit_changes()
first = 1
connection.commit_changes()
second = 2
connection.commit_changes()
third = 3
connection.com`

// start makes a sandbox with a model, in a parallel test.
func start(t *testing.T, handler mockmodel.Handler) (*harness.Box, *harness.Model) {
	t.Helper()
	t.Parallel()
	box := harness.New(t)
	return box, box.Model(handler)
}

func always(reply mockmodel.Reply) mockmodel.Handler {
	return func(mockmodel.Request) mockmodel.Reply { return reply }
}

// stalledRequest asks for a suggestion in main.py, and returns once a model that hangs has the request.
func stalledRequest(t *testing.T, box *harness.Box, model *harness.Model) (*harness.Client, int64) {
	t.Helper()
	client := box.Dial().Greet(lspclient.Hello{Settings: lspclient.Object{"model": lspclient.Object{"timeout_ms": 120_000}}})
	doc := client.Open("main.py", "total =")
	doc.Type(" ")
	id, err := client.RequestInlineCompletion(doc.URI, doc.Cursor)
	harness.Check(t, err)
	model.Asked("total = ")
	return client, id
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// wantServed checks that a client gets the suggestion of sum in a new document.
func wantServed(t *testing.T, client *harness.Client) {
	t.Helper()
	want(t, "suggestion", client.Open("served.py", "total = ").Inline(), "a + b")
}

// wantRefusal checks that err is the server's error with that code, and returns its message.
func wantRefusal(t *testing.T, err error, code int) string {
	t.Helper()
	refusal, ok := errors.AsType[*lspclient.Error](err)
	if !ok || refusal.Code != code {
		t.Fatalf("got %v, want error %d", err, code)
	}
	return refusal.Message
}
