package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/session"
)

func init() { evalCommands = append(evalCommands, (*app).evalCommitsCommand) }

type commitsRow struct {
	Provider string `json:"provider"`
	replay.EditScore
}

func (a *app) evalCommitsCommand() *cobra.Command {
	var providers []string
	var revision string
	var count int
	cmd := &cobra.Command{
		Use: "commits REPO", Short: "Score next edits on a repository's history", Args: cobra.ExactArgs(1),
		Long:    "Score next edits. Each commit is made again, change by change, and after each the providers are asked for the next.",
		Example: "  snek eval commits . --count 100 --provider local:sweep-next-edit-1.5b",
		RunE: func(cmd *cobra.Command, args []string) error {
			if count < 1 {
				return errors.New("--count must be 1 or more")
			}
			root, err := repositoryAt(args[0])
			if err != nil {
				return err
			}
			contenders, err := a.contenders(engine.NextEdit, providers)
			if err != nil {
				return err
			}
			settings, _ := session.Open(root).Settings()
			revisions, err := replay.ReadCommits(cmd.Context(), root, revision, count, settings.Privacy)
			if err != nil {
				return err
			}
			var rows []commitsRow
			err = compare(cmd, contenders, "files", func(label string, editor *replay.Editor, progress replay.Progress) error {
				score, err := editor.Commits(cmd.Context(), revisions, progress)
				rows = append(rows, commitsRow{label, score})
				return err
			})
			if err != nil {
				return err
			}
			return a.print(cmd, map[string]any{"results": rows}, func(out io.Writer) { writeCommits(out, rows) })
		},
	}
	cmd.Flags().StringSliceVar(&providers, "provider", nil, providerFlagUsage)
	cmd.Flags().StringVar(&revision, "revision", "HEAD", "the last commit to replay")
	cmd.Flags().IntVar(&count, "count", 50, "how many commits to replay")
	return cmd
}

// repositoryAt returns the root of the workspace that holds a folder. The exclusions are that workspace's, wherever the command runs.
func repositoryAt(folder string) (string, error) {
	root, err := filepath.Abs(folder)
	if info, absent := os.Stat(root); err != nil || absent != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", folder)
	}
	root, _ = endpoint.FindWorkspace(root)
	return root, nil
}

func writeCommits(out io.Writer, rows []commitsRow) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROVIDER\tRECALL\tPRECISION\tOFFERED\tMEDIAN\tP95")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%.1f%%\t%.1f%%\t%d\t%.1f ms\t%.1f ms\n", row.Provider, 100*row.Recall, 100*row.Precision, row.Offered, row.Median, row.P95)
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nRecall: of %d changes, those predicted exactly. Precision: offers that were right.\n", rows[0].Changes)
}
