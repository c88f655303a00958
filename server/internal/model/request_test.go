package model

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
)

func clientAt(t *testing.T, url string, defaults Defaults) *Client {
	t.Helper()
	pool := NewPool()
	t.Cleanup(pool.Close)
	client, err := pool.Client(config.Model{BaseURL: url}, defaults)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestARootedPathLeavesOutTheVersion(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"seen":"`+r.Method+" "+r.URL.Path+`"}`)
	}))
	defer server.Close()
	for _, c := range []struct{ base, path, want string }{
		{"/v1", "/props", "GET /props"}, {"/llm/v1/", "/props", "GET /llm/props"}, {"", "/props", "GET /props"}, {"/v1", "models", "GET /v1/models"},
	} {
		value, err := clientAt(t, server.URL+c.base, Defaults{}).Fetch(t.Context(), Request{Path: c.path})
		if got := value.Get("seen").Str; err != nil || got != c.want {
			t.Errorf("%s and %s gave %q, %v", c.base, c.path, got, err)
		}
	}
}

func TestReadTakesAnyShapeOfEvent(t *testing.T) {
	server := mockmodel.Start(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Raw: "{\"response\":\"a\"}\n{\"response\":\"b\",\"done\":true}\n"}
	})
	defer server.Close()
	decode := func(event gjson.Result) (string, Progress) {
		if event.Get("done").Bool() {
			return event.Get("response").Str, Finished
		}
		return event.Get("response").Str, Going
	}
	reply, err := clientAt(t, server.URL, Defaults{}).Read(t.Context(), Request{Path: "/api/generate", Body: map[string]int{"n": 1}}, decode, nil)
	if err != nil || reply != (Reply{Text: "ab"}) || server.Requests()[0].Path != "/api/generate" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestADryRunRecordsTheRequestAndSendsNothing(t *testing.T) {
	server := mockmodel.Start(mockmodel.Always("x"))
	defer server.Close()
	call := Call{Path: "completions", Body: Body{Model: "m", Prompt: new("<a>")}}
	ctx, captured := DryRun(t.Context())
	keyless := clientAt(t, "", Defaults{BaseURL: server.URL, Hosted: true})
	if _, err := keyless.Name(ctx, false); err != nil {
		t.Fatal(err)
	}
	if _, err := keyless.Stream(ctx, call, nil); !errors.Is(err, ErrDryRun) || server.Counts().Connections != 0 {
		t.Fatalf("got %v after %+v", err, server.Counts())
	}
	if _, err := clientAt(t, server.URL, Defaults{}).Stream(t.Context(), call, nil); err != nil {
		t.Fatal(err)
	}
	if captured.URL != server.URL+"/completions" || string(captured.Body) != server.Requests()[0].Raw {
		t.Errorf("captured %s %s, sent %s", captured.URL, captured.Body, server.Requests()[0].Raw)
	}
}
