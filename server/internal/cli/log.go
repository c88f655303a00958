package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"snek/server/internal/text"
)

func init() { register((*app).logCommand) }

func (a *app) logCommand() *cobra.Command {
	var count int
	cmd := &cobra.Command{
		Use: "log", Short: "Print the end of the daemon's log", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, err := a.endpoint(".")
			if err != nil {
				return err
			}
			raw, err := os.ReadFile(at.Log)
			if errors.Is(err, fs.ErrNotExist) {
				fmt.Fprintln(cmd.ErrOrStderr(), "no daemon has logged anything for this workspace yet")
				return nil
			} else if err != nil {
				return err
			}
			lines := text.SplitLines(string(raw))
			readable := zerolog.ConsoleWriter{Out: cmd.OutOrStdout(), NoColor: true, TimeFormat: time.DateTime}
			for _, line := range lines[len(lines)-min(max(count, 0), len(lines)):] {
				if !a.asJSON {
					if _, err := readable.Write([]byte(line)); err == nil {
						continue
					}
				}
				fmt.Fprint(cmd.OutOrStdout(), line)
			}
			return nil
		},
	}
	cmd.Flags().IntVarP(&count, "lines", "n", 200, "how many lines to print")
	return cmd
}
