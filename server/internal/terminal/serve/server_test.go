package serve

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"snek/server/internal/terminal"
)

// fakeTerminals hands the test each subscription's push function.
type fakeTerminals chan func(string, json.RawMessage)

func (fakeTerminals) Snapshot(context.Context, terminal.Request) (json.RawMessage, error) {
	return json.RawMessage("{}"), nil
}

func (f fakeTerminals) Subscribe(_ context.Context, _ terminal.Request, push func(string, json.RawMessage)) error {
	f <- push
	return nil
}

func start(t *testing.T) (*Server, fakeTerminals) {
	terminals := make(fakeTerminals, maxClients)
	s, err := Listen("localhost:0", []string{"https://allowed.example/"}, terminals)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Serve(t.Context()) }()
	return s, terminals
}

// handshake returns the connection, if there is one, and the HTTP status.
func handshake(t *testing.T, url string, options *websocket.DialOptions) (*websocket.Conn, int) {
	conn, response, err := websocket.Dial(t.Context(), url, options) //nolint:bodyclose // The library closes it.
	if response == nil {
		t.Fatal(err)
	}
	if conn != nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, response.StatusCode
}

// exchange sends frames, and returns the next that arrives.
func exchange(t *testing.T, conn *websocket.Conn, frames ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, frame := range frames {
		if err := conn.Write(ctx, text, []byte(frame)); err != nil {
			return "", err
		}
	}
	_, reply, err := conn.Read(ctx)
	return string(reply), err
}

func wantSnapshot(t *testing.T, conn *websocket.Conn, before ...string) {
	t.Helper()
	if got, err := exchange(t, conn, append(before, `{"type":"snapshot_request"}`)...); got != `{"type":"semantic_snapshot","snapshot_json":"{}"}` {
		t.Fatalf("%.100q: %v", got, err)
	}
}

func TestOnlyLoopbackIsListenedOn(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "8765"} {
		if _, err := Listen(address, nil, nil); err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestRefusalsLeaveOtherClientsAlone(t *testing.T) {
	s, _ := start(t)
	other, _ := handshake(t, s.URL(), nil)
	bare, _, _ := strings.Cut(s.URL(), "?")
	port := bare[strings.LastIndex(bare, ":") : len(bare)-1]
	for _, c := range []struct {
		url, host, origin string
		want              int
	}{
		{bare, "", "", http.StatusUnauthorized},
		{s.URL() + "x", "", "", http.StatusUnauthorized},
		{s.URL(), "other.example" + port, "", http.StatusForbidden},
		{s.URL(), "127.0.0.1:1", "", http.StatusForbidden},
		{s.URL(), "", "https://other.example", http.StatusForbidden},
		{s.URL(), "", "http://localhost.other.example", http.StatusForbidden},
		{s.URL(), "", "null", http.StatusForbidden},
		{s.URL(), "localhost" + port, "http://localhost:5173", http.StatusSwitchingProtocols},
		{s.URL(), "", "https://allowed.example", http.StatusSwitchingProtocols},
	} {
		options := &websocket.DialOptions{Host: c.host}
		if c.origin != "" {
			options.HTTPHeader = http.Header{"Origin": {c.origin}}
		}
		if _, status := handshake(t, c.url, options); status != c.want {
			t.Errorf("%+v: got %d", c, status)
		}
	}
	conn, _ := handshake(t, s.URL(), nil)
	if got, err := exchange(t, conn, "{"); !strings.HasPrefix(got, `{"type":"error","message":`) {
		t.Errorf("a malformed frame: %q, %v", got, err)
	}
	wantSnapshot(t, conn)
	if _, err := exchange(t, conn, strings.Repeat(" ", maxFrameBytes+1)); websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("a frame past the limit: %v", err)
	}
	wantSnapshot(t, other)
}

func TestClientsAreLimited(t *testing.T) {
	s, _ := start(t)
	for i := range maxClients + 1 {
		if _, status := handshake(t, s.URL(), nil); (status == http.StatusServiceUnavailable) != (i == maxClients) {
			t.Fatalf("client %d got %d", i, status)
		}
	}
}

func TestAStalledSubscriberIsDroppedAndHoldsUpNoOther(t *testing.T) {
	s, terminals := start(t)
	const subscription = `{"type":"subscribe","events":["snapshot"]}`
	stalled, _ := handshake(t, s.URL(), nil)
	reader, _ := handshake(t, s.URL(), nil)
	wantSnapshot(t, stalled, subscription)
	wantSnapshot(t, reader, subscription)
	if len(terminals) != 1 {
		t.Fatalf("%d subscriptions for one query", len(terminals))
	}
	push, snapshot := <-terminals, json.RawMessage(strings.Repeat("1", 1<<20))
	for pushes := 0; len(s.clients) == 2; pushes++ {
		push("t", snapshot)
		if got, err := exchange(t, reader); len(got) < len(snapshot) || pushes > 200 {
			t.Fatalf("push %d: %d bytes, %v", pushes, len(got), err)
		}
	}
	wantSnapshot(t, reader, `{"type":"subscribe","events":[]}`)
	push("t", snapshot)
	wantSnapshot(t, reader)
}
