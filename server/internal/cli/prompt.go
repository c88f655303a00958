package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/internal/lsp"
)

// unescapeHTML undoes what the way from the daemon does to a body's JSON.
var unescapeHTML = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func init() { register((*app).promptCommand) }

func (a *app) promptCommand() *cobra.Command {
	var edit bool
	command := &cobra.Command{
		Use:   "prompt FILE:LINE:COL",
		Short: "Show what a model would be sent at a place in a file",
		Long: "Show what a model would be sent at a place in a file, with each source's size and what was dropped or masked. " +
			"Nothing is sent. Lines and columns count from 1; the cursor is before the character at COL.",
		Example: "  snek prompt main.go:12:5\n  snek prompt --edit --json main.go:12:5",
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
			var result lsp.PromptResult
			if err := c.ask(cmd.Context(), "snek/prompt", lsp.PromptParams{URI: at.params().URI, Position: at.Position, Edit: edit}, &result); err != nil {
				return err
			}
			result.Body = []byte(unescapeHTML.Replace(string(result.Body)))
			return a.print(cmd, result.Prompt, func(out io.Writer) { fmt.Fprint(out, result.Text) })
		},
	}
	command.Flags().BoolVar(&edit, "edit", false, "show the next-edit prompt, and not that of ghost text")
	return command
}
