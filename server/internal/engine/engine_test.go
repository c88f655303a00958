package engine_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
)

// modelHost has a built-in predictor that answers at once, and a model that does as it is told.
type modelHost struct {
	slowHost
	model func(context.Context)
}

func (h modelHost) Predict(ctx context.Context, job engine.Job, _ func(predict.Prediction)) (predict.Prediction, error) {
	ghost := "guess"
	if job.Source == model {
		h.model(ctx)
		ghost = "answer"
	}
	return predict.Ghost(predict.Request{File: job.View.File, Cursor: job.View.Cursor}, ghost), ctx.Err()
}

func pullWithModel(t *testing.T, model func(context.Context)) (*engine.Engine, <-chan engine.Suggestion) {
	e := engine.New(t.Context(), modelHost{model: model}, func(engine.Suggestion) {})
	e.Handle(engine.Event{Kind: engine.Configured, Policy: localModel})
	reply, _ := e.Pull(engine.View{File: file("a", "x = \n"), Cursor: 4, Typing: true}, engine.Request{})
	return e, reply
}

func TestAPanicInAJobIsItsFailure(t *testing.T) {
	_, reply := pullWithModel(t, func(context.Context) { panic("a bug") })
	expect(t, "the reply", (<-reply).Ghost(), "guess")
}

func TestTheBuiltinAnswerCanBeReadWhileTheModelIsPending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, _ := pullWithModel(t, func(ctx context.Context) { <-ctx.Done() })
		synctest.Wait()
		expect(t, "the fallback", e.Fallback().Ghost(), "guess")
	})
}

func TestTheBuiltinAnswerCanBeReadBesideTheModels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, reply := pullWithModel(t, func(context.Context) { time.Sleep(time.Second) })
		expect(t, "the reply", (<-reply).Ghost(), "answer")
		expect(t, "the fallback", e.Fallback().Ghost(), "guess")
	})
}

func TestAJobIsPendingFromItsDelayUntilItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(t.Context(), modelHost{model: func(context.Context) { time.Sleep(time.Second) }}, func(engine.Suggestion) {})
		e.Handle(engine.Event{Kind: engine.Configured, Policy: remoteModel})
		e.Handle(engine.Event{Kind: engine.Edited, View: engine.View{File: file("a", "x = \n"), Cursor: 4, Typing: true, AutoGhost: true}})
		synctest.Wait()
		expect(t, "during the debounce", e.Pending(), 1)
		time.Sleep(time.Second / 2)
		e.Handle(engine.Event{Kind: engine.Dismissed})
		synctest.Wait()
		expect(t, "cancelled, but still running", e.Pending(), 1)
		time.Sleep(time.Second)
		expect(t, "at the end", e.Pending(), 0)
	})
}
