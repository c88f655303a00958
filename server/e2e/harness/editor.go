package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

// Config is a user's Neovim. The zero Config edits an empty main.py with snek's defaults.
type Config struct {
	// File is opened at start. Text, if not empty, is written to it first.
	File, Text string
	// Before is Lua that runs ahead of the plugin's set-up.
	Before string
	// Setup is the inside of the Lua table that is passed to setup().
	Setup string
	// Width is the screen's, in cells.
	Width int
}

// Editor is Neovim with the plugin. It fails the test if Neovim reports an error.
type Editor struct {
	*nvimui.Editor
	t testing.TB
}

// Edit starts Neovim and waits until the plugin has reached the daemon.
func (b *Box) Edit(config Config) *Editor {
	b.t.Helper()
	e := b.Launch(config)
	e.WantConnected()
	return e
}

// Launch starts Neovim and does not wait.
func (b *Box) Launch(config Config) *Editor {
	b.t.Helper()
	file := cmp.Or(config.File, "main.py")
	if config.Text != "" {
		b.Write(file, config.Text)
	}
	init := strings.Join([]string{
		fmt.Sprintf(`vim.api.nvim_set_hl(0, %q, { fg = "gray" })`, sandbox.GhostGroup),
		"_G.settle = (function()\n" + settleModule + "end)()",
		config.Before,
		`require("snek").setup({ ` + config.Setup + ` })`,
	}, "\n")
	return b.Plain(init, nvimui.Options{Args: []string{file}, Width: config.Width})
}

// Plain starts Neovim with init as its whole configuration, so that the plugin runs only if init sets it up.
func (b *Box) Plain(init string, options nvimui.Options) *Editor {
	b.t.Helper()
	inner, err := b.StartNeovim(init, options)
	if err != nil {
		b.t.Fatalf("%v; run `make test`, or set NVIM_BIN", err)
	}
	e := &Editor{inner, b.t}
	b.t.Cleanup(e.finish)
	return e
}

var neovimError = regexp.MustCompile(`\bE\d+:|stack traceback|Error (executing|detected|in )`)

func (e *Editor) finish() {
	defer e.Kill()
	screen := e.Screen()
	// An editor that the test has ended has nothing more to tell.
	if mode, blocking, err := e.Mode(); err == nil && blocking {
		e.t.Errorf("Neovim is waiting for a key, in mode %q", mode)
	} else if err == nil && neovimError.MatchString(e.Messages()) {
		e.t.Errorf("Neovim reported an error:\n%s", e.Messages())
	}
	if e.t.Failed() {
		e.t.Logf("screen:\n%s", regexp.MustCompile(`(\n~)+`).ReplaceAllString(screen.String(), "\n~"))
	}
}

// Send sends keys in Neovim's notation as one burst. It is for keys that may leave Neovim waiting
// for another.
func (e *Editor) Send(keys string) {
	e.t.Helper()
	_, err := e.Editor.Press(keys)
	Check(e.t, err)
}

// Press is Send, and waits until Neovim has taken the keys.
func (e *Editor) Press(keys string) {
	e.t.Helper()
	e.Send(keys)
	// Neovim answers an ordinary call only once no key is waiting.
	Check(e.t, e.Call("nvim_eval", nil, "0"))
}

// Type presses one key for each character of text. No key may start a longer command, as `c` does.
func (e *Editor) Type(text string) {
	e.t.Helper()
	for _, r := range text {
		e.Press(strings.NewReplacer("<", "<lt>", "\n", "<CR>").Replace(string(r)))
	}
}

// Command runs an Ex command and returns its output.
func (e *Editor) Command(command string) string {
	e.t.Helper()
	var result struct {
		Output string `msgpack:"output"`
	}
	Check(e.t, e.Call("nvim_exec2", &result, command, map[string]any{"output": true}))
	return result.Output
}

// Do runs a line of Lua.
func (e *Editor) Do(statement string) {
	e.t.Helper()
	Check(e.t, e.Lua(statement, nil))
}

// Eval returns the value of a Lua expression, through tostring.
func (e *Editor) Eval(expression string) (value string) {
	e.t.Helper()
	Check(e.t, e.Lua("return tostring(("+expression+"))", &value))
	return value
}

// Messages returns the message history.
func (e *Editor) Messages() string {
	e.t.Helper()
	return e.Command("messages")
}

// Text returns the current buffer's lines, joined by line feeds.
func (e *Editor) Text() string {
	e.t.Helper()
	return e.Eval(`table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")`)
}

// Ghost returns the ghost text on the screen, with a line for each row.
func (e *Editor) Ghost() string {
	return e.Screen().Highlighted(sandbox.GhostGroup)
}

// GhostsSince returns the ghost text of every later frame that had some.
func (e *Editor) GhostsSince(since time.Time) (ghosts []string) {
	for _, frame := range e.Frames(since) {
		if ghost := frame.Highlighted(sandbox.GhostGroup); ghost != "" {
			ghosts = append(ghosts, ghost)
		}
	}
	return ghosts
}

// Want waits until a Lua expression has a value.
func (e *Editor) Want(expression, value string) {
	e.t.Helper()
	Becomes(e.t, expression, value, func() string { return e.Eval(expression) })
}

// WantConnected waits until the plugin has reached the daemon.
func (e *Editor) WantConnected() {
	e.t.Helper()
	Check(e.t, sandbox.AwaitDaemon(e.Editor))
}

// WantText waits until the buffer holds text. A Cursor mark in it must match the cursor too.
func (e *Editor) WantText(text string) {
	e.t.Helper()
	Becomes(e.t, "buffer", text, func() string {
		got := e.Text()
		if !strings.Contains(text, Cursor) {
			return got
		}
		var cursor []int
		Check(e.t, e.Call("nvim_win_get_cursor", &cursor, 0))
		lines, row, col := strings.Split(got, "\n"), cursor[0]-1, cursor[1]
		if row < len(lines) && col <= len(lines[row]) {
			lines[row] = lines[row][:col] + Cursor + lines[row][col:]
		}
		return strings.Join(lines, "\n")
	})
}

// WantGhost waits until the screen shows exactly that ghost text.
func (e *Editor) WantGhost(ghost string) {
	e.t.Helper()
	Becomes(e.t, "ghost text", ghost, e.Ghost)
}

// WantNoGhost waits until there is no ghost text, and checks that none comes before snek is idle.
func (e *Editor) WantNoGhost() {
	e.t.Helper()
	e.WantGhost("")
	Stays(e.t, e, "ghost text", "", e.Ghost)
}

// WantScreen waits until text is on the screen.
func (e *Editor) WantScreen(text string) {
	e.t.Helper()
	Eventually(e.t, fmt.Sprintf("the screen shows %q", text), func() bool { return e.Screen().Contains(text) })
}
