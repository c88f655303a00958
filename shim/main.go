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

const usage = `Usage: snek-shim [--workspace-dir DIR] [--once] [--stdio]

Connects an editor to the snek daemon of its workspace, speaking LSP on standard
input and output. Name it as a language server in your editor's settings.

  --workspace-dir DIR  the workspace (default: the nearest folder upward that
                       holds .snek/ or is a version-control root)
  --once               exit when the daemon does, instead of starting another
  --stdio              accepted for editors that pass it; changes nothing
`

func main() {
	flags := flag.NewFlagSet("snek-shim", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	root := flags.String("workspace-dir", "", "")
	once := flags.Bool("once", false, "")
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
		if err := run(*root, *once); err != nil {
			fmt.Fprintln(os.Stderr, "snek-shim:", err)
			os.Exit(1)
		}
	}
}

func run(root string, once bool) error {
	if root == "" {
		root, _ = endpoint.FindWorkspace(".")
	}
	first, err := connect(root)
	if err != nil {
		return err
	}
	if once {
		relay(first)
	} else {
		resume(first, func() (socket, error) { return connect(root) })
	}
	return nil
}

// connect looks the daemon's program up each time, as an upgrade may have replaced it.
func connect(root string) (socket, error) {
	binary, err := findDaemon()
	if err != nil {
		return socket{}, err
	}
	daemon, err := endpoint.For(root, binary)
	if err != nil {
		return socket{}, err
	}
	conn, err := daemon.Connect(context.Background())
	if err != nil {
		return socket{}, err
	}
	if err := endpoint.WriteHello(conn); err != nil {
		_ = conn.Close()
		return socket{}, fmt.Errorf("the daemon closed the connection (%w): see %s", err, daemon.Log)
	}
	return takeBlocking(conn)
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
