package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/internal/session"
)

func init() { register((*app).trustCommand) }

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use: "trust", Short: "Let this workspace's .snek folder choose where your code is sent", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Let this workspace's .snek folder set endpoints, models, key variables and commands, raise budgets, lift exclusions,\n" +
			"and name files outside the workspace. Read the folder first: trust also covers whatever a later checkout brings.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			held := heldBack(folder)
			if revoke {
				held, err = nil, folder.Distrust()
			} else {
				err = folder.Trust()
			}
			if err != nil {
				return err
			}
			return a.print(cmd, map[string]any{"workspace": folder.Root(), "trusted": !revoke}, func(out io.Writer) {
				if revoke {
					fmt.Fprintln(out, folder.Root(), "is not trusted")
				} else {
					fmt.Fprintln(out, folder.Root(), "is trusted; `snek trust --revoke` undoes this")
				}
				if len(held) > 0 {
					fmt.Fprintln(out, ".snek/config.json now sets:", strings.Join(held, ", "))
				}
			})
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "stop trusting the workspace")
	return cmd
}

// heldBack names the settings that wait for trust.
func heldBack(folder session.Folder) (names []string) {
	_, problems := folder.Settings()
	for _, problem := range problems {
		if name, _, waits := strings.Cut(problem.Message, " is ignored until you run `snek trust`"); waits {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}
