package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"snek/server/internal/terminal"
	"snek/server/internal/terminal/serve"
)

func (a *app) termServeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Serve snapshots on a WebSocket, and print its URL", Args: cobra.NoArgs}
	address := cmd.Flags().String("listen", "127.0.0.1:0", "a loopback `address`; port 0 takes a free one")
	origins := cmd.Flags().StringArray("origin", nil, "also admit web pages from this `origin`, such as https://example.com")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := a.endpoint("."); err != nil {
			return err
		}
		a.workspaceDir = a.workspace(".")
		server, err := serve.Listen(*address, *origins, daemonTerminals{a})
		if err != nil {
			return err
		}
		if err := a.print(cmd, map[string]string{"url": server.URL()}, func(out io.Writer) { fmt.Fprintln(out, server.URL()) }); err != nil {
			return err
		}
		return server.Serve(cmd.Context())
	}
	return cmd
}

// daemonTerminals reads terminals from whichever daemon serves the workspace at the time.
type daemonTerminals struct{ *app }

func (d daemonTerminals) Snapshot(ctx context.Context, request terminal.Request) (snapshot json.RawMessage, err error) {
	err = d.askTerminals(ctx, terminal.SnapshotMethod, request, &snapshot)
	return snapshot, err
}

// Subscribe follows a restarted daemon, but starts only the first, so that `snek stop` holds.
func (d daemonTerminals) Subscribe(ctx context.Context, request terminal.Request, push func(string, json.RawMessage)) error {
	conn, err := d.connectOrStart(ctx)
	if err != nil {
		return err
	}
	ended, err := subscribe(ctx, conn, request, push)
	if err != nil {
		return err
	}
	go func() {
		for <-ended; ctx.Err() == nil; time.Sleep(redialPause) {
			at, err := d.endpoint(".")
			if err == nil {
				conn, err = at.Dial()
			}
			if err == nil {
				ended, err = subscribe(ctx, conn, request, push)
			}
			if err == nil {
				<-ended
			}
		}
	}()
	return nil
}
