package model

import (
	"context"
	"errors"
	"net"
	"net/http"

	"snek/server/internal/config"
)

// ErrLoading means that a server of snek's own is on its way up, which is no fault.
var ErrLoading = errors.New("is loading; the built-in predictor answers meanwhile")

// SocketClient returns a client for a server on a Unix socket, which messages call label.
// The settings' URL and key are not used. It does no I/O.
func (p *Pool) SocketClient(label string, socket func() (string, error), m config.Model) (*Client, error) {
	m.BaseURL, m.APIKey = "http://localhost/v1", ""
	c, err := p.Client(m, Defaults{})
	if err != nil {
		return nil, err
	}
	c.label, c.server = label, &server{slots: make(chan struct{}, maxInFlight), connections: &http.Transport{
		// Connecting costs microseconds, and leaves nothing to close when the settings change.
		DisableKeepAlives:  true,
		DisableCompression: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			path, err := socket()
			if err != nil {
				return nil, err
			}
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	}}
	return c, nil
}
