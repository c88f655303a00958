package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/internal/git"
	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

func init() { evalCommands = append(evalCommands, (*app).evalMasksCommand) }

type maskReport struct {
	Lines int `json:"lines"`
	// Masked holds "path:line: text" for each line with a mask, as a model would see it.
	Masked []string `json:"masked"`
}

func (a *app) evalMasksCommand() *cobra.Command {
	return &cobra.Command{
		Use: "masks FOLDER...", Short: "List the lines in which a secret would be masked", Args: cobra.MinimumNArgs(1),
		Long: "List the lines in which a secret would be masked, in the text files that git does not ignore, and their rate.",
		RunE: func(cmd *cobra.Command, folders []string) error {
			report := maskReport{Masked: []string{}}
			for _, folder := range folders {
				root, err := filepath.Abs(folder)
				if err != nil {
					return err
				}
				names, err := git.ListFiles(cmd.Context(), root)
				if err != nil {
					return err
				}
				for _, name := range names {
					report.add(filepath.Join(folder, name))
				}
			}
			return a.print(cmd, report, func(out io.Writer) {
				for _, line := range report.Masked {
					fmt.Fprintf(out, "%.200s\n", line)
				}
				fmt.Fprintf(out, "%d of %d lines masked: %.2f in 10,000\n", len(report.Masked), report.Lines, 1e4*float64(len(report.Masked))/float64(max(report.Lines, 1)))
			})
		},
	}
}

func (r *maskReport) add(path string) {
	const maxFileBytes = 1 << 20
	source, err := jsonfile.ReadText(path, maxFileBytes)
	if err != nil {
		return // It is no text that a prompt would hold.
	}
	masked, at, number := privacy.Mask(source), 0, 0
	for line := range strings.Lines(masked) {
		if number++; line != source[at:at+len(line)] {
			r.Masked = append(r.Masked, fmt.Sprintf("%s:%d: %s", path, number, strings.TrimSpace(line)))
		}
		at += len(line)
	}
	r.Lines += number
}
