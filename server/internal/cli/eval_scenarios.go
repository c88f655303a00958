package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/eval/scenario"
	"snek/server/internal/session"
)

func init() { evalCommands = append(evalCommands, (*app).evalScenariosCommand) }

func (a *app) evalScenariosCommand() *cobra.Command {
	var providers, targets []string
	var recorded bool
	cmd := &cobra.Command{
		Use: "scenarios DIR", Short: "Score next edits on a folder of scenarios", Args: cobra.ExactArgs(1),
		Long: "Score next edits on the NAME.txtar scenarios in a folder: those of the provider in the settings,\n" +
			"or with --recorded the replies in NAME/TARGET.ndjson, which needs no model.",
		Example: "  snek eval scenarios scenarios --provider zeta-2\n  snek eval scenarios scenarios --recorded --target zeta,mercuryapi",
		RunE: func(cmd *cobra.Command, args []string) error {
			scenarios, err := scenario.Load(args[0])
			if err != nil {
				return err
			}
			var results []scenario.Result
			if recorded || len(targets) > 0 {
				results, err = scoreRecorded(args[0], targets, scenarios)
			} else {
				results, err = a.scoreLive(cmd, providers, scenarios)
			}
			if err == nil {
				err = a.print(cmd, map[string]any{"results": results}, func(out io.Writer) { writeScenarios(out, results) })
			}
			if err == nil && slices.ContainsFunc(results, func(r scenario.Result) bool { return len(r.Faults) > 0 }) {
				return errors.New("some recorded replies were decoded wrongly")
			}
			return err
		},
	}
	cmd.Flags().StringSliceVar(&providers, "provider", nil, providerFlagUsage)
	cmd.Flags().BoolVar(&recorded, "recorded", false, "score the recorded replies instead of asking a provider")
	cmd.Flags().StringSliceVar(&targets, "target", nil, "score only these targets' recorded replies")
	cmd.MarkFlagsMutuallyExclusive("provider", "recorded")
	cmd.MarkFlagsMutuallyExclusive("provider", "target")
	return cmd
}

func scoreRecorded(dir string, wanted []string, scenarios []scenario.Scenario) ([]scenario.Result, error) {
	targets := scenario.Targets(dir, scenarios)
	if len(targets) == 0 {
		return nil, fmt.Errorf("%s holds no recorded replies: each is a NAME/TARGET.ndjson file", dir)
	}
	if len(wanted) == 0 {
		wanted = targets
	}
	var results []scenario.Result
	for _, name := range wanted {
		at := slices.IndexFunc(targets, func(target string) bool { return strings.EqualFold(target, name) })
		if at < 0 {
			return nil, fmt.Errorf("no replies of %q are recorded: use one of %s", name, strings.Join(targets, ", "))
		}
		result, err := scenario.Recorded(dir, targets[at], scenarios)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// scoreLive scores the built-in predictor and each model alone. Where only ghost text has a model, that is asked.
func (a *app) scoreLive(cmd *cobra.Command, providers []string, scenarios []scenario.Scenario) ([]scenario.Result, error) {
	settings, problems := session.Open(a.workspace(".")).Settings()
	for _, problem := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), "snek:", problem)
	}
	goal := engine.NextEdit
	if len(providers) == 0 && settings.Edit.Provider == "" && settings.Provider != "builtin" {
		goal = engine.GhostText
	}
	contenders, err := a.contenders(goal, providers)
	if err != nil {
		return nil, err
	}
	contenders = append(contenders[:1], slices.DeleteFunc(contenders[1:], func(c contender) bool { return !c.ModelOnly })...)
	var results []scenario.Result
	err = compare(cmd, contenders, "scenarios", func(label string, editor *replay.Editor, progress replay.Progress) error {
		result, err := scenario.Live(cmd.Context(), editor, goal, scenarios, progress)
		result.Target = label
		results = append(results, result)
		return err
	})
	return results, err
}

func writeScenarios(out io.Writer, results []scenario.Result) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tSCORE\tLITERAL\tCHRF\tSHOW\tQUIET\tCASES")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%.1f\t%.0f%%\t%.0f%%\t%d\n", r.Target, r.Score, r.Literal, r.ChrF, 100*r.Show, 100*r.Quiet, len(r.Cases))
	}
	_ = table.Flush()
	fmt.Fprintln(out, "\nChrF: likeness to the expected change. Show: wanted suggestions that came. Quiet: unwanted ones that did not.")
	fmt.Fprintln(out, "Literal: the score if a stray blank line at the end of an expected text counts as a wanted change.")
	replies, faults := 0, 0
	for _, r := range results {
		replies, faults = replies+r.Replies, faults+len(r.Faults)
		for _, fault := range r.Faults {
			fmt.Fprintf(out, "%s: %s\n", r.Target, fault)
		}
		for _, c := range r.Cases {
			if c.Error != "" {
				fmt.Fprintf(out, "%s: %s is left out: %s\n", r.Target, c.Scenario, c.Error)
			}
		}
	}
	if replies > 0 {
		fmt.Fprintf(out, "Decoded %d replies, %d of them with a marker, a fence or an unintended deletion.\n", replies, faults)
	}
}
