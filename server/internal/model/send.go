package model

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/openai/openai-go/v3/option"
)

const (
	// maxBody bounds a response, framing included.
	maxBody = 4 << 20
	// maxDrain and drainTime bound what is read past the answer to keep its connection.
	maxDrain  = 64 << 10
	drainTime = 500 * time.Millisecond

	contentEncoding = "Content-Encoding"
)

// An outgoing request has its path relative to the base URL, and its exact body.
type outgoing struct {
	method, path   string
	body           []byte
	manual, brotli bool
}

// payload returns the body as it is sent, or nil, and the options that describe it.
func (o outgoing) payload() (any, []option.RequestOption) {
	switch {
	case o.body == nil:
		return nil, nil
	case !o.brotli:
		return o.body, nil
	}
	var packed bytes.Buffer
	writer := brotli.NewWriterLevel(&packed, brotli.BestSpeed)
	_, _ = writer.Write(o.body) // writing to memory cannot fail
	_ = writer.Close()
	return packed.Bytes(), []option.RequestOption{option.WithHeader(contentEncoding, "br")}
}

// A reader consumes a successful response. It reports whether it reached the
// answer's end; if not, the connection is dropped, which stops the model.
type reader func(body io.Reader) (ended bool, err error)

// send is the one way out of this package. It applies the key check, the
// back-off, the deadline and the bound on concurrent requests.
func (c *Client) send(caller context.Context, out outgoing, read reader) error {
	if IsDryRun(caller) {
		return Capture(caller, c.base.JoinPath(out.path).String(), out.body)
	}
	if err := c.admit(caller, out.manual); err != nil {
		return err
	}
	started := c.pool.now()
	// The request does not inherit from the caller, since draining outlives the call.
	ctx, cancel := context.WithCancelCause(c.pool.life)
	detach := context.AfterFunc(caller, func() { cancel(context.Canceled) })
	deadline := time.AfterFunc(c.timeout, func() { cancel(c.timedOut()) })
	var unread io.ReadCloser
	defer func() {
		detach()
		deadline.Stop()
		if unread == nil {
			cancel(nil)
		} else {
			go drain(unread, cancel)
		}
	}()

	err := c.checkLocal(ctx, out)
	if err == nil {
		unread, err = c.exchange(ctx, out, read)
	}
	switch {
	case err == nil:
		c.server.outage.succeed(started)
		c.refusal.succeed(started)
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case c.pool.life.Err() != nil:
		return errClosed
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	f := c.explain(err)
	c.record(f, started)
	return f
}

func (c *Client) admit(caller context.Context, manual bool) error {
	switch {
	case caller.Err() != nil:
		return caller.Err()
	case c.pool.life.Err() != nil:
		return errClosed
	case c.lacksKey:
		return &failure{message: c.advise(ErrMissingKey.Error()), kind: ErrMissingKey}
	}
	return c.backingOff(manual)
}

func (c *Client) backingOff(manual bool) error {
	now := c.pool.now()
	if err := c.server.outage.check(now, manual); err != nil {
		return err
	}
	return c.refusal.check(now, manual)
}

// exchange returns the response's body if it is worth draining.
func (c *Client) exchange(ctx context.Context, out outgoing, read reader) (io.ReadCloser, error) {
	select {
	case c.server.slots <- struct{}{}:
		defer func() { <-c.server.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// The request whose slot this was may have just failed.
	if err := c.backingOff(out.manual); err != nil {
		return nil, &failure{message: err.Error(), kind: err}
	}
	body, options := out.payload()
	var res *http.Response
	if err := c.api.Execute(ctx, out.method, out.path, body, &res, options...); err != nil {
		return nil, err
	}
	ended, err := read(http.MaxBytesReader(nil, res.Body, maxBody))
	if err != nil || !ended {
		_ = res.Body.Close()
		return nil, err
	}
	return res.Body, nil
}

func (c *Client) record(f *failure, started time.Time) {
	if errors.Is(f, ErrBackingOff) || errors.Is(f, ErrNoSuffix) && !c.suffixRefused.Swap(true) {
		return
	}
	c.server.sole.forget() // the server may come back with another model
	if f.shared {
		c.server.outage.fail(f, started, c.pool.now())
	} else {
		c.refusal.fail(f, started, c.pool.now())
	}
}

func drain(body io.ReadCloser, cancel context.CancelCauseFunc) {
	defer cancel(nil)
	defer time.AfterFunc(drainTime, func() { cancel(nil) }).Stop()
	_, _ = io.CopyN(io.Discard, body, maxDrain)
	_ = body.Close()
}

// wire is the HTTP client under openai-go. It follows no redirect, and reads
// error bodies itself because the library does so without a bound.
type wire struct{ client *Client }

func (w wire) Do(req *http.Request) (*http.Response, error) {
	c := w.client
	req.URL.RawQuery = c.query
	// The library's own headers describe this machine.
	req.Header = http.Header{contentEncoding: req.Header[contentEncoding], "User-Agent": {"snek"}, "Accept": {"application/json, text/event-stream"}}
	if req.Body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.authorization != "" {
		req.Header.Set("Authorization", c.authorization)
	}
	// This unsent header lets net/http resend when the server has just closed an idle connection.
	req.Header["Idempotency-Key"] = nil
	res, err := c.pool.transport.RoundTrip(req)
	if err != nil || res.StatusCode < http.StatusMultipleChoices {
		return res, err
	}
	// The status is the answer, so a body that stalls is not worth the whole deadline.
	defer time.AfterFunc(drainTime, func() { _ = res.Body.Close() }).Stop()
	detail, _ := io.ReadAll(io.LimitReader(res.Body, maxDrain))
	_ = res.Body.Close()
	f := c.refused(res.StatusCode, string(detail))
	f.status, f.retryAfter = res.StatusCode, retryAfter(res.Header, c.pool.now())
	return nil, f
}
