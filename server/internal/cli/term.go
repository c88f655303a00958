package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
	"snek/server/internal/terminal/screen"
	"snek/server/internal/terminal/shell"
)

func init() { register((*app).termCommand) }

func (a *app) termCommand() *cobra.Command {
	term := &cobra.Command{
		Use: "term", Short: "Record terminals, and read them as data", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	term.AddCommand(
		a.termRunCommand(), a.termRecordCommand(), termInitCommand(), a.termListCommand(), a.termSnapshotCommand(),
		a.termWatchCommand(), a.termServeCommand(), termEmulateCommand(),
	)
	return term
}

func termInitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init bash|zsh|fish", Short: "Print the shell integration", Args: cobra.ExactArgs(1), ValidArgs: shell.Names,
		RunE: func(cmd *cobra.Command, args []string) error {
			script, err := shell.Script(args[0])
			fmt.Fprint(cmd.OutOrStdout(), script)
			return err
		},
	}
}

func (a *app) termListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the workspace's terminals, the latest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list := []terminal.Info{}
			if err := a.askTerminals(cmd.Context(), terminal.ListMethod, nil, &list); err != nil && !errors.Is(err, terminal.ErrNone) {
				return err
			}
			return a.print(cmd, list, func(out io.Writer) { writeTerminals(out, list) })
		},
	}
}

func writeTerminals(out io.Writer, list []terminal.Info) {
	if len(list) == 0 {
		fmt.Fprintln(out, terminal.ErrNone)
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer func() { _ = table.Flush() }()
	fmt.Fprintln(table, "ID\tSTATE\tCOMMANDS\tFOLDER\tNAME")
	for _, t := range list {
		state, folder := "exited", cmp.Or(record.Text(t.Cwd), "-")
		if t.Running {
			state = "running"
		}
		if t.Remote {
			folder = *t.Hostname + ":" + folder + " (remote)"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", harmless(t.ID), state, t.TotalCommands, harmless(folder), harmless(t.Name))
	}
}

// harmless quotes a text that holds control characters.
func harmless(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// askTerminals puts a question to the running daemon. With none, there is no terminal.
func (a *app) askTerminals(ctx context.Context, method string, params, result any) error {
	at, err := a.runningEndpoint()
	if err == nil {
		err = askDaemon(ctx, at, method, params, result)
	}
	if errors.Is(err, endpoint.ErrNotRunning) {
		return terminal.ErrNone
	}
	return err
}

// requestFlags adds the flags of a request. The function that it returns reads them, and the terminal's name.
func requestFlags(cmd *cobra.Command, defaultScope string) func(args []string) (terminal.Request, error) {
	scope := cmd.Flags().String("scope", defaultScope, "visible, recent or full")
	maxCommands := cmd.Flags().Int("max-commands", record.DefaultMaxCommands, "how many commands the recent scope holds")
	return func(args []string) (terminal.Request, error) {
		request := terminal.Request{Terminal: strings.Join(args, ""), Query: record.Query{Scope: *scope, MaxCommands: maxCommands}}
		return request, request.Check()
	}
}

func (a *app) termSnapshotCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "snapshot [TERMINAL]", Short: "Print the latest or a named terminal as JSON", Args: cobra.MaximumNArgs(1)}
	readRequest := requestFlags(cmd, record.Visible)
	from := cmd.Flags().String("from", "", "read recorded bytes from this `file`, or - for standard input, with no daemon")
	cols := cmd.Flags().Int("cols", 80, "the recording's width")
	rows := cmd.Flags().Int("rows", 24, "the recording's height")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := readRequest(args)
		var snapshot record.Snapshot
		switch changed := cmd.Flags().Changed; {
		case err != nil:
		case changed("from") && len(args) > 0:
			err = errors.New("give a terminal or --from, not both")
		case changed("from"):
			snapshot, err = snapshotOfRecording(*from, *cols, *rows, request.Query)
		case changed("cols") || changed("rows"):
			err = errors.New("--cols and --rows go with --from")
		default:
			err = a.askTerminals(cmd.Context(), terminal.SnapshotMethod, request, &snapshot)
		}
		if err != nil {
			return err
		}
		a.asJSON = true
		return a.print(cmd, snapshot, nil)
	}
	return cmd
}

// replayRecorder returns a recorder for bytes from a file or a pipe.
func replayRecorder(cols, rows int) (*record.Recorder, error) {
	if cols < 1 || cols > screen.MaxCols || rows < 1 || rows > screen.MaxRows {
		return nil, fmt.Errorf("--cols must be 1 to %d and --rows 1 to %d", screen.MaxCols, screen.MaxRows)
	}
	// Reading may block for ever, so an interrupt must end the process.
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	return record.New(record.Options{Cols: cols, Rows: rows}), nil
}

func snapshotOfRecording(file string, cols, rows int, query record.Query) (snapshot record.Snapshot, err error) {
	recorder, err := replayRecorder(cols, rows)
	if err != nil {
		return snapshot, err
	}
	in := os.Stdin
	if file != "-" {
		if in, err = os.Open(file); err != nil {
			return snapshot, err
		}
		defer in.Close()
	}
	_, err = io.Copy(recorder, in)
	return recorder.State().Narrow(query).Snapshot, err
}
