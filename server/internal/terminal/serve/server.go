// Package serve gives a workspace's terminal snapshots to WebSocket clients on this machine, as JSON or protobuf.
package serve

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"

	"snek/server/internal/terminal"
)

const (
	maxClients       = 64
	maxHeaderBytes   = 16 << 10
	handshakeTimeout = 5 * time.Second
)

// Terminals are the source of snapshots, which stay encoded on their way through.
type Terminals interface {
	Snapshot(ctx context.Context, request terminal.Request) (json.RawMessage, error)
	// Subscribe returns once it is in force. It then calls push, one call at a time, until ctx ends.
	Subscribe(ctx context.Context, request terminal.Request, push func(terminalID string, snapshot json.RawMessage)) error
}

// A Server admits the clients that know its token.
type Server struct {
	listener net.Listener
	token    string
	origins  []string
	hub      *hub
	// clients holds one value for each connected client.
	clients chan struct{}
}

// Listen opens a loopback address. Web pages may connect from this machine, and from the given origins.
func Listen(address string, origins []string, terminals Terminals) (*Server, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("the address must be on loopback, such as 127.0.0.1:8765, not %q", address)
	}
	listener, err := net.Listen("tcp", strings.Replace(strings.ToLower(address), "localhost", "127.0.0.1", 1))
	if err != nil {
		return nil, err
	}
	return &Server{
		listener: listener, token: rand.Text(), origins: origins, hub: newHub(terminals), clients: make(chan struct{}, maxClients),
	}, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// URL holds the token, so it must not be logged.
func (s *Server) URL() string { return "ws://" + s.listener.Addr().String() + "/?token=" + s.token }

// Serve runs until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: http.HandlerFunc(s.admit), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: handshakeTimeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
	}
	server.SetKeepAlivesEnabled(false)
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(s.listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *Server) admit(w http.ResponseWriter, r *http.Request) {
	if status, reason := s.refusal(r); status != 0 {
		http.Error(w, reason, status)
		return
	}
	select {
	case s.clients <- struct{}{}:
		defer func() { <-s.clients }()
	default:
		http.Error(w, fmt.Sprintf("over the limit of %d clients", maxClients), http.StatusServiceUnavailable)
		return
	}
	// The origin is checked above: the library's patterns cannot name "null", the origin of a local file.
	if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
		serveClient(r.Context(), conn, s.hub)
	}
}

// refusal returns the HTTP status and the reason with which to turn a request away, or 0.
func (s *Server) refusal(r *http.Request) (status int, reason string) {
	// A page whose own name has been made to resolve to loopback still sends that name.
	host, port, _ := net.SplitHostPort(r.Host)
	switch {
	case !isLoopback(host) || port != strconv.Itoa(s.listener.Addr().(*net.TCPAddr).Port):
		return http.StatusForbidden, "the Host header must be " + s.listener.Addr().String()
	case slices.ContainsFunc(r.Header.Values("Origin"), s.refusesOrigin):
		return http.StatusForbidden, "the Origin header names a page that is not on this machine; see --origin"
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		return http.StatusUnauthorized, "the token is wrong or missing; use the URL that `snek term serve` printed"
	}
	return 0, ""
}

func (s *Server) refusesOrigin(origin string) bool {
	if page, err := url.Parse(origin); err == nil && isLoopback(page.Hostname()) {
		return false
	}
	return !slices.ContainsFunc(s.origins, func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) })
}
