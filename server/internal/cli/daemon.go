package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/daemon"
)

func init() { register((*app).daemonCommand, (*app).stopCommand) }

func (a *app) daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "daemon", Short: "Run the workspace's daemon in the foreground", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, err := a.endpoint(".")
			if err != nil {
				return err
			}
			return daemon.Run(cmd.Context(), at, a.version)
		},
	}
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Stop the workspace's daemon", Args: cobra.NoArgs,
		Long: "Stop the workspace's daemon, and any of another build. An editor starts a new one when it next needs it.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			running, err := endpoint.Running(a.workspace("."))
			if err != nil {
				return err
			}
			for _, at := range running {
				if err := stopDaemon(cmd.Context(), at); err != nil && !errors.Is(err, endpoint.ErrNotRunning) {
					return err
				}
			}
			return a.print(cmd, map[string]int{"stopped": len(running)}, func(out io.Writer) {
				if len(running) == 0 {
					fmt.Fprintln(out, endpoint.ErrNotRunning)
				} else {
					fmt.Fprintln(out, "stopped")
				}
			})
		},
	}
}

func stopDaemon(ctx context.Context, at endpoint.Endpoint) error {
	c, err := dial(ctx, at)
	if err != nil {
		return err
	}
	defer c.close()
	if err := c.Notify(ctx, daemon.StopMethod, nil); err != nil {
		return err
	}
	select {
	case <-c.DisconnectNotify():
		return nil
	case <-time.After(answerTimeout):
		return fmt.Errorf("the daemon did not stop within %v; is it suspended?", answerTimeout)
	}
}
