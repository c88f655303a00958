package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// LSP's own error codes.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
)

// maxOpenRequests bounds the requests that one connection may have waiting.
const maxOpenRequests = 256

// A Method handles a message. Messages are handled one at a time, in order, so
// a Method must be quick: for slow work it returns a Later.
type Method func(c *Connection, params json.RawMessage) (any, error)

// A Later is the slow part of a request. It runs in its own goroutine, and its
// context ends when the request is cancelled.
type Later func(ctx context.Context) (any, error)

// Typed returns a Method that decodes its parameters first.
func Typed[P any](handle func(*Connection, P) (any, error)) Method {
	return func(c *Connection, raw json.RawMessage) (any, error) {
		var params P
		var wrongType *json.UnmarshalTypeError
		switch err := json.Unmarshal(raw, &params); {
		case errors.As(err, &wrongType) && wrongType.Field == "" && string(raw) == "[]":
			// Lua cannot tell an empty object from an empty array.
		case errors.As(err, &wrongType):
			return nil, InvalidParams("params.%s has the wrong type or range", wrongType.Field)
		case err != nil:
			return nil, InvalidParams("params: %v", err)
		}
		return handle(c, params)
	}
}

// InvalidParams returns the error for a request that cannot be served as given.
func InvalidParams(format string, args ...any) error {
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

// onClient returns a Method that needs an initialized connection.
func onClient[P any](handle func(*client, P) (any, error)) Method {
	return Typed(func(c *Connection, params P) (any, error) {
		if c.client == nil {
			return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "send initialize first"}
		}
		return handle(c.client, params)
	})
}

// notification adapts a handler that has no result.
func notification[P any](handle func(*client, P)) Method {
	return onClient(func(c *client, params P) (any, error) {
		handle(c, params)
		return nil, nil
	})
}

// Handle implements jsonrpc2.Handler.
func (c *Connection) Handle(_ context.Context, rpc *jsonrpc2.Conn, req *jsonrpc2.Request) {
	result, err := c.recovering(req.Method, func() (any, error) { return c.call(req) })
	later, isSlow := result.(Later)
	if !isSlow {
		c.reply(rpc, req, result, err)
		return
	}
	ctx, finish, ok := c.requests.begin(c.ctx, req.ID)
	if !ok {
		c.reply(rpc, req, nil, fmt.Errorf("over the limit of %d open requests", maxOpenRequests))
		return
	}
	go func() {
		defer finish()
		result, err := c.recovering(req.Method, func() (any, error) { return later(ctx) })
		if ctx.Err() != nil {
			err = &jsonrpc2.Error{Code: codeCancelled, Message: "request cancelled"}
		}
		c.reply(rpc, req, result, err)
	}()
}

func (c *Connection) call(req *jsonrpc2.Request) (any, error) {
	method, known := methods[req.Method]
	if !known {
		method, known = c.workspace.Methods[req.Method]
	}
	if !known {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.80q", req.Method)}
	}
	params := json.RawMessage("null")
	if req.Params != nil {
		params = *req.Params
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return method(c, params)
}

// recovering runs work, and turns a panic into its request's error. The log gets the stack but
// not the panic's value, which might quote the user's text.
func (c *Connection) recovering(method string, work func() (any, error)) (result any, err error) {
	defer func() {
		if recover() != nil {
			c.workspace.Log.Error().Str("method", method).Bytes("stack", debug.Stack()).Msg("panic")
			result, err = nil, errors.New("internal error; see `snek log`")
		}
	}()
	return work()
}

func (c *Connection) reply(rpc *jsonrpc2.Conn, req *jsonrpc2.Request, result any, err error) {
	var coded *jsonrpc2.Error
	if err != nil && !errors.As(err, &coded) {
		coded = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: err.Error()}
	}
	switch {
	case req.Notif && coded != nil && coded.Code != jsonrpc2.CodeMethodNotFound:
		c.workspace.Log.Warn().Str("method", req.Method).Int64("code", coded.Code).Msg("notification refused")
	case req.Notif:
	case coded != nil:
		_ = rpc.ReplyWithError(c.ctx, req.ID, coded)
	default:
		_ = rpc.Reply(c.ctx, req.ID, result)
	}
}

// requests tracks the Laters that are running.
type requests struct {
	running sync.WaitGroup
	mu      sync.Mutex
	count   int
	cancels map[jsonrpc2.ID]context.CancelFunc
}

func (r *requests) begin(parent context.Context, id jsonrpc2.ID) (ctx context.Context, finish func(), ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.count == maxOpenRequests {
		return nil, nil, false
	}
	if r.cancels == nil {
		r.cancels = map[jsonrpc2.ID]context.CancelFunc{}
	}
	ctx, cancel := context.WithCancel(parent)
	r.cancels[id] = cancel
	r.count++
	r.running.Add(1)
	return ctx, func() {
		cancel()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.cancels, id)
		r.count--
		r.running.Done()
	}, true
}

func (r *requests) cancel(id jsonrpc2.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel, ok := r.cancels[id]; ok {
		cancel()
	}
}

func (r *requests) wait(limit time.Duration) {
	done := make(chan struct{})
	go func() {
		r.running.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
