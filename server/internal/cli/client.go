package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/endpoint"
)

// answerTimeout bounds a question that the daemon answers from memory.
const answerTimeout = 5 * time.Second

// A client is a command's connection to a daemon.
type client struct{ *jsonrpc2.Conn }

// newClient passes each notification from the daemon to notified, if it is set.
func newClient(ctx context.Context, conn net.Conn, notified func(*jsonrpc2.Request)) client {
	handler := jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
		if notified != nil {
			notified(req)
		}
		return nil, nil
	})
	stream := jsonrpc2.NewBufferedStream(conn, jsonrpc2.VSCodeObjectCodec{})
	return client{jsonrpc2.NewConn(ctx, stream, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))}
}

// dial reaches a daemon that is already running.
func dial(ctx context.Context, at endpoint.Endpoint) (client, error) {
	conn, err := at.Dial()
	if err != nil {
		return client{}, err
	}
	return newClient(ctx, conn, nil), nil
}

// call makes a request, and gives the daemon's error in its own words.
func (c client) call(ctx context.Context, method string, params, result any) error {
	err := c.Call(ctx, method, params, result)
	var refused *jsonrpc2.Error
	if errors.As(err, &refused) {
		return errors.New(refused.Message)
	}
	return err
}

// ask is call for what the daemon knows at once.
func (c client) ask(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	err := c.call(ctx, method, params, result)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the daemon did not answer within %v; is it suspended?", answerTimeout)
	}
	return err
}

// greet makes the connection an editor's, with this process's environment. Positions count characters.
func (c client) greet(ctx context.Context, options json.RawMessage) error {
	type object = map[string]any
	return errors.Join(
		c.Notify(ctx, endpoint.HelloMethod, endpoint.NewHello()),
		c.ask(ctx, "initialize", object{
			"clientInfo":            object{"name": "snek command line"},
			"capabilities":          object{"general": object{"positionEncodings": []string{"utf-32"}}},
			"initializationOptions": options,
		}, nil),
		c.Notify(ctx, "initialized", object{}),
	)
}

func (c client) close() { _ = c.Close() }
