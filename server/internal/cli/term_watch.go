package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/spf13/cobra"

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
			return errors.New("the daemon stopped")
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
func subscribe[Snapshot any](
	ctx context.Context, conn net.Conn, request terminal.Request, push func(terminalID string, snapshot Snapshot),
) (ended <-chan struct{}, err error) {
	c := newClient(ctx, conn, func(req *jsonrpc2.Request) {
		var update struct {
			Terminal string
			Snapshot Snapshot
		}
		if req.Method == terminal.UpdateMethod && json.Unmarshal(*req.Params, &update) == nil {
			push(update.Terminal, update.Snapshot)
		}
	})
	if err := c.ask(ctx, terminal.SubscribeMethod, request, nil); err != nil {
		c.close()
		return nil, err
	}
	context.AfterFunc(ctx, c.close)
	return c.DisconnectNotify(), nil
}
