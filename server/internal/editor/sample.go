package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/history"
	"snek/server/internal/model"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// The sample is made up, so that trying a model sends none of the user's text.
const (
	sampleURI  = "untitled:sample.py"
	sampleText = "def area(w, height):\n    return w * height\n\n\ndef perimeter(w, height):\n    return "
)

// A Trial is a model's answer to the sample.
type Trial struct {
	// Usable is set when the answer holds something that the editor could show.
	Usable bool    `json:"usable"`
	MS     float64 `json:"ms"`
}

// Try asks the model for a kind of suggestion about the sample, as the user would by hand. It waits for a model that is loading.
func (e *Editor) Try(ctx context.Context, kind engine.Kind) (Trial, error) {
	for {
		trial, err := e.try(ctx, e.Snapshot(), kind)
		if !errors.Is(err, model.ErrLoading) && !errors.Is(err, outgoing.ErrRulesChanged) {
			return trial, err
		}
		select {
		case <-ctx.Done():
			return Trial{}, err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (e *Editor) try(ctx context.Context, s *Snapshot, kind engine.Kind) (Trial, error) {
	entry := s.providers.models[kind]
	if !entry.Exists() {
		return Trial{}, cmp.Or(s.providers.fault, errors.New("no model is set"))
	}
	req := sampleRequest(kind)
	doc := &outgoing.Document{Verdict: s.rules.Judge(ctx, []string{sampleURI})[0]}
	doc.File = req.File
	request, err := outgoing.NewRequest(s.rules, slices.Values([]*outgoing.Document{doc}), req, outgoing.Budget{})
	if err != nil {
		return Trial{}, fmt.Errorf("no model is asked: %s", doc.Verdict.Excluded)
	}
	began := time.Now()
	prediction, err := entry.Predict(ctx, request, func(predict.Prediction) {})
	return Trial{Usable: len(validate(req, prediction).Edits) > 0, MS: float64(time.Since(began).Microseconds()) / 1000}, err
}

// sampleRequest is at the sample's end for ghost text, and just after renaming a parameter for a next edit.
func sampleRequest(kind engine.Kind) predict.Request {
	file := text.File{URI: sampleURI, Path: "sample.py", Language: "python", Version: 1, Doc: text.New(sampleText)}
	if kind == engine.GhostText {
		return predict.Request{File: file, Cursor: len(sampleText), Manual: true}
	}
	edit, renamed := text.Insert(len("def area(w"), "idth"), file
	renamed.Doc, renamed.Version = file.Doc.Apply(edit), 2
	change := text.Change{Before: file, After: renamed, Edit: edit, At: time.Now()}
	return predict.Request{File: renamed, Cursor: edit.Start + len(edit.Text), History: history.Log{}.Record(change), Manual: true}
}
