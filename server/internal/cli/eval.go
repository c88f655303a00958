package cli

import "github.com/spf13/cobra"

// evalCommands holds the commands below eval. Each file appends its own.
var evalCommands []func(*app) *cobra.Command

func init() { register((*app).evalCommand) }

func (a *app) evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "eval", Short: "Measure how well a provider predicts", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, command := range evalCommands {
		cmd.AddCommand(command(a))
	}
	return cmd
}
