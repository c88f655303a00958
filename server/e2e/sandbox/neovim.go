package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/nvimui"
)

// GhostGroup is the highlight group of ghost text. Frames name it only while it is not a link.
const GhostGroup = "SnekGhost"

// Neovim returns the editor to run: $NVIM_BIN, which the Makefile sets, or the one on PATH.
func Neovim() string {
	return cmp.Or(os.Getenv("NVIM_BIN"), "nvim")
}

// NeovimArgs puts the plugin on 'runtimepath' and makes init, which is Lua, the user's configuration.
func (s *Sandbox) NeovimArgs(init string) ([]string, error) {
	file, err := os.CreateTemp(s.Root, "init*.lua")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Python's file type would start an interpreter to look for a provider, which takes longer than most tests.
	_, err = fmt.Fprintf(file, "vim.g.loaded_python3_provider = 0\nvim.opt.runtimepath:prepend(%q)\n%s\n", s.Plugin, init)
	return []string{"-u", file.Name()}, err
}

// StartNeovim runs the editor in the workspace. Of opts it keeps the arguments and the size.
func (s *Sandbox) StartNeovim(init string, opts nvimui.Options) (*nvimui.Editor, error) {
	args, err := s.NeovimArgs(init)
	if err != nil {
		return nil, err
	}
	opts.Program, opts.Args, opts.Dir, opts.Env = Neovim(), append(args, opts.Args...), s.Workspace, s.Environ()
	return nvimui.Start(opts)
}

// AwaitDaemon waits until an editor's plugin has reached the daemon.
func AwaitDaemon(editor *nvimui.Editor) error {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var connected bool
		if err := editor.Lua(`return require("snek").status().connected == true`, &connected); connected || err != nil {
			return err
		}
	}
	return errors.New("the plugin never reached the daemon")
}

// UseModel makes a mock the fill-in-the-middle model of the programs that are started from now on.
func (s *Sandbox) UseModel(model *mockmodel.Server) {
	s.Env["SNEK_PROVIDER"] = "fim"
	s.Env["SNEK_MODEL"] = mockmodel.Model
	s.Env["SNEK_API_BASE_URL"] = model.URL
}
