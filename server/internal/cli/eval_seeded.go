package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/internal/eval/seeded"
	"snek/server/internal/session"
)

func init() { evalCommands = append(evalCommands, (*app).evalRenamesCommand, (*app).evalFixesCommand) }

func (a *app) evalRenamesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "renames REPO", Short: "Score renames against a language server's own",
		Long: "Score renames. A declared name is changed, every next edit is accepted, and the result is compared with the language server's rename.\n" +
			"Half of the names are of methods and fields that share theirs with another symbol. No file is written.",
		Example: "  snek eval renames . --count 50 --mode server,late,none",
	}
	named := cmd.Flags().StringSlice("mode", []string{"server", "none"}, "editors to score: server, as Neovim; late, which asks only after the change; none, with no server")
	var modes []seeded.Mode
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, mode := range *named {
			if modes = append(modes, seeded.Mode(mode)); !slices.Contains([]seeded.Mode{seeded.Early, seeded.Late, seeded.None}, seeded.Mode(mode)) {
				return fmt.Errorf("--mode %s: use server, late or none", mode)
			}
		}
		return nil
	}
	return seededCommand(a, cmd, func(o seeded.Options) ([]seeded.RenameScore, error) { return seeded.Renames(cmd.Context(), o, modes) },
		"MODE\tPRECISION\tRECALL\tRENAMES\tSHARED\tEXACT\tLINES", func(s seeded.RenameScore) string {
			return fmt.Sprintf("%s\t%.1f%%\t%.1f%%\t%d\t%d\t%d\t%d", s.Mode, 100*s.Precision, 100*s.Recall, s.Renames, s.Shared, s.Exact, s.Lines)
		})
}

func (a *app) evalFixesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fixes REPO", Short: "Score the fixes for removed imports and misspelt names",
		Long:    "Score fixes. A line is typed with a name that is not imported, or is misspelt, and the first next edit is accepted. No file is written.",
		Example: "  snek eval fixes . --server 'basedpyright-langserver --stdio'",
	}
	return seededCommand(a, cmd, func(o seeded.Options) ([]seeded.FixScore, error) { return seeded.Fixes(cmd.Context(), o) },
		"KIND\tMENDED\tWRONG\tFAULTS", func(s seeded.FixScore) string {
			return fmt.Sprintf("%s\t%.1f%%\t%.1f%%\t%d", s.Kind, 100*s.Mended, 100*s.Wrong, s.Faults)
		})
}

// seededCommand gives a command the flags of a seeded score, and has it print the scores as a table.
func seededCommand[Score any](a *app, cmd *cobra.Command, score func(seeded.Options) ([]Score, error), heading string, row func(Score) string) *cobra.Command {
	var options seeded.Options
	cmd.Flags().IntVar(&options.Count, "count", 200, "how many changes to make")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the seed of the random draw")
	cmd.Flags().StringVar(&options.Language, "language", "", "the language to score, such as python (default: that of most of the code)")
	cmd.Flags().StringVar(&options.Server, "server", "", "the language server's command (default: gopls, pyright or typescript-language-server)")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Count < 1 {
			return errors.New("--count must be 1 or more")
		}
		if options.Root, err = repositoryAt(args[0]); err != nil {
			return err
		}
		settings, _ := session.Open(options.Root).Settings()
		bar := newProgressBar(cmd.ErrOrStderr(), cmd.Name())
		options.Privacy, options.Progress = settings.Privacy, func(done, total int) { bar.show("builtin", done, total) }
		scores, err := score(options)
		if bar.finish(); err != nil {
			return err
		}
		return a.print(cmd, map[string]any{"results": scores}, func(out io.Writer) {
			table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, heading)
			for _, s := range scores {
				fmt.Fprintln(table, row(s))
			}
			_ = table.Flush()
			fmt.Fprintln(out, "\nWith --json, each miss is listed.")
		})
	}
	return cmd
}
