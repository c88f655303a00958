package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"snek/server/frame"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

func (a *app) termWatchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "watch [TERMINAL]", Short: "Print a snapshot, as a line of JSON, whenever a command ends", Args: cobra.MaximumNArgs(1)}
	readRequest := requestFlags(cmd, record.Recent)
	coprocess := cmd.Flags().Bool("coprocess", false, "print an empty line once subscribed, and exit when standard input ends")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := readRequest(args)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		conn, err := a.connectOrStart(ctx)
		if err != nil {
			return err
		}
		ready := sync.OnceFunc(func() {
			if *coprocess {
				fmt.Fprintln(cmd.OutOrStdout())
				go func() {
					_, _ = io.Copy(io.Discard, cmd.InOrStdin())
					cancel()
				}()
			}
		})
		out := jsonLines(cmd.OutOrStdout())
		ended, err := subscribe(ctx, conn, request, func(_ string, snapshot record.Snapshot) {
			ready()
			_ = out.Encode(snapshot) // A closed pipe ends the process.
		})
		if err != nil {
			return err
		}
		ready()
		select {
		case <-ended:
		case <-ctx.Done():
		}
		if ctx.Err() == nil {
			return errDaemonStopped
		}
		return nil
	}
	return cmd
}

func jsonLines(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// connectOrStart starts the workspace's daemon if there is none.
func (a *app) connectOrStart(ctx context.Context) (net.Conn, error) {
	at, err := a.endpoint(".")
	if err != nil {
		return nil, err
	}
	return at.Connect(ctx)
}

// subscribe returns once the daemon has taken the subscription. It closes conn when ctx ends, and ended when conn has closed.
// It reads the frames itself: jsonrpc2 would parse each snapshot of a megabyte or two several times over.
func subscribe[Snapshot any](
	ctx context.Context, conn net.Conn, request terminal.Request, push func(terminalID string, snapshot Snapshot),
) (ended <-chan struct{}, err error) {
	closed, answer := make(chan struct{}), make(chan error, 1)
	go func() {
		defer close(closed)
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		readUpdates(bufio.NewReader(conn), answer, push)
	}()
	body, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": terminal.SubscribeMethod, "params": request})
	if _, err = conn.Write(frame.Encode(body)); err == nil {
		select {
		case err = <-answer:
		case <-time.After(answerTimeout):
			err = fmt.Errorf("the daemon did not answer within %v; is it suspended?", answerTimeout)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return closed, nil
}

var errDaemonStopped = errors.New("the daemon stopped")

// readUpdates sends one result to answer, and pushes updates until the stream ends.
func readUpdates[Snapshot any](in io.Reader, answer chan<- error, push func(string, Snapshot)) {
	var once sync.Once
	reply := func(err error) { once.Do(func() { answer <- err }) }
	defer reply(errDaemonStopped)
	for {
		var message struct {
			Method string
			Error  *struct{ Message string }
			Params struct {
				Terminal string
				Snapshot Snapshot
			}
		}
		f, err := frame.Read(in)
		switch {
		case err != nil || json.Unmarshal(f.Body, &message) != nil:
			return
		case message.Method == terminal.UpdateMethod:
			push(message.Params.Terminal, message.Params.Snapshot)
		case message.Error != nil:
			reply(errors.New(message.Error.Message))
		case message.Method == "":
			reply(nil)
		}
	}
}
