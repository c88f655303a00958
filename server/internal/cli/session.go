package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/internal/session"
)

func init() { register((*app).sessionCommand) }

func (a *app) sessionCommand() *cobra.Command {
	return group("session", "Keep separate sets of conventions and pins",
		a.sessionNewCommand(), a.sessionListCommand(), a.sessionUseCommand(), a.sessionRemoveCommand())
}

func (a *app) sessionNewCommand() *cobra.Command {
	var maxTokens int
	cmd := &cobra.Command{
		Use: "new [NAME]", Short: "Make an empty session and switch to it", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := a.projectFolder()
			if err == nil {
				err = folder.Create(cmd.Context())
			}
			if err != nil {
				return err
			}
			made, err := folder.NewSession(cmd.Context(), strings.Join(args, " "), maxTokens)
			if err != nil {
				return err
			}
			return a.print(cmd, made, func(out io.Writer) { fmt.Fprintln(out, "now using the new session", label(made)) })
		},
	}
	cmd.Flags().IntVar(&maxTokens, "max-tokens", session.DefaultMaxTokens, "the longest reply to ask a model for")
	return cmd
}

func (a *app) sessionListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the sessions; * marks the one in use",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			sessions, err := folder.Sessions()
			if sessions == nil {
				return err
			} else if err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "snek:", err)
			}
			return a.print(cmd, sessions, func(out io.Writer) {
				if len(sessions) == 0 {
					fmt.Fprintln(cmd.ErrOrStderr(), "no sessions: make one with `snek session new`")
				}
				writeSessions(out, sessions)
			})
		},
	}
}

func writeSessions(out io.Writer, sessions []session.Info) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer func() { _ = table.Flush() }()
	for _, s := range sessions {
		mark, content := " ", counted(s.Messages, "message")+", "+counted(s.Pins, "pin")
		if s.Active {
			mark = "*"
		}
		if s.Problem != "" {
			content = "! " + oneLine(s.Problem)
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\n", mark, oneLine(s.Name), oneLine(s.ID), content)
	}
}

func (a *app) sessionUseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "use NAME|ID", Short: "Switch to a session", Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			used, err := folder.Use(cmd.Context(), strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.print(cmd, used, func(out io.Writer) { fmt.Fprintln(out, "now using the session", label(used)) })
		},
	}
}

func (a *app) sessionRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rm NAME|ID", Aliases: []string{"remove"}, Short: "Delete a session, with its conventions and pins",
		Long: "Delete a session, with its conventions and pins. If it is in use, the session that changed last takes over.",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: a.completeSessions,
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			removed, next, err := folder.Remove(cmd.Context(), strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.print(cmd, map[string]any{"removed": removed, "switched_to": next}, func(out io.Writer) {
				if fmt.Fprintln(out, "removed the session", label(removed)); next != nil {
					fmt.Fprintln(out, "now using the session", label(*next))
				}
			})
		},
	}
}

func label(s session.Info) string {
	if s.Name == s.ID {
		return oneLine(s.ID)
	}
	return oneLine(s.Name + " (" + s.ID + ")")
}

func (a *app) completeSessions(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if folder, err := a.folder(); err == nil && len(args) == 0 {
		sessions, _ := folder.Sessions()
		for _, s := range sessions {
			names = append(names, cobra.CompletionWithDesc(oneLine(s.Name), oneLine(s.ID)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
