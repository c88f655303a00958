// Package local serves a provider from a llama-server that snek starts itself.
package local

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/model/llamaserver"
	"snek/server/internal/model/modelstore"
	"snek/server/internal/predict"
)

const (
	// renewGap keeps the lease's file off most requests' path.
	renewGap = 10 * time.Second
	// startGap gives a new supervisor time to announce itself.
	startGap = 500 * time.Millisecond
)

// A Format makes the provider that asks the server. Its settings hold the model's name in the store.
type Format func(*model.Client, config.Model) (predict.Predictor, error)

// A Provider starts its server when a file opens or a request finds it gone.
type Provider struct {
	settings config.Model
	client   *model.Client
	inner    predict.Predictor
	// up is set while the server answers.
	up atomic.Bool
	// renewed is when the lease was last renewed, in Unix nanoseconds.
	renewed atomic.Int64

	mu      sync.Mutex // guards the fields below
	server  llamaserver.Server
	started time.Time
	fault   error
}

// New returns a provider for the model that the settings name. It does no I/O.
func New(pool *model.Pool, m config.Model, format Format) (*Provider, error) {
	m.Name = modelstore.NameOf(cmp.Or(m.Name, modelstore.DefaultName))
	p := &Provider{settings: m}
	var err error
	if p.client, err = pool.SocketClient("llama-server", p.socket, m); err != nil {
		return nil, err
	}
	if p.inner, err = format(p.client, m); err != nil {
		return nil, err
	}
	return p, nil
}

// Endpoint names the server for people.
func (p *Provider) Endpoint() string { return p.client.Endpoint() }

// Predict implements predict.Predictor. Until the server is up it fails at once, with model.ErrLoading or the fault.
func (p *Provider) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	if model.IsDryRun(ctx) {
		return p.inner.Predict(ctx, req, early)
	}
	if !p.up.Load() || time.Since(time.Unix(0, p.renewed.Load())) > renewGap {
		if err := p.wake(ctx); err != nil {
			return predict.Prediction{}, err
		}
	}
	prediction, err := p.inner.Predict(ctx, req, early)
	if err != nil && ctx.Err() == nil {
		err = cmp.Or(p.wake(ctx), err)
	}
	return prediction, err
}

// wake renews the lease or starts the server, and says why it does not answer yet.
func (p *Provider) wake(ctx context.Context) error {
	fault := p.start()
	_, err := p.client.Fetch(ctx, model.Request{Path: "/health", Manual: true})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if p.up.Store(err == nil); err == nil {
		return nil
	}
	return cmp.Or(fault, fmt.Errorf("the model %s %w", p.settings.Name, model.ErrLoading))
}

func (p *Provider) start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.started) < startGap {
		return p.fault
	}
	p.started = time.Now()
	p.renewed.Store(p.started.UnixNano())
	if p.server, p.fault = Locate(p.settings.Name); p.fault == nil {
		p.fault = p.server.Start(p.settings.ServerCommand)
	}
	return p.fault
}

// Locate returns the server of an installed model.
func Locate(name string) (llamaserver.Server, error) {
	store, err := modelstore.Default()
	if err != nil {
		return llamaserver.Server{}, err
	}
	installed, err := store.Find(name)
	if err != nil {
		return llamaserver.Server{}, err
	}
	return llamaserver.For(installed)
}

func (p *Provider) socket() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server.Socket == "" {
		return "", p.fault
	}
	return p.server.Socket, nil
}

// Preload starts the server without waiting, so that the model loads while the user reads. A request reports any fault.
func (p *Provider) Preload() { go func() { _ = p.start() }() }
