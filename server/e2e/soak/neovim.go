package main

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

//go:embed neovim.lua
var neovimInit string

// glanceMS is how long a user looks for a suggestion before pressing Tab.
const glanceMS = 60

// A neovim is a real one with the plugin, in insert mode. Its buffer is checked after every key.
type neovim struct {
	page
	ui *nvimui.Editor
	// bursts counts what send has sent.
	bursts int
}

func (t *trial) openNeovim(box *sandbox.Sandbox, name, text string) (*neovim, error) {
	ui, err := box.StartNeovim(neovimInit, nvimui.Options{Args: []string{name}, Width: 100, Height: 24})
	if err != nil {
		return nil, err
	}
	t.later(ui.Quit)
	if err := sandbox.AwaitDaemon(ui); err != nil {
		return nil, err
	}
	e := &neovim{page: page{text: text}, ui: ui}
	return e, e.press("i")
}

func (e *neovim) expected() *page { return &e.page }

// send waits until Neovim has taken the keys, as a call can overtake them.
func (e *neovim) send(keys string) error {
	e.bursts++
	_, err := e.ui.Press(fmt.Sprintf("%s<Cmd>let g:bursts = %d<CR>", keys, e.bursts))
	for seen, deadline := 0, time.Now().Add(patience); err == nil && seen != e.bursts; {
		if err = e.ui.Call("nvim_eval", &seen, "get(g:, 'bursts')"); time.Now().After(deadline) {
			err = errors.New("the editor lost its keys")
		}
	}
	if err != nil {
		return fmt.Errorf("after %s: %w\n%s", keys, err, e.ui.Screen())
	}
	return nil
}

// press sends keys whose effect is already on the page.
func (e *neovim) press(keys string) error {
	if err := e.send(keys); err != nil {
		return err
	}
	cursor, err := e.check()
	if err == nil && cursor != e.cursor {
		err = fmt.Errorf("the cursor is at byte %d, not %d", cursor, e.cursor)
	}
	if err != nil {
		return fmt.Errorf("after %s: %w\n%s", keys, err, e.ui.Screen())
	}
	return nil
}

// check compares the buffer with the page, and returns the cursor. It fails if Neovim hangs or prompts.
func (e *neovim) check() (int, error) {
	var state struct {
		Text  string `msgpack:"text"`
		Row   int    `msgpack:"row"`
		Col   int    `msgpack:"col"`
		Error string `msgpack:"errmsg"`
	}
	if err := e.ui.Lua(`return require("soak").state()`, &state); err != nil {
		return 0, err
	}
	if state.Error != "" {
		return 0, fmt.Errorf("the editor reported %s", state.Error)
	}
	return e.rowStart(state.Row) + state.Col, e.mustEqual("the buffer", state.Text)
}

func (e *neovim) insert(text string) error {
	e.replace(e.cursor, e.cursor, text)
	return e.press(strings.NewReplacer("<", "<lt>", "\n", "<CR>").Replace(text))
}

func (e *neovim) backspace() error {
	e.replace(e.boundary(e.cursor-1), e.cursor, "")
	return e.press("<BS>")
}

func (e *neovim) deleteLine() error {
	e.replace(e.lineStart(e.cursor), e.lineEnd(e.cursor)+1, "")
	return e.press("<Esc>ddgI")
}

func (e *neovim) move(to int) error {
	e.cursor = to
	return e.press(fmt.Sprintf("<Cmd>call cursor(%d, %d)<CR>", e.row(to)+1, to-e.lineStart(to)+1))
}

// An offer is what was on screen when Tab was pressed.
type offer struct {
	Kind string `msgpack:"kind"`
	// Hidden counts the last bytes of ghost text that did not fit on the screen.
	Hidden int `msgpack:"hidden"`
	Edits  []struct {
		Row    int    `msgpack:"row"`
		Col    int    `msgpack:"col"`
		EndRow int    `msgpack:"end_row"`
		EndCol int    `msgpack:"end_col"`
		Old    string `msgpack:"old"`
		Text   string `msgpack:"text"`
	} `msgpack:"edits"`
}

// accept presses Tab, whether or not there is a suggestion.
func (e *neovim) accept() (took taken, err error) {
	var offered offer
	if err := e.ui.Lua(`require("soak").await_suggestion(...)`, nil, glanceMS); err != nil {
		return took, err
	}
	if err := e.send(`<Cmd>lua require("soak").look()<CR><Tab>`); err != nil {
		return took, err
	}
	if err := e.ui.Lua(`return require("soak").offered()`, &offered); err != nil {
		return took, err
	}
	switch offered.Kind {
	case "":
		e.replace(e.cursor, e.cursor, "\t")
		err = e.press("")
	case "ghost":
		text := offered.Edits[0].Text
		took = taken{ghostAccepted, text[:len(text)-offered.Hidden]}
		e.replace(e.cursor, e.cursor, took.text)
		err = e.press("")
	default:
		took, err = e.followEdit(offered)
	}
	if err != nil {
		err = fmt.Errorf("after Tab on %+v: %w", offered, err)
	}
	return took, err
}

func (e *neovim) followEdit(offered offer) (took taken, err error) {
	// With only blanks before the cursor, Tab may indent instead.
	if indented := *e; strings.TrimSpace(e.text[e.lineStart(e.cursor):e.cursor]) == "" {
		indented.replace(e.cursor, e.cursor, "\t")
		if cursor, err := indented.check(); err == nil && cursor == indented.cursor {
			*e = indented
			return took, nil
		}
	}
	took.kind = "jumps"
	if offered.Kind == "edit" {
		for _, edit := range slices.Backward(offered.Edits) {
			start, end := e.rowStart(edit.Row)+edit.Col, e.rowStart(edit.EndRow)+edit.EndCol
			if start > end || end > len(e.text) || e.text[start:end] != edit.Old {
				return took, errors.New("the text to replace is not there")
			}
			e.replace(start, end, edit.Text)
			took = taken{editAccepted, edit.Text + took.text}
		}
	}
	e.cursor, err = e.check()
	return took, err
}

func (e *neovim) daemonCopy() (text string, err error) {
	err = e.ui.Lua(`return require("soak").daemon_copy(...)`, &text, snapshotMethod, 5000)
	return text, err
}
