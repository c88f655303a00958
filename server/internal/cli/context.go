package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"snek/server/internal/session"
)

func init() { register((*app).contextCommand) }

func (a *app) contextCommand() *cobra.Command {
	return group("context", "Pin code that models should always see", a.contextAddCommand(), a.contextListCommand(), a.contextRemoveCommand())
}

var (
	linesPattern = regexp.MustCompile(`(?s)^(.+):(\d{1,9})(?:[-–](\d{1,9}))?$`)
	// meantAsLines matches other spellings of a range, such as FILE:3:9 and FILE:3-.
	meantAsLines = regexp.MustCompile(`:[-–,.:L\d ]*$`)
)

// readLines reads FILE, FILE:LINE or FILE:FROM-TO. A file that really has such a name wins.
func readLines(arg string) (at session.Lines, err error) {
	name := arg
	if _, missing := os.Lstat(arg); missing != nil {
		if parts := linesPattern.FindStringSubmatch(arg); parts != nil {
			name = parts[1]
			at.First, _ = strconv.Atoi(parts[2])
			at.Last, _ = strconv.Atoi(cmp.Or(parts[3], parts[2]))
			if at.First < 1 || at.Last < at.First {
				return at, fmt.Errorf("%s: lines count from 1, and the first comes before the last", arg)
			}
		}
		if _, missing := os.Lstat(name); missing != nil && meantAsLines.MatchString(name) {
			return at, fmt.Errorf("%q is not FILE or FILE:FROM-TO, such as main.go:10-25", arg)
		}
	}
	at.Path, err = filepath.Abs(name)
	return at, err
}

// A listedPin has its lines as people count them: from 1, inclusive.
type listedPin struct {
	Number      int    `json:"number"`
	Path        string `json:"path"`
	URI         string `json:"uri"`
	From        int    `json:"from"`
	To          int    `json:"to"`
	Language    string `json:"language_id"`
	Description string `json:"description,omitempty"`
	Problem     string `json:"problem,omitempty"`
}

func listPin(number int, pin session.PinState) listedPin {
	listed := listedPin{
		Number: number, Path: pin.Name, URI: pin.URI, From: pin.StartLine + 1, To: pin.EndLine, Language: pin.Language, Description: pin.Description,
	}
	if pin.Problem != nil {
		listed.Problem = pin.Problem.Error()
	}
	return listed
}

func (p listedPin) String() string { return fmt.Sprintf("%s:%d-%d", oneLine(p.Path), p.From, p.To) }

func (a *app) contextAddCommand() *cobra.Command {
	var description string
	cmd := &cobra.Command{
		Use: "add FILE[:FROM-TO]...", Short: "Pin a file, or some of its lines",
		Long:    "Pin a file, or some of its lines. Lines count from 1, and both ends are included. A pin follows its code as the file changes.",
		Example: "  snek context add api/errors.go\n  snek context add store.go:40-72 -d 'How we write queries'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			added, err := a.pin(cmd.Context(), args, description)
			if err != nil {
				return err
			}
			return a.print(cmd, added, func(out io.Writer) {
				for _, pin := range added {
					fmt.Fprintln(out, "pinned", pin)
				}
			})
		},
	}
	cmd.Flags().StringVarP(&description, "description", "d", "", "tell the model why the code matters")
	_ = cmd.RegisterFlagCompletionFunc("description", cobra.NoFileCompletions)
	return cmd
}

// pin writes nothing unless all of args can be pinned.
func (a *app) pin(ctx context.Context, args []string, description string) ([]listedPin, error) {
	folder, err := a.projectFolder()
	if err != nil {
		return nil, err
	}
	pins := make([]session.NewPin, len(args))
	for i, arg := range args {
		at, err := readLines(arg)
		if err != nil {
			return nil, err
		}
		if pins[i], err = folder.Prepare(ctx, at, description); err != nil {
			return nil, err
		}
	}
	if _, err := folder.Init(ctx); err != nil {
		return nil, err
	}
	numbers, err := folder.AddPins(ctx, pins)
	if err != nil {
		return nil, err
	}
	added := make([]listedPin, len(pins))
	for i, pin := range pins {
		added[i] = listPin(numbers[i], pin.PinState)
	}
	return added, nil
}

func (a *app) pins(ctx context.Context) ([]listedPin, error) {
	folder, err := a.folder()
	if err != nil {
		return nil, err
	}
	pins, err := folder.Pins(ctx)
	listed := make([]listedPin, len(pins))
	for i, pin := range pins {
		listed[i] = listPin(i+1, pin)
	}
	return listed, err
}

func (a *app) contextListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the session's pins, where their code is now",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pins, err := a.pins(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(cmd, pins, func(out io.Writer) {
				if len(pins) == 0 {
					fmt.Fprintln(cmd.ErrOrStderr(), "no pins: add one with `snek context add`")
				}
				for _, pin := range pins {
					if fmt.Fprintf(out, "%3d  %s", pin.Number, pin); pin.Description != "" {
						fmt.Fprint(out, "  ", oneLine(pin.Description))
					}
					if fmt.Fprintln(out); pin.Problem != "" {
						fmt.Fprintln(out, "     !", pin.Problem)
					}
				}
			})
		},
	}
}

func (a *app) contextRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rm NUMBER|FILE[:FROM-TO]...", Aliases: []string{"remove"}, Short: "Remove pins",
		Long:    "Remove pins: by their numbers in the list, all those in a file, or those that touch some of its lines.",
		Example: "  snek context rm 2\n  snek context rm store.go:50",
		Args:    cobra.MinimumNArgs(1),
		ValidArgsFunction: func(cmd *cobra.Command, _ []string, _ string) (numbers []cobra.Completion, _ cobra.ShellCompDirective) {
			pins, _ := a.pins(cmd.Context())
			for _, pin := range pins {
				numbers = append(numbers, cobra.CompletionWithDesc(strconv.Itoa(pin.Number), pin.String()))
			}
			return numbers, cobra.ShellCompDirectiveKeepOrder
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			var (
				numbers []int
				places  []session.Lines
			)
			for _, arg := range args {
				if number, err := strconv.Atoi(arg); err == nil {
					numbers = append(numbers, number)
				} else if at, err := readLines(arg); err == nil {
					places = append(places, at)
				} else {
					return err
				}
			}
			removed, err := folder.RemovePins(cmd.Context(), numbers, places)
			if err != nil {
				return err
			}
			return a.printRemoved(cmd, removed, "pin")
		},
	}
}
