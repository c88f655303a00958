package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/daemon"
	"snek/server/internal/lsp"
)

type statusReport struct {
	Running bool `json:"running"`
	daemon.Status
	Session sessionStatus `json:"session"`
}

func init() { register((*app).statusCommand) }

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the workspace's daemon and its editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, err := a.runningEndpoint()
			if err != nil {
				return err
			}
			report := statusReport{Status: daemon.Status{
				Version: a.version, Workspace: at.Root, Socket: at.Socket, Log: at.Log, Editors: []lsp.EditorStatus{},
			}}
			err = askDaemon(cmd.Context(), at, daemon.StatusMethod, nil, &report.Status)
			if report.Running = err == nil; err != nil && !errors.Is(err, endpoint.ErrNotRunning) {
				return err
			}
			report.Session = readSessionStatus(cmd.Context(), at.Root)
			return a.print(cmd, report, report.write)
		},
	}
}

// runningEndpoint prefers this build's daemon, then one that an earlier build left serving.
func (a *app) runningEndpoint() (endpoint.Endpoint, error) {
	own, err := a.endpoint(".")
	if err != nil {
		return own, err
	}
	running, err := endpoint.Running(own.Root)
	for _, at := range running {
		if at.Socket == own.Socket {
			return own, nil
		}
	}
	if len(running) > 0 {
		return running[0], nil
	}
	return own, err
}

// askDaemon puts one question to a daemon, without starting one.
func askDaemon(ctx context.Context, at endpoint.Endpoint, method string, params, result any) error {
	c, err := dial(ctx, at)
	if err != nil {
		return err
	}
	defer c.close()
	return c.ask(ctx, method, params, result)
}

func (r statusReport) write(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer func() { _ = table.Flush() }()
	fmt.Fprintf(table, "workspace\t%s\nlog\t%s\n", r.Workspace, r.Log)
	r.Session.write(table, r.Editors)
	if !r.Running {
		fmt.Fprintln(table, "daemon\tnot running; an editor starts it")
		return
	}
	uptime := (time.Duration(r.UptimeMS) * time.Millisecond).Round(time.Second)
	fmt.Fprintf(table, "daemon\tversion %s, pid %d, up %v\nsocket\t%s\n", r.Version, r.PID, uptime, r.Socket)
	remark := ""
	switch {
	case r.Index.Building:
		remark = ", still building"
	case r.Index.FileLimit > 0:
		remark = fmt.Sprintf(", at the limit of %d files (files that you save get in; name generated folders in .snekignore)", r.Index.FileLimit)
	case r.Index.Truncated:
		remark = ", full (raise daemon.index_mib to hold more)"
	}
	fmt.Fprintf(table, "index\t%d files, %.1f MiB%s\n", r.Index.Files, float64(r.Index.Bytes)/(1<<20), remark)
	for _, editor := range r.Editors {
		fmt.Fprintf(table, "editor\t%s: %d open, %s\n", cmp.Or(editor.Name, "unnamed"), editor.Files, editor.Summary())
		for _, line := range append([]string{editor.Note, editor.Error}, editor.Problems...) {
			if line != "" {
				fmt.Fprintf(table, "\t! %s\n", line)
			}
		}
	}
}
