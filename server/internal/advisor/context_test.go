package advisor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
	"snek/server/internal/text"
)

// A reader is a provider that keeps the context it was given.
type reader struct{ context string }

func (r *reader) Predict(_ context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	r.context = fmt.Sprint(req.Context.Snippets)
	return predict.Prediction{}, nil
}

type quietPeer struct{ *testing.T }

func (quietPeer) Notify(string, any) {}

func TestTerminalOutputReachesOnlyAModelThatMayHaveIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root, peer := t.TempDir(), quietPeer{t}
		terminals := terminal.NewRegistry(t.Context(), terminal.Options{
			Root: root, Changed: func() {}, Excluded: func(context.Context, string) bool { return false },
		})
		failed := record.Command{Command: new("make"), Cwd: &root, ExitCode: new(1), Output: new("two tests broke\n")}
		if err := errors.Join(
			terminals.Open(peer, terminal.Opening{Terminal: "a"}),
			terminals.End(peer, terminal.Ending{Terminal: "a", Ended: record.Ended{Number: 1, Command: failed}}),
		); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()

		a := New(t.Context(), Shared{Root: root, Gate: privacy.NewGate(root), Index: index.New(index.Options{}), Terminals: terminals}, nil)
		for _, goal := range []engine.Kind{engine.GhostText, engine.NextEdit} {
			for _, c := range []struct {
				lane                engine.Source
				local, shared, want bool
			}{
				{engine.Model, true, false, true},
				{engine.Model, false, false, false},
				{engine.Model, false, true, true},
				{engine.Builtin, true, true, false},
			} {
				got := &reader{}
				a.roster.entries[goal][c.lane] = catalog.Entry{Name: "reader", Provider: got, Local: c.local}
				a.roster.settings.Privacy.ShareTerminal = c.shared
				ask := engine.Job{Source: c.lane, Request: engine.Request{Kind: goal}, View: engine.View{File: text.File{URI: "a", Path: "a"}}}
				if _, err := a.Predict(t.Context(), ask, nil); err != nil || strings.Contains(got.context, "broke") != c.want {
					t.Errorf("goal %v, %+v: got %s, %v", goal, c, got.context, err)
				}
			}
		}
	})
}

// A dawdler is a provider that says nothing for a while.
type dawdler time.Duration

func (d dawdler) Predict(context.Context, predict.Request, func(predict.Prediction)) (predict.Prediction, error) {
	time.Sleep(time.Duration(d))
	return predict.Prediction{}, nil
}

func TestContextHoldsSteadyForAWhileAfterACachingServerWasSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := t.TempDir()
		a := New(t.Context(), Shared{Root: root, Gate: privacy.NewGate(root), Index: index.New(index.Options{})}, nil)
		for _, c := range []struct {
			name  string
			takes time.Duration
			then  time.Duration
			want  bool
		}{
			{catalog.Local, slowReading / 2, time.Minute, false},
			{"chat", 2 * slowReading, 0, false},
			{catalog.Local, 2 * slowReading, time.Minute, true},
			{catalog.Local, 0, slowMemory, false},
		} {
			a.roster.entries[engine.GhostText][engine.Model] = catalog.Entry{Name: c.name, Provider: dawdler(c.takes), Local: true}
			_, err := a.Predict(t.Context(), engine.Job{Source: engine.Model}, nil)
			time.Sleep(c.then)
			a.mu.Lock()
			steady := a.query(engine.GhostText, predict.Request{}).Steady
			a.mu.Unlock()
			if err != nil || steady != c.want {
				t.Errorf("%+v: got %v, %v", c, steady, err)
			}
		}
	})
}
