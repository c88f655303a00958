package editor

import (
	"context"
	"errors"
	"testing"

	"snek/server/internal/engine"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

type answer predict.Prediction

func (a answer) Predict(context.Context, predict.Request, func(predict.Prediction)) (predict.Prediction, error) {
	return predict.Prediction(a), nil
}

func TestAPanicInTheLastCheckIsTheJobsError(t *testing.T) {
	e := newEditor(t, Shared{}, nil)
	file := open(e, "a.py", "total = ")
	e.update(func(s *Snapshot) { s.providers.builtins[engine.GhostText] = streaming{} })
	job := engine.Job{Source: engine.Builtin, View: engine.View{File: file}}
	if _, err := e.Predict(t.Context(), job, func(predict.Prediction) { panic("while passing on an early part") }); !errors.Is(err, errInternal) {
		t.Errorf("got %v", err)
	}
	e.update(func(s *Snapshot) {
		s.providers.builtins[engine.GhostText] = answer{File: file, Edits: []text.Edit{{Start: 8, End: 8, Text: "1"}}}
	})
	if got, err := e.Predict(t.Context(), job, nil); err != nil || len(got.Edits) != 1 {
		t.Errorf("afterwards: got %+v, %v", got, err)
	}
}

type streaming struct{}

func (streaming) Predict(_ context.Context, _ predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	early(predict.Prediction{})
	return predict.Prediction{}, nil
}

func TestARequestDoesNotOutliveTheRulesThatClearedIt(t *testing.T) {
	for name, change := range map[string]func(*Editor){
		"new settings":   func(e *Editor) { _ = configure(e, withModel(onThisMachine)) },
		"new rule files": func(e *Editor) { e.shared.Gate.Reload() },
	} {
		e := newEditor(t, Shared{}, nil)
		file := open(e, "a.py", "total = ")
		s, err := e.await(t.Context(), file.URI, engine.Model)
		if err != nil {
			t.Fatal(err)
		}
		request, err := e.modelRequest(s, engine.GhostText, predict.Request{File: file})
		if content, _ := request.Content(); err != nil || content.File.Doc != file.Doc {
			t.Fatalf("%s: before the change: %v", name, err)
		}
		change(e)
		if _, err := request.Content(); !errors.Is(err, outgoing.ErrRulesChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
