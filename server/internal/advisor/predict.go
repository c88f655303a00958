package advisor

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/gather"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/text"
)

// Predict implements engine.Host.
func (a *Advisor) Predict(ctx context.Context, ask engine.Job, early func(predict.Prediction)) (predict.Prediction, error) {
	a.held.RLock()
	a.mu.Lock()
	entry, log := a.roster.entries[ask.Request.Kind][ask.Source], a.roster.log
	req, usable := a.request(ask)
	var gatherer *gather.Gatherer
	var query gather.Query
	if ask.Source == engine.Model && entry.Provider != nil {
		gatherer, query = a.gatherer(ask.Request.Kind), a.query(ask.Request.Kind, req)
	}
	a.mu.Unlock()
	a.held.RUnlock()
	if err := ctx.Err(); err != nil {
		return predict.Prediction{}, err
	}
	if entry.Provider == nil || !usable {
		return predict.Prediction{}, nil
	}
	if gatherer != nil {
		req.Context = gatherer.Gather(ctx, query)
	}
	began, heard := time.Now(), func() {}
	if ask.Request.Kind == engine.GhostText && entry.Warms() {
		heard = a.timeReading()
	}
	defer heard()
	finish := func(prediction predict.Prediction) predict.Prediction {
		// The engine knows the whole file, of which a model may have had only the start.
		if prediction = vet(req, prediction); prediction.File == req.File {
			prediction.File = ask.View.File
		}
		return prediction
	}
	prediction, err := a.consult(ctx, entry, req, func(part predict.Prediction) {
		heard()
		early(finish(part))
	})
	if ask.Source == engine.Model && ctx.Err() == nil {
		log.Debug().Str("provider", entry.Name).Dur("ms", time.Since(began)).Err(err).Msg("model request")
		a.noteResult(entry.Name, err)
	}
	if err != nil {
		return predict.Prediction{}, err
	}
	return finish(prediction), nil
}

// Complete asks the leading provider for ghost text, as a manual trigger. A missing key gives none.
func (a *Advisor) Complete(ctx context.Context, file text.File, cursor int) (string, error) {
	a.mu.Lock()
	_, lane := a.roster.leading(engine.GhostText)
	a.mu.Unlock()
	ask := engine.Job{Source: lane, View: engine.View{File: file, Cursor: cursor}, Request: engine.Request{Manual: true, Pulled: true}}
	prediction, err := a.Predict(ctx, ask, func(predict.Prediction) {})
	switch {
	case errors.Is(err, model.ErrMissingKey):
		return "", nil
	case len(prediction.Edits) == 0:
		return "", err
	}
	return prediction.Edits[0].Text, nil
}

// request collects what a provider may know. It is not usable where the cursor is in text that it may not. The caller holds the lock.
func (a *Advisor) request(ask engine.Job) (req predict.Request, usable bool) {
	req = predict.Request{
		File: ask.View.File, Cursor: ask.View.Cursor, History: a.history,
		Manual: ask.Request.Manual, Alternative: ask.Request.Alternative, ThisFileOnly: ask.Request.Pulled,
	}
	if ask.Assumed != nil {
		req.History = req.History.Record(*ask.Assumed)
	}
	for _, file := range a.open {
		switch {
		case file.URI == req.File.URI:
		case file.outside && ask.Source == engine.Model:
			req.History = req.History.Forget(file.URI)
		default:
			req.Open = append(req.Open, file.File)
		}
	}
	if ask.Source == engine.Model && gather.IsCommitMessage(req.File) {
		if doc, end := req.File.Doc, gather.MessageEnd(req.File.Doc); end < doc.Len() {
			req.File.Doc, req.History = text.New(doc.Slice(0, end)), req.History.Forget(req.File.URI)
		}
	}
	return req, req.Cursor <= req.File.Doc.Len()
}

// consult confines a provider's panic to its request.
func (a *Advisor) consult(ctx context.Context, entry catalog.Entry, req predict.Request, early func(predict.Prediction),
) (prediction predict.Prediction, err error) {
	defer func() {
		if recover() != nil {
			a.shared.Log.Error().Str("provider", entry.Name).Bytes("stack", debug.Stack()).Msg("panic")
			err = errors.New("internal error; see `snek log`")
		}
	}()
	return entry.Provider.Predict(ctx, req, early)
}

// vet is the last check on any provider's answer. It drops edits that lie outside
// the text, write a mask or touch bytes that are not text, or undo the user's work.
func vet(req predict.Request, prediction predict.Prediction) predict.Prediction {
	doc, end := prediction.File.Doc, 0
	for _, edit := range prediction.Edits {
		if edit.Start < end || edit.End < edit.Start || edit.End > doc.Len() {
			return predict.Prediction{}
		}
		end = edit.End
	}
	if prediction.Draft || len(prediction.Edits) == 0 {
		return prediction
	}
	if req.ThisFileOnly && prediction.File.URI != req.File.URI {
		return predict.Prediction{}
	}
	prediction.Edits = slices.DeleteFunc(slices.Clone(prediction.Edits), func(edit text.Edit) bool {
		return edit.IsEmpty() || privacy.HasMask(edit.Text) ||
			strings.Contains(edit.Text+doc.Slice(edit.Start, edit.End), text.Opaque) ||
			req.History.Undoes(prediction.File, edit)
	})
	return prediction
}

// Report implements engine.Host.
func (a *Advisor) Report(report engine.Report) {
	a.mu.Lock()
	entry := a.roster.entries[report.Suggestion.Kind][report.Suggestion.Source]
	a.mu.Unlock()
	a.shared.Stats.Record(entry.Name, report)
	if listener, ok := entry.Provider.(predict.Listener); ok && !report.Again {
		listener.Feedback(report.Suggestion.Prediction, report.Outcome)
	}
}
