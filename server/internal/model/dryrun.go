package model

import (
	"context"
	"errors"
)

// ErrDryRun is the result of every request under DryRun. Nothing was sent.
var ErrDryRun = errors.New("a dry run sends nothing")

// unlistedName stands in a dry run for a name that only the server could give.
const unlistedName = "(the server's only model)"

// Captured is the first POST of a dry run. URL holds no credentials, and is empty if none was made.
type Captured struct {
	URL string
	// Body is the exact JSON, before any compression.
	Body []byte
}

type dryRunKey struct{}

// DryRun returns a context under which no client sends anything, needs a key or
// backs off. Read the result once the call that took the context has returned.
func DryRun(ctx context.Context) (context.Context, *Captured) {
	captured := &Captured{}
	return context.WithValue(ctx, dryRunKey{}, captured), captured
}

// IsDryRun reports whether ctx comes from DryRun. A provider must then start no process either.
func IsDryRun(ctx context.Context) bool { return ctx.Value(dryRunKey{}) != nil }

// Capture records what a dry run would have sent, and returns ErrDryRun.
func Capture(ctx context.Context, url string, body []byte) error {
	if captured, ok := ctx.Value(dryRunKey{}).(*Captured); ok && captured.URL == "" && body != nil {
		*captured = Captured{URL: url, Body: body}
	}
	return ErrDryRun
}
