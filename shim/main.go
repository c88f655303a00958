// Command snek-shim is the language server that an editor runs. It joins its
// standard streams to the workspace's daemon, which it starts if need be.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"snek/server/endpoint"
)

const usage = `Usage: snek-shim [--workspace-dir DIR] [--stdio]

Connects an editor to the snek daemon of its workspace, speaking LSP on standard
input and output. Name it as a language server in your editor's settings.

  --workspace-dir DIR  the workspace (default: the nearest folder upward that
                       holds .snek/ or is a version-control root)
  --stdio              accepted for editors that pass it; changes nothing
`

func main() {
	flags := flag.NewFlagSet("snek-shim", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	root := flags.String("workspace-dir", "", "")
	flags.Bool("stdio", false, "")
	err := flags.Parse(os.Args[1:])
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case err != nil:
		fmt.Fprintf(os.Stderr, "snek-shim: %v: see snek-shim --help\n", err)
		os.Exit(2)
	default:
		if err := run(*root); err != nil {
			fmt.Fprintln(os.Stderr, "snek-shim:", err)
			os.Exit(1)
		}
	}
}

func run(root string) error {
	if root == "" {
		root, _ = endpoint.FindWorkspace(".")
	}
	binary, err := findDaemon()
	if err != nil {
		return err
	}
	daemon, err := endpoint.For(root, binary)
	if err != nil {
		return err
	}
	conn, err := daemon.Connect(context.Background())
	if err != nil {
		return err
	}
	if err := endpoint.WriteHello(conn); err != nil {
		return fmt.Errorf("the daemon closed the connection (%w): see %s", err, daemon.Log)
	}
	return relay(conn)
}

// findDaemon prefers the snek that was built with this shim to one on PATH.
func findDaemon() (string, error) {
	if self, err := os.Executable(); err == nil {
		if self, err = filepath.EvalSymlinks(self); err == nil {
			if sibling, err := exec.LookPath(filepath.Join(filepath.Dir(self), "snek")); err == nil {
				return sibling, nil
			}
		}
	}
	if onPath, err := exec.LookPath("snek"); err == nil {
		return onPath, nil
	}
	return "", errors.New("no snek program beside snek-shim or on PATH: run `make build` in snek's folder")
}
