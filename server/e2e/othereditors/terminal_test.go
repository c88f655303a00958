package othereditors_test

import (
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

// A terminal runs an editor in a tmux server of its own.
type terminal struct {
	t    *testing.T
	box  *harness.Box
	tmux string
}

func inTerminal(t *testing.T, box *harness.Box, command ...string) terminal {
	t.Helper()
	term := terminal{t, box, need(t, "tmux")}
	term.run(append([]string{"new-session", "-d", "-x", "120", "-y", "30"}, command...)...)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(term.screen())
		}
		term.run("kill-session")
	})
	return term
}

func (term terminal) run(args ...string) string {
	term.t.Helper()
	out, err := term.box.Command(term.tmux, append([]string{"-u", "-S", filepath.Join(term.box.Root, "tmux")}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// press sends keys, each a name that tmux knows or else text.
func (term terminal) press(keys ...string) {
	term.t.Helper()
	term.run(append([]string{"send-keys"}, keys...)...)
}

func (term terminal) screen() string { return term.run("capture-pane", "-p") }

func (term terminal) see(text string) {
	term.t.Helper()
	harness.Eventually(term.t, "the screen shows "+text, func() bool { return strings.Contains(term.screen(), text) })
}
