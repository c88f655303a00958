package harness

import (
	_ "embed"
	"fmt"
	"testing"
)

//go:embed settle.lua
var settleModule string

// longestPauseMS is the longest of the plugin's timers that is part of its response to a key.
const longestPauseMS = 500

// An Idler is an editor that can tell when snek has finished the work that it caused.
type Idler interface {
	// untilIdle calls check until nothing is left to do, and once more then.
	untilIdle(check func())
}

// Stays checks that get returns want until the plugin and the daemon have nothing left to do.
// A model's reply that the test holds back is work left to do.
func Stays[T comparable](t testing.TB, editor Idler, what string, want T, get func() T) {
	t.Helper()
	editor.untilIdle(func() {
		t.Helper()
		if got := get(); got != want {
			t.Fatalf("%s: got %#v, want it to stay %#v", what, got, want)
		}
	})
}

// Settle waits until the daemon has answered every key so far, and the screen shows the result.
func (e *Editor) Settle() {
	e.t.Helper()
	e.awaitQuiet(0, func() {})
}

// Pause is Settle, and also waits for what the plugin does once the keys pause.
func (e *Editor) Pause() {
	e.t.Helper()
	e.untilIdle(func() {})
}

func (e *Editor) untilIdle(check func()) {
	e.t.Helper()
	e.awaitQuiet(longestPauseMS, check)
}

func (e *Editor) awaitQuiet(timersMS int, check func()) {
	e.t.Helper()
	e.Do(fmt.Sprintf("settle.reset(%d)", timersMS))
	Eventually(e.t, "the plugin and the daemon are idle", func() bool {
		check()
		return e.Eval("settle.poll()") == "true"
	})
	_, err := e.Redraw()
	Check(e.t, err)
	check()
}

func (c *Client) untilIdle(check func()) {
	c.t.Helper()
	Eventually(c.t, "the daemon is idle", func() bool {
		var status struct{ Pending *int }
		Check(c.t, c.Call("snek/status", nil, &status))
		check()
		return *status.Pending == 0
	})
}

// OutlastIdleTimeout waits until another workspace's daemon, with the same idle timeout, has started and idled out.
func (b *Box) OutlastIdleTimeout() {
	b.t.Helper()
	other := New(b.t)
	other.Env["SNEK_IDLE_TIMEOUT_MS"] = b.Env["SNEK_IDLE_TIMEOUT_MS"]
	client := other.Connect()
	daemon := other.Status().PID
	Check(b.t, client.Close())
	other.WantGone(daemon)
}
