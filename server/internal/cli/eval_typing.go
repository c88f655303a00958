package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/privacy"
)

func init() { evalCommands = append(evalCommands, (*app).evalTypingCommand) }

type typingRow struct {
	Provider string `json:"provider"`
	replay.TypingScore
}

func (a *app) evalTypingCommand() *cobra.Command {
	var providers []string
	var name string
	var sample int
	var withProject bool
	cmd := &cobra.Command{
		Use: "typing TRACE", Short: "Score ghost text on recorded typing, or on retyping a file", Args: cobra.ExactArgs(1),
		Long: "Score ghost text. TRACE is recorded typing (.json or .json.gz, in the format of josephg/editing-traces), " +
			"or any source file, which is typed from top to bottom. A model gets about one request for each character.",
		Example: "  snek eval typing src/parser.rs\n  snek eval typing session.json.gz --name main.rs --provider ollama:qwen2.5-coder:1.5b-base",
		RunE: func(cmd *cobra.Command, args []string) error {
			if sample < 0 {
				return errors.New("--sample must be 0 or more")
			}
			contenders, err := a.contenders(engine.GhostText, providers)
			if err != nil {
				return err
			}
			trace, path, err := a.readTrace(cmd, args[0])
			if err != nil {
				return err
			}
			path = cmp.Or(name, path)
			if withProject {
				root, err := filepath.Abs(a.workspace("."))
				if err != nil {
					return err
				}
				for i := range contenders {
					contenders[i].Project, contenders[i].Hidden = root, filepath.Base(path)
				}
			}
			var rows []typingRow
			err = compare(cmd, contenders, "characters", func(label string, editor *replay.Editor, progress replay.Progress) error {
				score, err := editor.Typing(cmd.Context(), path, trace, sample, progress)
				rows = append(rows, typingRow{label, score})
				return err
			})
			if err != nil {
				return err
			}
			return a.print(cmd, map[string]any{"results": rows}, func(out io.Writer) { writeTyping(out, rows) })
		},
	}
	cmd.Flags().StringSliceVar(&providers, "provider", nil, providerFlagUsage)
	cmd.Flags().StringVar(&name, "name", "", "the name of the file that a recording types, which tells its language")
	cmd.Flags().IntVar(&sample, "sample", 2000, "score about this many characters; 0 scores them all")
	cmd.Flags().BoolVar(&withProject, "project", false, "let the providers draw on this workspace's other files")
	return cmd
}

// readTrace returns a trace, and a name for the file that it types.
func (a *app) readTrace(cmd *cobra.Command, file string) (trace replay.Trace, name string, err error) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(file), ".gz"))
	if extension != ".json" {
		content, err := readSource(file)
		if err == nil {
			settings, _ := a.ownSettings()
			err = a.refuseExcluded(cmd, file, settings.Privacy)
		}
		return replay.Retyping(content), filepath.Base(file), err
	}
	switch info, err := os.Stat(file); {
	case err != nil:
		return trace, "", err
	case !info.Mode().IsRegular() || info.Size() > replay.MaxTraceBytes:
		return trace, "", fmt.Errorf("%s is not a regular file of at most %d MiB", file, replay.MaxTraceBytes>>20)
	}
	raw, err := os.ReadFile(file)
	if err == nil {
		if trace, err = replay.ParseTrace(raw); err != nil {
			err = fmt.Errorf("%s: %w", file, err)
		}
	}
	return trace, "untitled", err
}

func (a *app) refuseExcluded(cmd *cobra.Command, file string, rules config.Privacy) error {
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	gate := privacy.NewGate(a.workspace(filepath.Dir(path)))
	if reason := gate.Check(cmd.Context(), path, privacy.NewFilter(rules.Exclude, rules.Allow)).Excluded; reason != "" {
		return fmt.Errorf("%s gets no suggestions: %s", file, reason)
	}
	return nil
}

func writeTyping(out io.Writer, rows []typingRow) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROVIDER\tSAVED\tUSEFUL\tSHOWN\tMEDIAN\tP95")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%.1f%%\t%.1f%%\t%d\t%.1f ms\t%.1f ms\n", row.Provider, 100*row.Saved, 100*row.Useful, row.Shown, row.Median, row.P95)
	}
	_ = table.Flush()
	fmt.Fprintf(out, "\nSaved: of %d non-blank characters, less a key for each accept. Useful: suggestions that gave something.\n", rows[0].Typed)
}
