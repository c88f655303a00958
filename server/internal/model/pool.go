// Package model speaks HTTP to model servers.
package model

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// maxInFlight bounds the requests to one server from all editors together. Others wait their turn.
const maxInFlight = 8

// A Pool holds what all editors share: connections, and what is known about each server.
type Pool struct {
	transport *http.Transport
	now       func() time.Time
	// life ends with Close, and every request with it.
	life  context.Context
	close context.CancelCauseFunc

	mu      sync.Mutex
	servers map[string]*server // by base URL
}

// A server is the shared state of one base URL.
type server struct {
	slots  chan struct{}
	outage backoff
	sole   soleModel
}

// NewPool returns an empty pool. It connects to nothing until a request is made.
func NewPool() *Pool {
	life, cancel := context.WithCancelCause(context.Background())
	return &Pool{
		life: life, close: cancel, now: time.Now,
		servers: map[string]*server{},
		transport: &http.Transport{
			Proxy:                  tunnelOnly(http.ProxyFromEnvironment),
			DialContext:            (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout:    10 * time.Second,
			ForceAttemptHTTP2:      true,
			HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second, PingTimeout: 5 * time.Second},
			DisableCompression:     true, // a compressor would hold back streamed lines
			MaxIdleConnsPerHost:    maxInFlight,
			IdleConnTimeout:        90 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
			WriteBufferSize:        32 << 10, // one write for a whole request
		},
	}
}

// Close ends every request and connection. Later requests fail.
func (p *Pool) Close() {
	p.close(errClosed)
	p.transport.CloseIdleConnections()
}

func (p *Pool) server(baseURL string) *server {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.servers[baseURL] == nil {
		p.servers[baseURL] = &server{slots: make(chan struct{}, maxInFlight)}
	}
	return p.servers[baseURL]
}

type proxyFunc = func(*http.Request) (*url.URL, error)

// tunnelOnly lets only HTTPS use a proxy, which then sees neither key nor code.
func tunnelOnly(proxy proxyFunc) proxyFunc {
	return func(req *http.Request) (*url.URL, error) {
		if req.URL.Scheme != "https" {
			return nil, nil
		}
		return proxy(req)
	}
}
