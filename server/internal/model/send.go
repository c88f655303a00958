package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	// maxBody bounds a response, framing included.
	maxBody = 4 << 20
	// maxDrain and drainTime bound what is read past the answer to keep its connection.
	maxDrain  = 64 << 10
	drainTime = 500 * time.Millisecond
)

// An outgoing request has its path relative to the base URL, and its exact body.
type outgoing struct {
	method, path   string
	body           []byte
	manual, brotli bool
	// adapts, if set, reports whether the caller can mend the body after a refusal with this complaint.
	adapts func(complaint string) bool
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
	res, err := c.roundTrip(ctx, out)
	if err != nil {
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
	if errors.Is(f, ErrBackingOff) || errors.Is(f, errParameter) || errors.Is(f, ErrNoSuffix) && !c.suffixRefused.Swap(true) {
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
