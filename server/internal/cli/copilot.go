package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"snek/server/internal/provider/copilot"
	"snek/server/internal/session"
)

func init() { register((*app).copilotCommand) }

func (a *app) copilotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "copilot", Short: "Sign in to GitHub Copilot, or out of it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		&cobra.Command{Use: "signin", Short: "Sign in with a code that you enter on github.com", Args: cobra.NoArgs, RunE: a.copilotSignIn},
		&cobra.Command{Use: "signout", Short: "Make Copilot's server forget your account", Args: cobra.NoArgs, RunE: a.copilotSignOut},
	)
	return cmd
}

func (a *app) copilotSignIn(cmd *cobra.Command, _ []string) error {
	user, err := copilot.SignIn(cmd.Context(), a.copilotServer(cmd), func(code, page string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Open %s and enter the code %s\n", page, code)
	})
	if err != nil {
		return err
	}
	return a.print(cmd, map[string]string{"user": user}, func(out io.Writer) { fmt.Fprintln(out, "Signed in as", user) })
}

func (a *app) copilotSignOut(cmd *cobra.Command, _ []string) error {
	if err := copilot.SignOut(cmd.Context(), a.copilotServer(cmd)); err != nil {
		return err
	}
	return a.print(cmd, map[string]any{"user": nil}, func(out io.Writer) { fmt.Fprintln(out, "Signed out") })
}

// copilotServer returns the command that the settings name, and reports those that were left out.
func (a *app) copilotServer(cmd *cobra.Command) string {
	settings, problems := session.Open(a.workspace(".")).Settings()
	for _, problem := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), "snek:", problem)
	}
	return settings.Edit.CopilotCommand
}
