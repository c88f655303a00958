package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

const (
	// keyGap is the pace of a quick typist.
	keyGap = 130 * time.Millisecond
	// patience is the wait after which a paint counts as never.
	patience = 2 * time.Second

	withSnek = `require("snek").setup({})`
)

var never = math.Inf(1)

// lab holds what one section has started.
type lab struct {
	ctx      context.Context
	rounds   int
	cleanups []func() error
}

func (l *lab) later(cleanup func() error) {
	l.cleanups = append(l.cleanups, cleanup)
}

// close ends all that was started so far. The lab can be used again.
func (l *lab) close() (err error) {
	for _, cleanup := range slices.Backward(l.cleanups) {
		err = errors.Join(err, cleanup())
	}
	l.cleanups = nil
	return err
}

// await polls until done says so, or fails.
func (l *lab) await(what string, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(l.ctx, 2*time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if finished, err := done(); finished || err != nil {
			return err
		}
	}
	return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
}

func (l *lab) sandbox() (*sandbox.Sandbox, error) {
	box, err := sandbox.New("bin")
	if err == nil {
		l.later(box.Close)
	}
	return box, err
}

// editor starts Neovim and waits until it has read its configuration. An interrupt kills it, which
// fails the section.
func (l *lab) editor(box *sandbox.Sandbox, init string, args ...string) (*typist, error) {
	editor, err := box.StartNeovim("vim.o.scrolloff = 8\n"+init, nvimui.Options{Args: args})
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(l.ctx, editor.Kill)
	l.later(func() error {
		stop()
		editor.Kill()
		return nil
	})
	return &typist{Editor: editor}, editor.Call("nvim_eval", nil, "0")
}

// pair starts a bare Neovim, and one whose plugin has reached the daemon.
func (l *lab) pair(box *sandbox.Sandbox, args ...string) (bare, snek *typist, err error) {
	if bare, err = l.editor(box, "", args...); err != nil {
		return nil, nil, err
	}
	if snek, err = l.editor(box, withSnek, args...); err != nil {
		return nil, nil, err
	}
	return bare, snek, sandbox.AwaitDaemon(snek.Editor)
}

// typist presses keys at a person's pace. After an error it does nothing, and err says why.
type typist struct {
	*nvimui.Editor
	err  error
	last time.Time
}

// press waits until gap has passed since the previous key, and returns the time of this one.
func (t *typist) press(key string, gap time.Duration) time.Time {
	if t.err == nil {
		time.Sleep(time.Until(t.last.Add(gap)))
		if t.last, t.err = t.Press(key); t.err != nil {
			t.err = fmt.Errorf("press %s: %w", key, t.err)
		}
	}
	return t.last
}

// timed presses a key, and returns the milliseconds until a frame satisfies shown.
func (t *typist) timed(key string, gap time.Duration, shown func(*nvimui.Frame) bool) float64 {
	sent := t.press(key, gap)
	if t.err != nil {
		return never
	}
	frame := t.Await(sent, patience, shown)
	if frame == nil {
		return never
	}
	return milliseconds(frame.At.Sub(sent))
}

// echo types one letter, and returns the milliseconds until it is painted with the cursor after it.
func (t *typist) echo(letter rune, gap time.Duration) float64 {
	time.Sleep(time.Until(t.last.Add(gap)))
	before := t.Screen()
	return t.timed(string(letter), 0, func(f *nvimui.Frame) bool {
		if f.CursorRow == before.CursorRow && f.CursorCol == before.CursorCol {
			return false
		}
		// At the start of a row, the line has wrapped after the letter.
		return f.CursorCol == 0 || f.Rows[f.CursorRow][f.CursorCol-1].Text == string(letter)
	})
}

func milliseconds(d time.Duration) float64 {
	return float64(d) / float64(time.Millisecond)
}
