// Package lspclient is a plain, strict LSP client. It shares only the framing with the server, can send
// any bytes, and treats anything but framed JSON-RPC on the server's stdout as an error.
package lspclient

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const patience = 60 * time.Second

// ErrClosed means that the server ended its output between two messages.
var ErrClosed = errors.New("the server closed the connection")

// Object is a JSON object.
type Object = map[string]any

// Client talks to one server process. Its methods are safe for concurrent use.
type Client struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	lastID atomic.Int64
	ended  chan struct{}
	// err says why the output ended. It is set before ended is closed.
	err error

	mu       sync.Mutex // guards the fields below
	received []Message
	arrived  chan struct{}
}

// Start runs a server that speaks on its stdin and stdout.
func Start(cmd *exec.Cmd) (*Client, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &Client{cmd: cmd, stdin: stdin, ended: make(chan struct{}), arrived: make(chan struct{})}
	go c.read(bufio.NewReader(stdout))
	return c, nil
}

func (c *Client) read(stdout *bufio.Reader) {
	defer close(c.ended)
	for {
		message, err := readMessage(stdout)
		if err != nil {
			c.err = err
			return
		}
		c.mu.Lock()
		c.received = append(c.received, message)
		close(c.arrived)
		c.arrived = make(chan struct{})
		c.mu.Unlock()
	}
}

// Write sends bytes as they are.
func (c *Client) Write(raw string) error {
	_, err := io.WriteString(c.stdin, raw)
	return err
}

func (c *Client) send(message Object) error {
	message["jsonrpc"] = "2.0"
	if message["params"] == nil {
		delete(message, "params")
	}
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.Write(Frame(string(body)))
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) error {
	return c.send(Object{"method": method, "params": params})
}

// Request sends a request and returns its id, for Result.
func (c *Client) Request(method string, params any) (int64, error) {
	id := c.lastID.Add(1)
	return id, c.send(Object{"id": id, "method": method, "params": params})
}

// Result waits for a response and decodes it into result, which may be nil. The server's refusal
// is an *Error.
func (c *Client) Result(id int64, result any) error {
	want := strconv.FormatInt(id, 10)
	response, err := c.Await(func(m Message) bool { return m.Method == "" && string(m.ID) == want })
	switch {
	case err != nil:
		return err
	case response.Error != nil:
		return response.Error
	case result == nil:
		return nil
	}
	return json.Unmarshal(response.Result, result)
}

// Call is Request followed by Result.
func (c *Client) Call(method string, params, result any) error {
	id, err := c.Request(method, params)
	if err != nil {
		return err
	}
	return c.Result(id, result)
}

// Received returns every message so far.
func (c *Client) Received() []Message {
	messages, _ := c.since(0)
	return messages
}

func (c *Client) since(index int) ([]Message, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.received[index:]), c.arrived
}

// Await returns the first message, past or future, that satisfies wanted.
func (c *Client) Await(wanted func(Message) bool) (Message, error) {
	deadline := time.After(patience)
	for seen, ended := 0, false; ; {
		messages, arrived := c.since(seen)
		if i := slices.IndexFunc(messages, wanted); i >= 0 {
			return messages[i], nil
		}
		if ended {
			return Message{}, c.err
		}
		seen += len(messages)
		select {
		case <-arrived:
		case <-c.ended:
			ended = true
		case <-deadline:
			return Message{}, fmt.Errorf("no such message within %s", patience)
		}
	}
}

// Ended is closed once the server's output has ended.
func (c *Client) Ended() <-chan struct{} {
	return c.ended
}

// Close hangs up and waits for the server to exit. It reports a server that stays, and any output
// that was not a valid message. It may be called again.
func (c *Client) Close() error {
	_ = c.stdin.Close()
	var err error
	select {
	case <-c.ended:
		if !errors.Is(c.err, ErrClosed) {
			err = c.err
		}
	case <-time.After(patience):
		err = errors.New("the server outlived its stdin")
	}
	if err != nil {
		_ = c.cmd.Process.Kill()
	}
	_ = c.cmd.Wait()
	return err
}
