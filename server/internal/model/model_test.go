package model

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
)

const testKey = "CANARY-KEY"

// A rig is a pool with a clock that only the test moves, and a mock.
type rig struct {
	t       *testing.T
	pool    *Pool
	mock    *mockmodel.Server
	elapsed atomic.Int64
}

func start(t *testing.T, reply mockmodel.Reply) *rig {
	r := &rig{t: t, pool: NewPool(), mock: mockmodel.Start(nil)}
	r.answer(reply)
	r.pool.now = func() time.Time { return time.Unix(1e9, r.elapsed.Load()) }
	t.Cleanup(r.mock.Close)
	t.Cleanup(r.pool.Close)
	return r
}

func (r *rig) answer(reply mockmodel.Reply) {
	r.mock.Handle(func(mockmodel.Request) mockmodel.Reply { return reply })
}

func (r *rig) pass(d time.Duration) { r.elapsed.Add(int64(d)) }

func (r *rig) client(m config.Model) *Client {
	r.t.Helper()
	if m.TimeoutMS == 0 {
		m.TimeoutMS = 60_000
	}
	c, err := r.pool.Client(m, Defaults{BaseURL: r.mock.URL})
	if err != nil {
		r.t.Fatal(err)
	}
	return c
}

func (r *rig) await(what string, done func(mockmodel.Counts) bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(r.mock.Counts()); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waiting for %s: %+v", what, r.mock.Counts())
		}
	}
}

var call = Call{Path: "completions", Body: Body{Prompt: new("CANARY-CODE")}}

func always(string) bool { return true }

func ask(c *Client) (Reply, error) { return c.Stream(context.Background(), call, always) }

func TestReplyShapes(t *testing.T) {
	const whole = `{"choices":[{"text":"ab","finish_reason":"stop"}]}`
	for name, c := range map[string]struct {
		reply mockmodel.Reply
		cut   bool
	}{
		"one event":    {reply: mockmodel.Reply{Text: "ab"}},
		"chunks":       {reply: mockmodel.Reply{Chunks: []string{"a", "", "b"}}},
		"length":       {reply: mockmodel.Reply{Text: "ab", Finish: "length"}, cut: true},
		"plain JSON":   {reply: mockmodel.Reply{Raw: "\uFEFF\n" + whole}},
		"unterminated": {reply: mockmodel.Reply{Raw: "data: " + whole}},
		"comments":     {reply: mockmodel.Reply{Raw: ": hi\r\n\r\ndata: {\"choices\":[],\"error\":null}\r\n\r\ndata:" + whole + "\r\n\r\n"}},
		"NDJSON": {reply: mockmodel.Reply{Raw: `{"choices":[{"delta":{"content":"a"}}]}` + "\n" +
			`{"choices":[{"message":{"content":"b"},"finish_reason":"eos"}]}`}},
		"endless body": {reply: mockmodel.Reply{Text: "ab", Linger: time.Hour}},
	} {
		if got, err := ask(start(t, c.reply).client(config.Model{})); err != nil || got != (Reply{"ab", c.cut}) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheFixAndQuoteNothing(t *testing.T) {
	const echo = "CANARY-CODE\n" + testKey
	for _, c := range []struct {
		reply mockmodel.Reply
		want  string
	}{
		{mockmodel.Reply{Status: 401, Text: echo}, "SNEK_API_KEY"},
		{mockmodel.Reply{Status: 404, Text: "no model " + echo}, "SNEK_MODEL"},
		{mockmodel.Reply{Status: 404, Raw: echo}, "/v1"},
		{mockmodel.Reply{Status: 400, Text: "exceed_context_size_error " + echo}, "model.context_tokens"},
		{mockmodel.Reply{Status: 429, Raw: `{"error":"CANARY"}`}, "429"},
		{mockmodel.Reply{Status: 500, Text: echo, Hang: true}, "500"},
		{mockmodel.Reply{Status: 503, Text: "Loading model"}, "loading"},
		{mockmodel.Reply{Raw: "<html>" + echo}, "not answer like a model"},
		{mockmodel.Reply{Raw: "data: " + echo + "\n\n"}, "not answer like a model"},
		{mockmodel.Reply{Raw: `data: {"error":{"message":"CANARY"}}` + "\n\n"}, "reported an error"},
		{mockmodel.Reply{Raw: `data: {"choices":[{"text":"a"}]}` + "\n\ndata: [DONE]\n\n"}, "broke off"},
		{mockmodel.Reply{Text: echo, Cut: true}, "broke off"},
		{mockmodel.Reply{Text: strings.Repeat("a", maxText+1)}, "oversized"},
		{mockmodel.Reply{Raw: strings.Repeat("a", maxBody+1)}, "oversized"},
	} {
		r := start(t, c.reply)
		got, err := ask(r.client(config.Model{APIKey: testKey}))
		if err == nil || got.Text != "" {
			t.Fatalf("want %q: got %+v", c.want, got)
		}
		if s := err.Error(); !strings.Contains(s, c.want) || strings.Contains(s, "CANARY") || strings.Contains(s, "\n") || len(s) > 140 {
			t.Errorf("want %q: got %q", c.want, s)
		}
		if n := r.mock.Counts().Requests; n != 1 {
			t.Errorf("want %q: %d requests", c.want, n)
		}
	}
}

func TestRefusedConnectionNamesTheURL(t *testing.T) {
	r := start(t, mockmodel.Reply{})
	r.mock.Close()
	if _, err := ask(r.client(config.Model{})); err == nil || !strings.Contains(err.Error(), r.mock.URL+" refused the connection") {
		t.Errorf("got %v", err)
	}
}

func TestDeadline(t *testing.T) {
	r := start(t, mockmodel.Reply{Text: "a", Hang: true})
	if _, err := ask(r.client(config.Model{TimeoutMS: 20})); err == nil || !strings.Contains(err.Error(), "model.timeout_ms") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheConfiguredKeyIsSent(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "leak")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Leak: leak")
	r := start(t, mockmodel.Reply{})
	for i, c := range []struct {
		model config.Model
		want  string
	}{
		{config.Model{}, ""},
		{config.Model{APIKey: testKey + "\n"}, "Bearer " + testKey},
		{config.Model{BaseURL: strings.Replace(r.mock.URL, "//", "//a:b@", 1)}, "Basic YTpi"},
	} {
		if _, err := ask(r.client(c.model)); err != nil {
			t.Fatal(err)
		}
		header := r.mock.Requests()[i].Header
		if got := header.Get("Authorization"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		for name := range header {
			if !slices.Contains([]string{"Accept", "Authorization", "Content-Length", "Content-Type", "User-Agent"}, name) {
				t.Errorf("sent %s", name)
			}
		}
	}
}

func TestMissingKeySendsNothing(t *testing.T) {
	r := start(t, mockmodel.Reply{})
	hosted := Defaults{BaseURL: r.mock.URL, Hosted: true}
	for _, baseURL := range []string{"", r.mock.URL + "/"} {
		c, _ := r.pool.Client(config.Model{BaseURL: baseURL}, hosted)
		_, nameErr := c.Name(t.Context(), true)
		if _, err := ask(c); !errors.Is(err, ErrMissingKey) || !errors.Is(nameErr, ErrMissingKey) || r.mock.Counts().Connections > 0 {
			t.Errorf("got %v, %v, %+v", err, nameErr, r.mock.Counts())
		}
	}
	custom, _ := r.pool.Client(config.Model{BaseURL: r.mock.URL + "/custom"}, hosted)
	if _, err := ask(custom); err != nil {
		t.Errorf("a custom URL needs no key: %v", err)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	other := start(t, mockmodel.Reply{})
	r := start(t, mockmodel.Reply{Status: 307, Header: map[string]string{"Location": other.mock.URL + "/completions"}})
	_, err := ask(r.client(config.Model{APIKey: testKey}))
	if err == nil || !strings.Contains(err.Error(), "redirects") || other.mock.Counts().Connections > 0 {
		t.Errorf("got %v, %+v", err, other.mock.Counts())
	}
}

func TestPlainHTTPBypassesProxies(t *testing.T) {
	r, proxy := start(t, mockmodel.Reply{}), start(t, mockmodel.Reply{})
	transport, err := r.pool.server(route{network: config.Network{Proxy: proxy.mock.URL}}).transport()
	if err != nil {
		t.Fatal(err)
	}
	for scheme, proxied := range map[string]bool{"http": false, "https": true} {
		if via, _ := transport.Proxy(&http.Request{URL: &url.URL{Scheme: scheme, Host: "model.invalid"}}); (via != nil) != proxied {
			t.Errorf("%s goes through %v", scheme, via)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	const requests = 20
	r := start(t, mockmodel.Reply{Text: "a", Linger: 2 * time.Millisecond})
	for range requests {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := r.client(config.Model{}).Stream(ctx, call, always); err != nil {
			t.Fatal(err)
		}
		cancel()
		r.await("the body's end", func(n mockmodel.Counts) bool { return n.Active == 0 })
	}
	// A request may start just before the last connection is free again.
	if n := r.mock.Counts().Connections; n > requests/2 {
		t.Errorf("%d connections", n)
	}
}

func TestStoppingEarlyCancelsTheModel(t *testing.T) {
	r := start(t, mockmodel.Reply{Chunks: []string{"a", "b"}, Hang: true})
	got, err := r.client(config.Model{}).Stream(t.Context(), call, func(soFar string) bool { return soFar != "ab" })
	if err != nil || got != (Reply{"ab", true}) {
		t.Errorf("got %+v, %v", got, err)
	}
	r.await("the cancellation", func(n mockmodel.Counts) bool { return n.Cancelled == 1 })
}

func TestHangingRequestsAreBounded(t *testing.T) {
	r := start(t, mockmodel.Reply{Hang: true})
	ctx, cancel := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	for range 5 * maxInFlight {
		c := r.client(config.Model{})
		callers.Go(func() {
			if _, err := c.Stream(ctx, call, always); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
	r.await("full slots", func(n mockmodel.Counts) bool { return n.Active >= maxInFlight })
	if n := r.mock.Counts().Connections; n != maxInFlight {
		t.Errorf("%d connections", n)
	}
	cancel()
	callers.Wait()
	r.await("the requests' end", func(n mockmodel.Counts) bool { return n.Active == 0 })
	r.answer(mockmodel.Reply{})
	if _, err := ask(r.client(config.Model{})); err != nil {
		t.Errorf("cancelling is no failure: %v", err)
	}
}

func TestCloseEndsRequests(t *testing.T) {
	r := start(t, mockmodel.Reply{Text: "a", Hang: true})
	_, err := r.client(config.Model{}).Stream(t.Context(), call, func(string) bool { r.pool.Close(); return true })
	if !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
	r.await("closed connections", func(n mockmodel.Counts) bool { return n.Open == 0 })
}

func TestSoleModel(t *testing.T) {
	r := start(t, mockmodel.Reply{})
	for range 3 {
		if name, err := r.client(config.Model{}).Name(t.Context(), false); name != mockmodel.Model || r.mock.Counts().Listings != 1 {
			t.Fatalf("got %q, %v, %+v", name, err, r.mock.Counts())
		}
	}
	r.mock.SetModels("a", "b")
	r.pass(soleModelLife)
	if _, err := r.client(config.Model{}).Name(t.Context(), false); err == nil || !strings.Contains(err.Error(), "SNEK_MODEL") {
		t.Errorf("got %v", err)
	}
}

func FuzzReadReply(f *testing.F) {
	f.Add(`data: {"choices":[{"text":"a","finish_reason":"stop"}]}` + "\n\n")
	f.Add(`{"choices":[{"delta":{"content":"a"}}]}{"error":"x"}`)
	c := &Client{base: &url.URL{}}
	f.Fuzz(func(t *testing.T, body string) {
		reply, ended, err := c.readReply(strings.NewReader(body), Choices, always)
		if ended == (err != nil) || err != nil && reply.Text != "" {
			t.Fatalf("got %+v, %v, %v", reply, ended, err)
		}
	})
}
