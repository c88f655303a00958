package engine

import (
	"time"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A search is the work on one Request in the current view.
type search struct {
	Request
	began time.Time
	// answers holds what each source has said so far.
	answers [sources]predict.Prediction
	// modelFinished is set once the model has given its whole answer.
	modelFinished bool
}

func (t *transition) searchAfterEdit(event Event) {
	t.noteEdit(event)
	t.searchAutomatically()
}

func (t *transition) noteEdit(event Event) {
	t.resetSearch()
	if t.accepts.undoneBy(t.view.File, event.View.File) {
		t.accepts, t.dismissals.undone = t.accepts.withoutLast(), event.View.File
	}
	t.view, t.needsNextEdit = event.View, true
	t.timing.key(t.now)
	t.settleContest()
}

// searchAfterMove searches only when the mode or the file changed.
func (t *transition) searchAfterMove(event Event) {
	from := t.view
	t.view = event.View
	switch {
	case from.File.URI != t.view.File.URI || from.File.Doc != t.view.File.Doc:
		t.needsNextEdit = false
		t.stopSearch()
		if t.view.Typing {
			t.searchAutomatically()
		}
	case from.Typing != t.view.Typing:
		t.searchAutomatically()
	case from.Cursor != t.view.Cursor && t.search.Kind == GhostText:
		t.stopSearch()
	}
	t.warm()
}

func (t *transition) searchOnDemand(event Event) {
	t.view = event.View
	if event.Request.Manual || !t.suggestion.isCurrentIn(t.view) || t.suggestion.Kind != event.Request.Kind {
		t.withdraw()
	}
	if event.Request.Manual && event.Request.Kind == NextEdit {
		t.dismissals = dismissals{} // The places that follow the first must be offered again too.
	}
	t.startSearch(event.Request, 0)
}

// searchAutomatically searches for whatever the view allows without a request.
func (t *transition) searchAutomatically() {
	switch {
	case t.view.Typing && t.view.AutoGhost:
		t.startSearch(Request{Kind: GhostText}, 0)
	case t.view.AutoEdit:
		t.searchNextEditAtRest()
	case !t.jobs[Model].canServe(t.view, t.search.Kind, t.now):
		t.stopSearch()
	default:
		t.cancel(Builtin)
		t.resetSearch()
		t.jobs[Model].Purpose = Standby
	}
}

// searchNextEditAtRest searches for a next edit once for each text, when typing pauses.
func (t *transition) searchNextEditAtRest() {
	if !t.view.AutoEdit || !t.needsNextEdit {
		t.stopSearch()
		return
	}
	t.startSearch(Request{Kind: NextEdit}, t.pauseLeft())
}

// pauseLeft returns how long it is until typing counts as at rest.
func (t *transition) pauseLeft() time.Duration {
	if !t.view.Typing {
		return 0
	}
	return max(editPause-t.now.Sub(t.timing.lastKey), 0)
}

// startSearch works on a request after a pause: from the cache, with the pending job, or with new
// ones. The built-in predictor runs beside the model.
func (t *transition) startSearch(request Request, pause time.Duration) {
	t.cancel(Builtin)
	t.resetSearch()
	prefetched := t.prefetched
	t.search, t.prefetched = search{Request: request, began: t.now.Add(pause)}, answer{}
	if !request.Manual && (t.dismissals.silences(request.Kind, t.view) || request.Kind == GhostText && insideWord(t.view)) {
		t.cancel(Model)
		t.finishSearch()
		return
	}
	if !t.policy[request.Kind].Present {
		t.cancel(Model)
	} else if t.askModel(pause) {
		return
	}
	// An empty prefetched answer is not used, since the accept may have made the predictor surer.
	if prediction, ok := prefetched.at(t.view); ok && len(prediction.Edits) > 0 && request == (Request{Kind: prefetched.kind}) {
		t.receiveBuiltin(prediction)
		return
	}
	t.ask(Builtin, pause)
}

// askModel reports whether a cached or streamed answer of the model was shown at once.
func (t *transition) askModel(pause time.Duration) bool {
	request, delay := t.search.Request, pause
	if request.Manual {
		t.ask(Model, delay)
		return false
	}
	if !request.Pulled {
		delay = max(pause, t.timing.debounce(request.Kind, t.policy[request.Kind]))
	}
	if cached, ok := t.cache.find(t.view, request.Kind); ok && pause == 0 {
		t.cancel(Model)
		t.search.answers[Model], t.search.modelFinished = cached, true
		return t.candidate(Model).exists() && t.decide(Model)
	}
	job := &t.jobs[Model]
	if !job.canServe(t.view, request.Kind, t.now) || job.starts.After(t.now.Add(delay)) {
		t.ask(Model, delay)
		return false
	}
	job.Purpose = Suggest
	t.search.answers[Model], _ = answer{job.View, request.Kind, job.partial}.at(t.view)
	return t.candidate(Model).exists() && t.decide(Model)
}

// finishSearch ends a search for which no predictor has anything new.
func (t *transition) finishSearch() {
	switch request := t.search.Request; {
	case t.suggestion.exists():
		if request.Alternative > 0 {
			t.showAlternative(t.suggestion.ghost)
		}
		t.deliver()
	case request.Kind == NextEdit:
		t.needsNextEdit = false
		t.resetSearch()
		if request.Manual && !request.Pulled {
			t.emit(NothingFound{})
		}
	case request.Pulled || request.Manual:
		t.resetSearch()
	default:
		t.searchNextEditAtRest()
	}
}

// stopSearch cancels the jobs and resets the search.
func (t *transition) stopSearch() {
	t.cancel(Builtin)
	t.cancel(Model)
	t.resetSearch()
}

// resetSearch forgets the answers so far, and gives a waiting pull an empty reply. The jobs go on.
func (t *transition) resetSearch() {
	if t.search.Pulled {
		t.emit(Reply{})
	}
	t.search = search{Request: Request{Kind: t.search.Kind}, began: t.search.began}
}

func insideWord(view View) bool {
	next, _ := utf8.DecodeRuneInString(view.File.Doc.Slice(view.Cursor, view.Cursor+utf8.UTFMax))
	previous, _ := utf8.DecodeLastRuneInString(view.File.Doc.Slice(view.Cursor-utf8.UTFMax, view.Cursor))
	return text.IsWordRune(previous) && text.IsWordRune(next)
}
