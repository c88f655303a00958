package editor

import (
	"context"
	"errors"
	"strings"
	"testing"

	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

type quietPeer struct{ *testing.T }

func (quietPeer) Notify(string, any) {}

func TestTerminalOutputReachesOnlyAModelThatMayHaveIt(t *testing.T) {
	root, peer, changed := t.TempDir(), quietPeer{t}, make(chan struct{}, 1)
	terminals := terminal.NewRegistry(t.Context(), terminal.Options{
		Root: root, Changed: func() { changed <- struct{}{} },
		Excluded: func(_ context.Context, paths []string) []bool { return make([]bool, len(paths)) },
	})
	failed := record.Command{Command: new("make"), Cwd: &root, ExitCode: new(1), Output: new("two tests broke\n")}
	if err := errors.Join(
		terminals.Open(peer, terminal.Opening{Terminal: "a"}),
		terminals.End(peer, terminal.Ending{Terminal: "a", Ended: record.Ended{Number: 1, Command: failed}}),
	); err != nil {
		t.Fatal(err)
	}
	<-changed

	e := newEditor(t, Shared{Root: root, Terminals: terminals}, nil)
	file := open(e, "a.py", "total = ")
	for _, c := range []struct {
		endpoint     string
		shared, want bool
	}{{onThisMachine, false, true}, {elsewhere, false, false}, {elsewhere, true, true}} {
		settings := withModel(c.endpoint)
		settings.Privacy.ShareTerminal = c.shared
		if err := configure(e, settings); err != nil {
			t.Fatal(err)
		}
		for _, kind := range kinds {
			p, err := e.Explain(t.Context(), kind, file, file.Doc.Len())
			if err != nil || p.Body == nil || strings.Contains(string(p.Body), "broke") != c.want {
				t.Errorf("kind %v, %+v: got %s, %v", kind, c, p.Body, err)
			}
		}
	}
}
