package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"snek/server/internal/lsp"
)

func init() { register((*app).completeCommand) }

func (a *app) completeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "complete FILE:LINE:COL",
		Short:   "Print the suggestion at a place in a file",
		Long:    "Print the suggestion at a place in a file. Lines and columns count from 1; the cursor is before the character at COL.",
		Example: "  snek complete main.go:12:5",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := readPlace(args[0])
			if err != nil {
				return err
			}
			c, err := a.openPlace(cmd.Context(), at)
			if err != nil {
				return err
			}
			defer c.close()
			var result lsp.InlineResult
			if err := c.call(cmd.Context(), "snek/inline", at.params(), &result); err != nil {
				return err
			}
			if result.Excluded != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "snek: %s gets no suggestions: %s\n", at.path, result.Excluded)
			}
			return a.print(cmd, result, func(out io.Writer) {
				if result.Text != "" {
					fmt.Fprintln(out, result.Text)
				}
			})
		},
	}
}
