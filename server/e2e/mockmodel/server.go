// Package mockmodel is a scripted, OpenAI-shaped model server on the loopback
// interface, for tests and benchmarks.
package mockmodel

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
)

// Model is the one model that a server lists until SetModels is called.
const Model = "qwen2.5-coder-1.5b"

// A Handler scripts the reply to one POST. It may run concurrently with itself.
type Handler func(Request) Reply

// Always returns the handler that answers every request with text.
func Always(text string) Handler { return func(Request) Reply { return Reply{Text: text} } }

// Counts is what a server has seen so far.
type Counts struct {
	// Requests counts POSTs, and Active those not yet ended.
	Requests, Active int
	// Cancelled counts the POSTs whose client left before the reply was whole.
	Cancelled int
	// Listings counts the requests for the list of models.
	Listings int
	// Connections counts every connection accepted, and Open those not yet closed.
	Connections, Open int
}

// A Server answers POSTs to any path, in the chat shape when the path ends in
// /chat/completions, /fim/completions or /edit/completions, and lists its models at /v1/models.
type Server struct {
	// URL is the base URL, with its /v1.
	URL string

	http    *httptest.Server
	closing chan struct{}
	close   sync.Once

	mu       sync.Mutex // guards the fields below
	handler  Handler
	models   []string
	requests []Request
	counts   Counts
}

// Start listens on a free port. The caller must call Close.
func Start(handler Handler) *Server {
	s := &Server{handler: handler, models: []string{Model}, closing: make(chan struct{})}
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.http.Config.ConnState = s.countConnection
	s.http.Start()
	s.URL = s.http.URL + "/v1"
	return s
}

// Close ends every request, hanging ones included. It may be called again.
func (s *Server) Close() {
	s.close.Do(func() {
		close(s.closing)
		s.http.CloseClientConnections()
		s.http.Close()
	})
}

// Handle replaces the script for later requests.
func (s *Server) Handle(handler Handler) { s.locked(func() { s.handler = handler }) }

// SetModels replaces the list of models.
func (s *Server) SetModels(names ...string) { s.locked(func() { s.models = names }) }

// Requests returns the POSTs so far, oldest first.
func (s *Server) Requests() (requests []Request) {
	s.locked(func() { requests = slices.Clone(s.requests) })
	return requests
}

// Counts returns the totals so far.
func (s *Server) Counts() (counts Counts) {
	s.locked(func() { counts = s.counts })
	return counts
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func (s *Server) countConnection(_ net.Conn, state http.ConnState) {
	s.locked(func() {
		switch state {
		case http.StateNew:
			s.counts.Connections++
			s.counts.Open++
		case http.StateClosed:
			s.counts.Open--
		}
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		s.listModels(w, r)
		return
	}
	var body io.Reader = r.Body
	if r.Header.Get("Content-Encoding") == "br" {
		body = brotli.NewReader(body)
	}
	raw, err := io.ReadAll(body)
	if err != nil {
		return
	}
	req := Request{Path: r.URL.Path, Header: r.Header.Clone(), Raw: string(raw), At: time.Now()}
	if err := json.Unmarshal(raw, &req.Body); err != nil {
		http.Error(w, "the body is not a JSON object", http.StatusBadRequest)
		return
	}
	var handler Handler
	s.locked(func() {
		req.Index = len(s.requests)
		s.requests = append(s.requests, req)
		s.counts.Requests++
		s.counts.Active++
		handler = s.handler
	})
	defer s.locked(func() { s.counts.Active-- })

	x := exchange{w: w, req: req, reply: handler(req), gone: r.Context().Done(), closing: s.closing}
	if !x.play() {
		if r.Context().Err() != nil {
			s.locked(func() { s.counts.Cancelled++ })
		}
		panic(http.ErrAbortHandler) // net/http's way to drop a connection without ending the body
	}
}

func (s *Server) listModels(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, "/models") {
		http.NotFound(w, r)
		return
	}
	models := []object{}
	s.locked(func() {
		s.counts.Listings++
		for _, name := range s.models {
			models = append(models, object{"id": name, "object": "model"})
		}
	})
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, encode(object{"object": "list", "data": models}))
}
