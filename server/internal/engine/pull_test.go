package engine_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

var pull = engine.Request{Pulled: true}

// pulling is a world with an editor that only sends requests.
func pulling(t *testing.T) *world {
	return start(t, remoteModel, "x = ‸\n", engine.View{Typing: true})
}

func TestAPullGetsOneReplyHoweverItEnds(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(*world)
		want string
	}{
		"a whole stream": {func(w *world) { w.answer(model, engine.Event{Prediction: w.ghost(model, "a")}); w.says(model, "ab") }, "ab"},
		"a failed model": {func(w *world) { w.says(builtin, "b"); w.answer(model, engine.Event{Final: true, Failed: true}) }, "b"},
		"no answer":      {func(w *world) { w.says(model, ""); w.says(builtin, "") }, ""},
		"an edit":        {func(w *world) { w.keys("a") }, ""},
		"another pull":   {func(w *world) { w.trigger(pull) }, ""},
		"a cancel":       {func(w *world) { w.send(engine.Event{Kind: engine.Abandoned}) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := pulling(t)
			w.trigger(pull)
			expect(t, "delay", w.job(model).Delay, 0)
			c.do(w)
			expect(t, "replies", len(w.replies), 1)
			expect(t, "reply", w.replies[0].Ghost(), c.want)
		})
	}
}

func TestPullsShareAJobAndItsAnswer(t *testing.T) {
	w := pulling(t)
	w.trigger(pull)
	w.keys("a")
	w.trigger(pull)
	w.says(model, "a + b")
	w.keys(" ")
	w.trigger(pull)
	expect(t, "reply", w.replies[2].Ghost(), "+ b")
	expect(t, "requests", w.asked[model], 1)
	w.reported("shown")
}

func TestAnAcceptIsRecognisedFromItsChange(t *testing.T) {
	w := offered(t)
	for typed, want := range map[string]bool{"a + b": true, "a +": true, "a": false, "a - b": false, "a + b + c": false} {
		change := text.Change{Before: w.view.File, After: w.view.File, Edit: text.Insert(w.view.Cursor, typed)}
		change.After.Doc = change.Before.Doc.Apply(change.Edit)
		expect(t, typed, w.screen.TakenBy(change), want)
	}
}

func TestOneKeyIsNoAccept(t *testing.T) {
	for key, ghost := range map[string]string{"我": "我们", "\n    ": "\n    pass"} {
		w := typing(t, localModel, "x =‸\n")
		w.keys(" ")
		w.says(builtin, "")
		w.says(model, ghost)
		w.shows(ghost)
		change := text.Change{Before: w.view.File, After: w.view.File, Edit: text.Insert(w.view.Cursor, key)}
		change.After.Doc = change.Before.Doc.Apply(change.Edit)
		expect(t, key, w.screen.TakenBy(change), false)
	}
}

// slowHost answers after a second, and counts the requests that it began.
type slowHost struct{ began chan struct{} }

func (h slowHost) Predict(ctx context.Context, job engine.Job, _ func(predict.Prediction)) (predict.Prediction, error) {
	h.began <- struct{}{}
	select {
	case <-time.After(time.Second):
		return predict.Ghost(predict.Request{File: job.View.File, Cursor: job.View.Cursor}, "answer"), nil
	case <-ctx.Done():
		return predict.Prediction{}, ctx.Err()
	}
}

func (slowHost) Report(engine.Report) {}

func TestTheEngineRoutesRepliesAndEndsItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host := slowHost{make(chan struct{}, 8)}
		e := engine.New(t.Context(), host, func(engine.Suggestion) {})
		view := engine.View{File: file("a", "x = \n"), Cursor: 4, Typing: true}
		first, stopFirst := e.Pull(view, engine.Request{})
		second, _ := e.Pull(view, engine.Request{})
		stopFirst()
		expect(t, "the overtaken reply", (<-first).Ghost(), "")
		expect(t, "the reply", (<-second).Ghost(), "answer")
		third, stop := e.Pull(engine.View{File: file("b", "")}, engine.Request{Kind: engine.NextEdit})
		stop()
		expect(t, "the cancelled reply", (<-third).ID, 0)

		synctest.Wait()
		began := len(host.began)
		e.Handle(engine.Event{Kind: engine.Edited, View: engine.View{File: view.File, Typing: true, AutoEdit: true}})
		e.Handle(engine.Event{Kind: engine.Dismissed})
		time.Sleep(time.Minute)
		expect(t, "requests begun after a cancel in the delay", len(host.began), began)
		expect(t, "phase", e.Phase(), engine.Idle)
	})
}

func TestAPanicCostsOneSuggestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		e := engine.New(zerolog.New(&log).WithContext(t.Context()), slowHost{make(chan struct{}, 8)}, func(engine.Suggestion) {})
		view := engine.View{File: file("a", "x = \n"), Cursor: 4, Typing: true}
		lost, _ := e.Pull(view, engine.Request{})
		e.Handle(engine.Event{Kind: 200})
		expect(t, "the reply", (<-lost).ID, 0)
		expect(t, "the stack is logged", strings.Contains(log.String(), "engine.Step"), true)
		next, _ := e.Pull(view, engine.Request{})
		expect(t, "the next reply", (<-next).Ghost(), "answer")
	})
}

// renamer replaces the first `old` that is left.
type renamer struct{ slowHost }

func (renamer) Predict(_ context.Context, job engine.Job, _ func(predict.Prediction)) (predict.Prediction, error) {
	at := strings.Index(job.View.File.Doc.String(), "old")
	if at < 0 {
		return predict.Prediction{}, nil
	}
	return predict.Prediction{File: job.View.File, Edits: []text.Edit{{Start: at, End: at + len("old"), Text: "new"}}}, nil
}

func TestTheSuggestionThatFollowsAnAcceptIsAnnouncedBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen engine.Suggestion
		e := engine.New(t.Context(), renamer{}, func(suggestion engine.Suggestion) { screen = suggestion })
		view := engine.View{File: file("a", program), AutoEdit: true}
		e.Handle(engine.Event{Kind: engine.Edited, View: view})
		for left := 2; left >= 0; left-- {
			synctest.Wait()
			e.Handle(engine.Event{Kind: engine.Shown, ID: screen.ID})
			time.Sleep(time.Second)
			synctest.Wait()
			next, step := screen.Next, screen.Step[0]
			expect(t, "a suggestion follows", next != nil, left > 0)
			view.File.Doc, view.Cursor = view.File.Doc.Apply(step), step.End
			e.Handle(engine.Event{Kind: engine.Accepted, ID: screen.ID})
			if e.Handle(engine.Event{Kind: engine.Edited, View: view}); next != nil {
				expect(t, "its id", screen.ID, next.ID)
				expect(t, "its edit", screen.Step[0], next.Step[0])
			}
		}
	})
}
