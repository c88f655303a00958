// Command demo opens Neovim with snek on a throwaway copy of a sample project. With no terminal it
// types for itself and prints the screen.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"snek/server/e2e/sandbox"
)

var (
	//go:embed sample
	sample embed.FS
	//go:embed init.lua
	initLua string
)

// The file that the demo opens, and what the hint in init.lua says to type.
const (
	sampleFile = "garden.py"
	hintedKeys = "plant"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	box, err := sandbox.New("bin")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	project, err := fs.Sub(sample, "sample")
	if err != nil {
		return err
	}
	if err := os.CopyFS(box.Workspace, project); err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return open(ctx, box)
	}
	return play(ctx, box)
}

// open hands the terminal to Neovim until the user quits.
func open(ctx context.Context, box *sandbox.Sandbox) error {
	for _, name := range []string{"TERM", "TERMINFO", "TERMINFO_DIRS", "COLORTERM", "TERM_PROGRAM", "TMUX"} {
		if value, ok := os.LookupEnv(name); ok {
			box.Env[name] = value
		}
	}
	args, err := box.NeovimArgs(initLua)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, sandbox.Neovim(), append(args, "-n", sampleFile)...)
	cmd.Dir, cmd.Env = box.Workspace, box.Environ()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// SIGTERM lets Neovim restore the terminal.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd.Run()
}
