package model

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"snek/server/internal/config"
)

const defaultTimeout = 10 * time.Second

// Defaults stand in for the settings that a user left empty.
type Defaults struct {
	BaseURL, Name string
	// Hosted says that the server at BaseURL needs a key.
	Hosted bool
	// ForEdits makes errors name the settings under edit.model.
	ForEdits bool
}

// A Client asks one model with one editor's settings. It is safe for concurrent use.
type Client struct {
	pool   *Pool
	server *server
	// refusal holds back only this client, after a failure that its own settings may have caused.
	refusal       backoff
	suffixRefused atomic.Bool
	localOnly     localOnly

	base          *url.URL // without credentials or query
	label         string   // stands in for base in messages
	query         string
	authorization string
	lacksKey      bool
	forEdits      bool
	name          string
	extraBody     string
	timeout       time.Duration
}

// Client checks the settings and returns a client for them. It does no I/O.
func (p *Pool) Client(m config.Model, defaults Defaults) (*Client, error) {
	given, err := url.Parse(cmp.Or(strings.TrimSpace(m.BaseURL), defaults.BaseURL))
	if err != nil || given.Hostname() == "" || given.Scheme != "http" && given.Scheme != "https" {
		// The text is left out, since it may hold a password.
		return nil, errors.New("the model's base URL must start with http:// or https:// and a host: check SNEK_API_BASE_URL")
	}
	authorization, err := authorizationFor(strings.TrimSpace(m.APIKey), given.User)
	if err != nil {
		return nil, err
	}
	base := &url.URL{Scheme: given.Scheme, Host: strings.ToLower(given.Host), Path: strings.TrimRight(given.Path, "/")}
	to := route{baseURL: base.String()}
	if base.Scheme == "https" {
		to.caFile, to.network = m.CAFile, m.Network
	}
	return &Client{
		pool: p, server: p.server(to), extraBody: m.ExtraBody,
		base: base, query: given.RawQuery, authorization: authorization, forEdits: defaults.ForEdits,
		lacksKey: defaults.Hosted && authorization == "" && base.String() == defaults.BaseURL,
		name:     cmp.Or(strings.TrimSpace(m.Name), defaults.Name),
		timeout:  cmp.Or(time.Duration(max(m.TimeoutMS, 0))*time.Millisecond, defaultTimeout),
	}, nil
}

func authorizationFor(key string, user *url.Userinfo) (string, error) {
	switch {
	case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return "", errors.New("the API key holds a line break or a character outside ASCII: check SNEK_API_KEY")
	case key != "":
		return "Bearer " + key, nil
	case user != nil:
		password, _ := user.Password()
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)), nil
	}
	return "", nil
}

// Endpoint returns the base URL without credentials or query.
func (c *Client) Endpoint() string { return cmp.Or(c.label, c.base.String()) }

// Local reports whether the server is on this machine, judging by its address alone.
func (c *Client) Local() bool {
	host := c.base.Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().IsLoopback() || address.IsUnspecified()
	}
	return strings.TrimSuffix(host, ".") == "localhost"
}
