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
	"snek/server/internal/privacy"
	"snek/server/internal/provider"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/text"
)

// Predict implements engine.Host.
func (a *Advisor) Predict(ctx context.Context, ask engine.Ask, early func(provider.Prediction)) (provider.Prediction, error) {
	a.held.RLock()
	a.mu.Lock()
	entry, log := a.roster.entries[ask.Quest.Goal][ask.Lane], a.roster.log
	req, usable := a.request(ask)
	var gatherer *gather.Gatherer
	var query gather.Query
	if ask.Lane == engine.Model && entry.Provider != nil {
		gatherer, query = a.gatherer(ask.Quest.Goal), a.query(ask.Quest.Goal, req)
	}
	a.mu.Unlock()
	a.held.RUnlock()
	if err := ctx.Err(); err != nil {
		return provider.Prediction{}, err
	}
	if entry.Provider == nil || !usable {
		return provider.Prediction{}, nil
	}
	if gatherer != nil {
		req.Context = gatherer.Gather(ctx, query)
	}
	began, heard := time.Now(), func() {}
	if ask.Quest.Goal == engine.GhostText && entry.Warms() {
		heard = a.timeReading()
	}
	defer heard()
	finish := func(prediction provider.Prediction) provider.Prediction {
		// The engine knows the whole file, of which a model may have had only the start.
		if prediction = vet(req, prediction); prediction.File == req.File {
			prediction.File = ask.View.File
		}
		return prediction
	}
	prediction, err := a.consult(ctx, entry, req, func(part provider.Prediction) {
		heard()
		early(finish(part))
	})
	if ask.Lane == engine.Model && ctx.Err() == nil {
		log.Debug().Str("provider", entry.Name).Dur("ms", time.Since(began)).Err(err).Msg("model request")
		a.noteResult(entry.Name, err)
	}
	if err != nil {
		return provider.Prediction{}, err
	}
	return finish(prediction), nil
}

// Complete asks the leading provider for ghost text, as a manual trigger. A missing key gives none.
func (a *Advisor) Complete(ctx context.Context, file text.File, cursor int) (string, error) {
	a.mu.Lock()
	_, lane := a.roster.leading(engine.GhostText)
	a.mu.Unlock()
	ask := engine.Ask{Lane: lane, View: engine.View{File: file, Cursor: cursor}, Quest: engine.Quest{Manual: true, Pulled: true}}
	prediction, err := a.Predict(ctx, ask, func(provider.Prediction) {})
	switch {
	case errors.Is(err, model.ErrMissingKey):
		return "", nil
	case len(prediction.Edits) == 0:
		return "", err
	}
	return prediction.Edits[0].Text, nil
}

// request collects what a provider may know. It is not usable where the cursor is in text that it may not. The caller holds the lock.
func (a *Advisor) request(ask engine.Ask) (req provider.Request, usable bool) {
	req = provider.Request{
		File: ask.View.File, Cursor: ask.View.Cursor, History: a.history,
		Manual: ask.Quest.Manual, Alternative: ask.Quest.Alternative, ThisFileOnly: ask.Quest.Pulled,
	}
	if ask.Assumed != nil {
		req.History = req.History.Record(*ask.Assumed)
	}
	for _, file := range a.open {
		switch {
		case file.URI == req.File.URI:
		case file.outside && ask.Lane == engine.Model:
			req.History = req.History.Forget(file.URI)
		default:
			req.Open = append(req.Open, file.File)
		}
	}
	if ask.Lane == engine.Model && gather.IsCommitMessage(req.File) {
		if doc, end := req.File.Doc, gather.MessageEnd(req.File.Doc); end < doc.Len() {
			req.File.Doc, req.History = text.New(doc.Slice(0, end)), req.History.Forget(req.File.URI)
		}
	}
	return req, req.Cursor <= req.File.Doc.Len()
}

// consult confines a provider's panic to its request.
func (a *Advisor) consult(ctx context.Context, entry catalog.Entry, req provider.Request, early func(provider.Prediction),
) (prediction provider.Prediction, err error) {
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
func vet(req provider.Request, prediction provider.Prediction) provider.Prediction {
	doc, end := prediction.File.Doc, 0
	for _, edit := range prediction.Edits {
		if edit.Start < end || edit.End < edit.Start || edit.End > doc.Len() {
			return provider.Prediction{}
		}
		end = edit.End
	}
	if prediction.Draft || len(prediction.Edits) == 0 {
		return prediction
	}
	if req.ThisFileOnly && prediction.File.URI != req.File.URI {
		return provider.Prediction{}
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
	entry := a.roster.entries[report.Offer.Goal][report.Offer.Lane]
	a.mu.Unlock()
	a.shared.Stats.Record(entry.Name, report)
	if listener, ok := entry.Provider.(provider.Listener); ok && !report.Again {
		listener.Feedback(report.Offer.Prediction, report.Outcome)
	}
}
