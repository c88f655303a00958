package cli

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/stats"
)

type statsReport struct {
	File  string     `json:"file"`
	Since time.Time  `json:"since,omitzero"`
	Rows  []statsRow `json:"rows"`
}

type statsRow struct {
	stats.Row
	MedianMS float64 `json:"latency_median_ms"`
	P95MS    float64 `json:"latency_p95_ms"`
}

func init() { register((*app).statsCommand) }

func (a *app) statsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stats", Short: "Show what became of suggestions, in all workspaces", Args: cobra.NoArgs,
		Long: "Show how many suggestions were shown, accepted, rejected and ignored, for each provider.\n" +
			"The counts never leave this machine. Delete the file that is named to start afresh.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			running, _ := endpoint.Running(a.workspace("."))
			for _, at := range running {
				if err := askDaemon(cmd.Context(), at, stats.SaveMethod, nil, nil); err != nil {
					fmt.Fprintln(cmd.ErrOrStderr(), "snek: this workspace's latest counts are missing:", err)
				}
			}
			totals, err := stats.Read(endpoint.StateDir())
			if err != nil {
				return err
			}
			report := statsReport{File: stats.Path(endpoint.StateDir()), Since: totals.Since, Rows: []statsRow{}}
			for _, row := range totals.Rows {
				median, p95 := row.Latency(0.5), row.Latency(0.95)
				row.Latencies = nil
				report.Rows = append(report.Rows, statsRow{row, float64(median.Microseconds()) / 1000, float64(p95.Microseconds()) / 1000})
			}
			return a.print(cmd, report, report.write)
		},
	}
}

func (r statsReport) write(out io.Writer) {
	if len(r.Rows) == 0 {
		fmt.Fprintln(out, "No suggestion has been shown yet.")
		return
	}
	wait := func(ms float64) string {
		if ms == 0 {
			return "-"
		}
		return fmt.Sprintf("%g ms", ms)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "provider\tkind\tshown\taccepted\trejected\tignored\tcharacters saved\tmedian wait\tp95 wait")
	for _, row := range r.Rows {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d (%d%%)\t%d\t%d\t%d\t%s\t%s\n", row.Provider, row.Kind, row.Shown,
			row.Accepted, 100*row.Accepted/max(row.Shown, 1), row.Rejected, row.Ignored, row.Characters, wait(row.MedianMS), wait(row.P95MS))
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nSince %s, kept in %s\n", r.Since.Format(time.DateOnly), r.File)
}
