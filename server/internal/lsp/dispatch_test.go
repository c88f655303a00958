package lsp_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/sourcegraph/jsonrpc2"

	"snek/server/internal/lsp"
)

// serveMethods connects a client, over a Unix socket, to a connection that has methods. It returns the log's path too.
func serveMethods(t *testing.T, methods map[string]lsp.Method) (*jsonrpc2.Conn, string) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "snek") // A test's own folder may be too long for a socket.
	must(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	log, err := os.Create(filepath.Join(dir, "log"))
	must(err)
	t.Cleanup(func() { _ = log.Close() })
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	must(err)
	defer listener.Close()
	ours, err := net.Dial("unix", listener.Addr().String())
	must(err)
	theirs, err := listener.Accept()
	must(err)
	t.Cleanup(lsp.Serve(t.Context(), theirs, &lsp.Workspace{Log: zerolog.New(log), Methods: methods}).Wait)
	return jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), nil), log.Name()
}

func slowly(work lsp.Later) lsp.Method {
	return func(*lsp.Connection, json.RawMessage) (any, error) { return work, nil }
}

func codeOf(err error) int64 {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded.Code
	}
	return 0
}

func TestAPanicIsConfinedToItsRequestAndItsValueIsNotLogged(t *testing.T) {
	client, logPath := serveMethods(t, map[string]lsp.Method{
		"now":   func(*lsp.Connection, json.RawMessage) (any, error) { panic("the user's text") },
		"later": slowly(func(context.Context) (any, error) { panic("the user's text") }),
	})
	for _, method := range []string{"now", "later"} {
		if err := client.Call(t.Context(), method, nil, nil); codeOf(err) != jsonrpc2.CodeInternalError || strings.Contains(err.Error(), "text") {
			t.Errorf("%s: %v", method, err)
		}
	}
	if err := errors.Join(client.Notify(t.Context(), "now", nil), client.Call(t.Context(), "shutdown", nil, nil)); err != nil {
		t.Errorf("after the panics: %v", err)
	}
	if log, _ := os.ReadFile(logPath); strings.Count(string(log), `"message":"panic"`) != 3 || strings.Contains(string(log), "user's text") {
		t.Errorf("log: %s", log)
	}
}

func TestOpenRequestsAreBoundedAndCanBeCancelled(t *testing.T) {
	client, _ := serveMethods(t, map[string]lsp.Method{"wait": slowly(func(ctx context.Context) (any, error) {
		<-ctx.Done()
		return nil, nil
	})})
	var calls []jsonrpc2.Waiter
	for id := range uint64(257) {
		call, err := client.DispatchCall(t.Context(), "wait", nil, jsonrpc2.PickID(jsonrpc2.ID{Num: id + 1}))
		if err != nil {
			t.Fatal(err)
		}
		calls = append(calls, call)
	}
	if err := calls[256].Wait(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "limit of 256") {
		t.Errorf("one too many: %v", err)
	}
	const cancelled = -32800
	if err := errors.Join(client.Notify(t.Context(), "$/cancelRequest", map[string]int{"id": 1}), calls[0].Wait(t.Context(), nil)); codeOf(err) != cancelled {
		t.Errorf("after a cancel: %v", err)
	}
}
