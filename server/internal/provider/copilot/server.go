// Package copilot gets next edits from the user's own copilot-language-server.
package copilot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/internal/rewrite"
)

const (
	// notSignedIn is the server's code for a request that needs an account.
	notSignedIn = 1000
	// writeTimeout bounds the wait for a server that has stopped reading.
	writeTimeout = 10 * time.Second
	startTimeout = 30 * time.Second
)

var (
	errSignedOut = errors.New("nobody is signed in to Copilot: run `snek copilot signin`")
	errGone      = errors.New("the Copilot server stopped: check edit.copilot_command")
)

type object = map[string]any

// A server is one running language server.
type server struct {
	conn *jsonrpc2.Conn
	stop context.CancelFunc
	// ready is closed once the handshake has ended, well or not, and exited once the process has.
	ready, exited chan struct{}
	lastID        atomic.Uint64
}

// pipes joins a process's output and input.
type pipes struct {
	io.ReadCloser
	input *os.File
}

func (p pipes) Write(b []byte) (int, error) {
	_ = p.input.SetWriteDeadline(time.Now().Add(writeTimeout))
	n, err := p.input.Write(b)
	if err != nil {
		_ = p.Close() // half a message cannot be taken back
	}
	return n, err
}

func (p pipes) Close() error { return errors.Join(p.input.Close(), p.ReadCloser.Close()) }

// start runs the server until life ends or it is stopped. Env adds to this process's variables.
func start(life context.Context, command string, env ...string) (*server, error) {
	life, stop := context.WithCancel(life)
	cmd := exec.CommandContext(life, command, "--stdio") //nolint:gosec // The user's own setting, which a workspace needs trust to change.
	cmd.Env = append(cmd.Environ(), env...)
	// The command may be a wrapper, so its whole group ends with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stream, err := startPiped(cmd)
	if err != nil {
		stop()
		return nil, fmt.Errorf("cannot run the Copilot server (%w): install @github/copilot-language-server, or set edit.copilot_command", err)
	}
	s := &server{stop: stop, ready: make(chan struct{}), exited: make(chan struct{})}
	s.conn = jsonrpc2.NewConn(life, jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.AsyncHandler(jsonrpc2.HandlerWithError(answer)), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	go func() {
		<-s.conn.DisconnectNotify()
		stop()
		_ = cmd.Cancel()
		_ = cmd.Wait()
		close(s.exited)
	}()
	go s.greet(life)
	return s, nil
}

func startPiped(cmd *exec.Cmd) (pipes, error) {
	theirs, input, err := os.Pipe()
	if err != nil {
		return pipes{}, err
	}
	defer theirs.Close()
	cmd.Stdin = theirs
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = input.Close()
		return pipes{}, err
	}
	return pipes{output, input}, nil
}

// greet names no workspace folder, which would invite the server to read excluded files.
func (s *server) greet(life context.Context) {
	defer close(s.ready)
	ctx, cancel := context.WithTimeout(life, startTimeout)
	defer cancel()
	info := object{"name": "snek", "version": rewrite.ClientVersion}
	err := s.conn.Call(ctx, "initialize", object{
		"processId": os.Getpid(), "workspaceFolders": []any{}, "capabilities": object{"workspace": object{"configuration": true}},
		"initializationOptions": object{"editorInfo": info, "editorPluginInfo": info},
	}, nil, jsonrpc2.PickID(jsonrpc2.ID{Str: "greeting", IsString: true}))
	if err != nil {
		_ = s.conn.Close()
		return
	}
	s.notify("initialized", object{})
	s.notify("workspace/didChangeConfiguration", object{"settings": preferences})
}

// answer serves the server's own requests. It shows and opens nothing.
func answer(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var params struct{ Items []struct{ Section string } }
	switch {
	case req.Method == "window/showDocument":
		return object{"success": false}, nil
	case req.Method == "workspace/configuration" && req.Params != nil && json.Unmarshal(*req.Params, &params) == nil:
		sections := make([]any, len(params.Items))
		for i, item := range params.Items {
			sections[i] = section(item.Section)
		}
		return sections, nil
	}
	return json.RawMessage("null"), nil
}

func (s *server) await(ctx context.Context) error {
	select {
	case <-s.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) gone() bool {
	select {
	case <-s.conn.DisconnectNotify():
		return true
	default:
		return false
	}
}

// notify leaves a broken connection for the next call to report.
func (s *server) notify(method string, params any) {
	_ = s.conn.Notify(context.Background(), method, params)
}

// call's errors are all our own words: the server's may quote code.
func (s *server) call(ctx context.Context, method string, params, result any) error {
	if err := s.await(ctx); err != nil {
		return err
	}
	id := jsonrpc2.ID{Num: s.lastID.Add(1)}
	err := s.conn.Call(ctx, method, params, result, jsonrpc2.PickID(id))
	refusal, refused := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		s.notify("$/cancelRequest", object{"id": id})
		return ctx.Err()
	case refused && refusal.Code == notSignedIn:
		return errSignedOut
	case refused:
		return fmt.Errorf("the Copilot server refused %s (%d): check the subscription, and `snek copilot signin`", method, refusal.Code)
	}
	return errGone
}

func (s *server) close() {
	s.stop()
	_ = s.conn.Close()
	<-s.exited
}
