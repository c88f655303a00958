// Package model speaks HTTP to model servers.
package model

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// maxInFlight bounds the requests to one server from all editors together. Others wait their turn.
const maxInFlight = 8

// A Pool holds what all editors share: connections, and what is known about each server.
type Pool struct {
	now func() time.Time
	// life ends with Close, and every request with it.
	life  context.Context
	close context.CancelCauseFunc

	mu      sync.Mutex
	servers map[route]*server
}

// A server is the shared state of one route.
type server struct {
	route  route
	slots  chan struct{}
	outage backoff
	sole   soleModel
	// parameters holds, by model name, what refusals have taught.
	parameters sync.Map

	mu          sync.Mutex // guards connections
	connections *http.Transport
}

// NewPool returns an empty pool. It connects to nothing until a request is made.
func NewPool() *Pool {
	life, cancel := context.WithCancelCause(context.Background())
	return &Pool{
		life: life, close: cancel, now: time.Now,
		servers: map[route]*server{},
	}
}

// Close ends every request and connection. Later requests fail.
func (p *Pool) Close() {
	p.close(errClosed)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.servers {
		s.disconnect()
	}
}

func (p *Pool) server(r route) *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.servers[r] == nil {
		p.servers[r] = &server{route: r, slots: make(chan struct{}, maxInFlight)}
	}
	return p.servers[r]
}
