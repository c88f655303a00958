package editor

import (
	"context"
	"errors"
	"sync"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/model"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/text"
)

// Predict implements engine.Host. Where a model may not be asked, it fails, so that the built-in answer is used.
func (e *Editor) Predict(ctx context.Context, job engine.Job, early func(predict.Prediction)) (_ predict.Prediction, err error) {
	defer e.recoverPanic(&err)
	for {
		s, err := e.await(ctx, job.View.File.URI, job.Source)
		if err != nil {
			return predict.Prediction{}, err
		}
		ask := e.askBuiltin
		if job.Source == engine.Model {
			ask = e.askModel
		}
		prediction, err := ask(ctx, s, job, func(part predict.Prediction) { early(e.checkWithServers(ctx, job, part)) })
		if !errors.Is(err, outgoing.ErrRulesChanged) {
			return e.checkWithServers(ctx, job, prediction), err
		}
	}
}

// request holds all that the editor knows. A model gets only what outgoing.NewRequest leaves of it.
func (s *Snapshot) request(job engine.Job) predict.Request {
	req := predict.Request{
		File: job.View.File, Cursor: job.View.Cursor, History: s.history,
		Manual: job.Request.Manual, Alternative: job.Request.Alternative, ThisFileOnly: job.Request.Pulled,
		Typing: job.View.Typing, Informed: job.Request.Informed,
	}
	req.Eagerness, req.Idle = predict.EagernessOf(s.settings.Completion.Eagerness), job.Purpose == engine.Warm
	if job.Assumed != nil {
		req.History = req.History.Record(*job.Assumed)
	}
	for _, doc := range s.documents {
		if doc.observed() && doc.URI != req.File.URI {
			req.Open = append(req.Open, doc.File)
		}
	}
	return req
}

func (e *Editor) askBuiltin(ctx context.Context, s *Snapshot, job engine.Job, early func(predict.Prediction)) (predict.Prediction, error) {
	if !s.Document(job.View.File.URI).Usable() {
		return predict.Prediction{}, nil
	}
	req := s.request(job)
	prediction, err := s.providers.builtins[job.Request.Kind].Predict(ctx, req, func(part predict.Prediction) { early(validate(req, part)) })
	if err != nil {
		return predict.Prediction{}, err
	}
	if prediction.Jump != nil && job.Purpose == engine.Suggest {
		e.events.JumpFound(req.File, *prediction.Jump)
	}
	return validate(req, prediction), nil
}

func (e *Editor) askModel(ctx context.Context, s *Snapshot, job engine.Job, early func(predict.Prediction)) (predict.Prediction, error) {
	kind := job.Request.Kind
	entry := s.providers.models[kind]
	if !entry.Exists() {
		return predict.Prediction{}, nil
	}
	req := s.request(job)
	if builtin, mixes := s.providers.builtins[kind].(*ghost.Predictor); mixes {
		var done func()
		req.Builtin, done = builtin.Continuations(req)
		defer done()
	}
	request, err := e.modelRequest(s, kind, req)
	if err != nil {
		return predict.Prediction{}, err
	}
	request = request.WithContext(ctx, s.gatherers[kind])
	sent, err := request.Content()
	if err != nil {
		return predict.Prediction{}, err
	}
	finish := func(prediction predict.Prediction) predict.Prediction {
		// The engine knows the whole file, of which a model may have had only the start.
		if prediction = validate(sent, prediction); prediction.File == sent.File {
			prediction.File = job.View.File
		}
		return prediction
	}
	began, heard := time.Now(), func() {}
	if kind == engine.GhostText && entry.Warms() {
		heard = e.health.timeReading()
	}
	defer heard()
	note := sync.OnceFunc(func() {
		s.providers.log.Debug().Str("provider", entry.Name).Dur("ms", time.Since(began)).Err(err).Msg("model request")
		e.noteResult(entry.Name, err)
	})
	prediction, err := func() (_ predict.Prediction, err error) {
		defer e.recoverPanic(&err) // Here, so that it counts as the provider's failure.
		return entry.Predict(ctx, request, func(part predict.Prediction) {
			if heard(); part.Final {
				note()
			}
			early(finish(part))
		})
	}()
	if ctx.Err() == nil {
		note()
	}
	if err != nil {
		return predict.Prediction{}, err
	}
	return finish(prediction), nil
}

// Complete asks the configured provider for ghost text, as a manual trigger. A missing key
// gives none. If the provider may not have the file, excluded gives the reason.
func (e *Editor) Complete(ctx context.Context, file text.File, cursor int) (ghost, excluded string, err error) {
	s, err := e.await(ctx, file.URI, engine.Model)
	if err != nil {
		return "", "", err
	}
	job := engine.Job{Source: engine.Builtin, View: engine.View{File: file, Cursor: cursor}, Request: engine.Request{Manual: true, Pulled: true}}
	if s.providers.models[engine.GhostText].Exists() {
		job.Source = engine.Model
	}
	if doc := s.Document(file.URI); doc != nil && doc.Verdict.Excluded != "" && (job.Source == engine.Model || !doc.Usable()) {
		return "", doc.Verdict.Excluded, nil
	}
	prediction, err := e.Predict(ctx, job, func(predict.Prediction) {})
	switch {
	case errors.Is(err, model.ErrMissingKey), errors.Is(err, outgoing.ErrCommitDiff):
		return "", "", nil
	case len(prediction.Edits) == 0:
		return "", "", err
	}
	return prediction.Edits[0].Text, "", nil
}

// Report implements engine.Host.
func (e *Editor) Report(report engine.Report) {
	providers, suggestion := &e.Snapshot().providers, report.Suggestion
	name, listener := providers.models[suggestion.Kind].Name, predict.Listener(providers.models[suggestion.Kind])
	if suggestion.Source == engine.Builtin {
		name = builtinName
		listener, _ = providers.builtins[suggestion.Kind].(predict.Listener)
	}
	e.shared.Stats.Record(name, report)
	if listener != nil && !report.Again {
		listener.Feedback(suggestion.Prediction, report.Outcome)
	}
}
