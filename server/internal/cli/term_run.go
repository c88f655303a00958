package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"snek/server/endpoint"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
	"snek/server/internal/terminal/runner"
	"snek/server/internal/terminal/shell"
)

// terminalVariable holds, for the programs in a recorded terminal, its ID.
const terminalVariable = "SNEK_TERMINAL"

func (a *app) termRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run [-- COMMAND [ARG]...]", Short: "Run your shell, or one command, in a recorded terminal", DisableFlagsInUseLine: true,
	}
	name := cmd.Flags().String("name", "", "a name to read the terminal by")
	cmd.Flags().SetInterspersed(false)
	cmd.RunE = func(_ *cobra.Command, argv []string) error {
		result, err := a.runTerminal(*name, argv)
		if err = errors.Join(result.WriteError, err); err != nil {
			fmt.Fprintln(os.Stderr, "snek:", err)
		}
		if result.Interrupted {
			// A shell leaves a loop or a script only if its command has died of the interrupt.
			signal.Reset(os.Interrupt)
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
			time.Sleep(time.Second)
		}
		os.Exit(result.Status)
		return nil
	}
	return cmd
}

// runTerminal returns the status to exit with, which for a program that cannot start is what a shell would give.
func (a *app) runTerminal(name string, argv []string) (runner.Result, error) {
	// The workspace is settled now: a .git or .snek made later must not move the terminal to another.
	if _, err := a.endpoint("."); err != nil {
		return runner.Result{Status: 1}, err
	}
	a.workspaceDir = a.workspace(".")
	// Between two pipes a shell runs its input as a script, unless it is told to prompt.
	mayPrompt := term.IsTerminal(syscall.Stdin) || term.IsTerminal(syscall.Stdout) || slices.ContainsFunc(argv, shell.ForcesPrompt)
	isShell := len(argv) == 0 || mayPrompt && shell.IsInteractive(argv)
	if len(argv) == 0 {
		argv = []string{cmp.Or(os.Getenv("SHELL"), "/bin/sh")}
	}
	id := fmt.Sprintf("term-%d", os.Getpid())
	program := exec.Command(argv[0], argv[1:]...)
	program.Env = append(program.Environ(), terminalVariable+"="+id)
	options := record.Options{Place: here()}
	options.Cols, options.Rows = runner.Size()
	if isShell {
		dir, err := os.MkdirTemp("", "snek-shell")
		if err != nil {
			return runner.Result{Status: 1}, err
		}
		defer os.RemoveAll(dir)
		if err := shell.Integrate(program, dir); err != nil {
			return runner.Result{Status: 1}, err
		}
	} else {
		options.Command = commandLine(argv)
	}

	opening := terminal.Opening{Terminal: id, Name: cmp.Or(name, options.Command, filepath.Base(argv[0]))}
	feed := startFeed(opening, options, func() (endpoint.Endpoint, error) { return a.endpoint(".") })
	result, err := runner.Run(program, isShell, feed)
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return runner.Result{Status: 127}, err
	case err != nil:
		return runner.Result{Status: 126}, err
	}
	return result, feed.finish(result.Status)
}

func here() record.Place {
	cwd, _ := os.Getwd()
	hostname, _ := os.Hostname()
	return record.Place{Cwd: cwd, Hostname: hostname, Username: cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"))}
}

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = shell.Quote(arg)
	}
	return strings.Join(words, " ")
}
