package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

// The editor cannot tell its terminal's size. Wrapped rows are joined again, so a wide screen loses nothing.
const recordedCols, recordedRows = 200, 50

// termRecordCommand serves an editor that can read its terminal's output but cannot run `snek term run` in it.
func (a *app) termRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "record", Short: "Record a terminal whose output, with its marks, comes on standard input", Args: cobra.NoArgs,
	}
	name := cmd.Flags().String("name", "editor", "a name to read the terminal by")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := a.endpoint("."); err != nil {
			return err
		}
		a.workspaceDir = a.workspace(".")
		opening := terminal.Opening{Terminal: fmt.Sprintf("term-%d", os.Getpid()), Name: *name}
		options := record.Options{Cols: recordedCols, Rows: recordedRows, Place: here()}
		feed := startFeed(opening, options, func() (endpoint.Endpoint, error) { return a.endpoint(".") })
		_, err := io.Copy(feed, cmd.InOrStdin())
		// A command that still runs when its terminal closes has been hung up on, which is no failure.
		const hungUp = 129
		return errors.Join(err, feed.finish(hungUp))
	}
	return cmd
}
