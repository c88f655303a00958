// Package nvimui drives a real Neovim as its user interface: it sends keys, keeps the screen and
// notes when each frame was painted.
package nvimui

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/neovim/go-client/msgpack/rpc"
)

// callTimeout bounds a call. Neovim holds most calls back while it waits for a key, as it does
// after `f` or at a hit-enter prompt.
const callTimeout = 30 * time.Second

// Options says how to start Neovim.
type Options struct {
	// Program defaults to the nvim on PATH.
	Program string
	Args    []string
	Dir     string
	// Env is the whole environment; nil inherits ours.
	Env []string
	// Width and Height default to 120 by 40 cells.
	Width, Height int
}

// Editor is a running Neovim. Its methods are safe for concurrent use.
type Editor struct {
	*film
	cmd      *exec.Cmd
	endpoint *rpc.Endpoint
	exited   chan struct{}
	drawn    chan struct{}
}

// Start runs Neovim, with no swap or ShaDa file, and attaches to it. Neovim reads its
// configuration after Start returns.
func Start(opts Options) (*Editor, error) {
	args := append([]string{"--embed", "-n", "-i", "NONE"}, opts.Args...)
	cmd := exec.Command(cmp.Or(opts.Program, "nvim"), args...)
	cmd.Dir, cmd.Env = opts.Dir, opts.Env
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	endpoint, err := rpc.NewEndpoint(stdout, stdin, stdin, rpc.WithLogf(func(string, ...any) {}))
	if err != nil {
		return nil, err
	}
	e := &Editor{film: newFilm(), cmd: cmd, endpoint: endpoint, exited: make(chan struct{}), drawn: make(chan struct{}, 1)}
	if err := endpoint.Register("redraw", newGrid(e.add).redraw); err != nil {
		return nil, err
	}
	if err := endpoint.Register("drawn", func() { e.drawn <- struct{}{} }); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start Neovim: %w", err)
	}
	go func() {
		// Both errors only say how Neovim ended; pending calls report that.
		_ = endpoint.Serve()
		_ = cmd.Wait()
		close(e.exited)
	}()

	features := map[string]any{"rgb": true, "ext_linegrid": true, "ext_hlstate": true}
	if err := e.Call("nvim_ui_attach", nil, cmp.Or(opts.Width, 120), cmp.Or(opts.Height, 40), features); err != nil {
		e.Kill()
		return nil, err
	}
	return e, nil
}

// Call invokes a function of Neovim's API and decodes its value into result, which may be nil.
func (e *Editor) Call(method string, result any, args ...any) error {
	select {
	case call := <-e.endpoint.Go(method, nil, result, args...).Done:
		if call.Err != nil {
			return fmt.Errorf("%s: %w", method, call.Err)
		}
		return nil
	case <-time.After(callTimeout):
		return fmt.Errorf("%s: Neovim did not answer within %s", method, callTimeout)
	}
}

// Lua runs a chunk, which receives args as `...`.
func (e *Editor) Lua(chunk string, result any, args ...any) error {
	return e.Call("nvim_exec_lua", result, chunk, append([]any{}, args...))
}

// Redraw returns the screen as Neovim has it now. Screen may be older, because the answer to a call
// can overtake the frames that were sent before it. A notification cannot.
func (e *Editor) Redraw() (*Frame, error) {
	if err := e.Lua(`vim.cmd.redraw() vim.rpcnotify(vim.api.nvim_list_uis()[1].chan, "drawn")`, nil); err != nil {
		return nil, err
	}
	select {
	case <-e.drawn:
		return e.Screen(), nil
	case <-time.After(callTimeout):
		return nil, fmt.Errorf("no frame within %s", callTimeout)
	}
}

// Press queues keys, in Neovim's notation, as one burst. It returns the time of sending and does
// not wait for the keys to take effect.
func (e *Editor) Press(keys string) (time.Time, error) {
	sent := time.Now()
	return sent, e.endpoint.Notify("nvim_input", keys)
}

// Mode returns Neovim's mode and whether it is waiting for a key. It answers even then.
func (e *Editor) Mode() (mode string, blocking bool, err error) {
	var reply struct {
		Mode     string `msgpack:"mode"`
		Blocking bool   `msgpack:"blocking"`
	}
	err = e.Call("nvim_get_mode", &reply)
	return reply.Mode, reply.Blocking, err
}

// Quit leaves as a user would, without saving. If Neovim stays, Quit kills it and says so.
func (e *Editor) Quit() error {
	// A failed write means that Neovim has gone already.
	_, _ = e.Press(`<C-\><C-N>:qall!<CR>`)
	select {
	case <-e.exited:
		return nil
	case <-time.After(callTimeout):
		e.Kill()
		return errors.New("killed Neovim, which ignored :qall")
	}
}

// Kill ends Neovim with SIGKILL and waits for it. It does nothing if Neovim has gone.
func (e *Editor) Kill() {
	_ = e.cmd.Process.Kill()
	<-e.exited
}
