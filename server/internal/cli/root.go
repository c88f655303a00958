// Package cli is the snek command line: one file for each command.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
)

// An app is what every command shares: the build and the global flags.
type app struct {
	version      string
	workspaceDir string
	asJSON       bool
}

// commands holds the top-level commands. Each file registers its own.
var commands []func(*app) *cobra.Command

func register(more ...func(*app) *cobra.Command) { commands = append(commands, more...) }

func init() { register((*app).versionCommand) }

// Main runs the command line and returns its exit status.
func Main(version string) int {
	a := &app{version: version}
	root := &cobra.Command{
		Use:           "snek",
		Short:         "Tab completion and next-edit prediction for Neovim and any LSP editor",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&a.workspaceDir, "workspace-dir", "", "use this workspace instead of the one around the current folder")
	root.PersistentFlags().BoolVar(&a.asJSON, "json", false, "print JSON")
	_ = root.MarkPersistentFlagDirname("workspace-dir")
	for _, command := range commands {
		root.AddCommand(command(a))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "snek:", err)
		return 1
	}
	return 0
}

// workspace returns the workspace around start, unless --workspace-dir names one.
func (a *app) workspace(start string) string {
	if a.workspaceDir != "" {
		return a.workspaceDir
	}
	root, _ := endpoint.FindWorkspace(start)
	return root
}

// endpoint returns this build's endpoint for the workspace around start.
func (a *app) endpoint(start string) (endpoint.Endpoint, error) {
	self, err := os.Executable()
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	return endpoint.For(a.workspace(start), self)
}

// print writes value under --json, and otherwise lets plain write it for people.
func (a *app) print(cmd *cobra.Command, value any, plain func(out io.Writer)) error {
	if !a.asJSON {
		plain(cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print snek's version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.print(cmd, map[string]string{"version": a.version}, func(out io.Writer) { fmt.Fprintln(out, "snek", a.version) })
		},
	}
}
