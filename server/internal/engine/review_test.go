package engine_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// learningHost offers the ghost text "a.b". Once it has learnt, it knows that b is wrong, and has a next edit.
type learningHost struct {
	slowHost
	learnt *atomic.Bool
}

func (h learningHost) Predict(_ context.Context, job engine.Job, _ func(predict.Prediction)) (predict.Prediction, error) {
	if job.Request.Kind == engine.GhostText {
		return predict.Ghost(predict.Request{File: job.View.File, Cursor: job.View.Cursor}, "a.b"), nil
	} else if h.learnt.Load() {
		return predict.Prediction{File: job.View.File, Edits: []text.Edit{{End: 1, Text: "y"}}}, nil
	}
	return predict.Prediction{}, nil
}

func (h learningHost) Cut(_ text.File, _ int, ghost string) string {
	if h.learnt.Load() {
		return strings.TrimSuffix(ghost, "b")
	}
	return ghost
}

func (learningHost) Overrules(predict.Prediction) bool { return false }

// editThenLearn makes an edit, and returns a function that informs the engine and waits for it.
func editThenLearn(t *testing.T, view engine.View) (e *engine.Engine, inform func()) {
	host := learningHost{learnt: new(atomic.Bool)}
	e = engine.New(t.Context(), host, func(engine.Suggestion) {})
	view.File, view.Cursor = file("a", "x = \n"), 4
	e.Handle(engine.Event{Kind: engine.Edited, View: view})
	time.Sleep(time.Second)
	return e, func() {
		host.learnt.Store(true)
		e.Handle(engine.Event{Kind: engine.Informed})
		time.Sleep(time.Second)
	}
}

func TestLateKnowledgeCutsGhostText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, inform := editThenLearn(t, engine.View{Typing: true, AutoGhost: true})
		expect(t, "before", e.Suggestion().Ghost(), "a.b")
		inform()
		expect(t, "after", e.Suggestion().Ghost(), "a.")
	})
}

func TestLateKnowledgeBringsANextEditUntilItIsDismissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, inform := editThenLearn(t, engine.View{AutoEdit: true})
		expect(t, "before", e.Phase(), engine.Idle)
		inform()
		expect(t, "after", e.Phase(), engine.HasCompletion)
		e.Handle(engine.Event{Kind: engine.Dismissed})
		inform()
		expect(t, "once dismissed", e.Phase(), engine.Idle)
	})
}
