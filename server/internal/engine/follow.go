package engine

import (
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
)

// display notes that the suggestion is on screen.
func (t *transition) display(event Event) {
	if event.ID != t.suggestion.ID || t.suggestion.shown {
		return
	}
	t.suggestion.shown = true
	t.emit(Report{Suggestion: t.suggestion, Outcome: predict.Shown})
	t.prefetch()
}

func (t *transition) accept(event Event) {
	if event.ID != t.suggestion.ID {
		return
	}
	t.emit(Report{Suggestion: t.suggestion, Outcome: predict.Accepted, Characters: event.Characters, Again: t.suggestion.accepted})
	t.suggestion.accepting, t.suggestion.accepted = true, true
	t.accepts = t.accepts.with(t.suggestion)
}

// followEdit keeps what is left of a suggestion that was accepted or typed through.
func (t *transition) followEdit(event Event) {
	t.noteEdit(event)
	t.cancel(Builtin)
	old := t.suggestion
	left, follows := old.typedThrough(t.view)
	if !follows {
		left, follows = old.acceptedIn(t.view)
	}
	left.accepting = false
	if !follows || !left.exists() {
		t.withdraw()
		if follows && old.Kind == NextEdit && old.accepting && t.view.AutoEdit {
			t.startSearch(Request{Kind: NextEdit}, 0)
		} else {
			t.searchAutomatically()
		}
		return
	}
	if old.Kind == NextEdit && old.stageIsDoneIn(t.view.File.Doc) {
		// Each stage is shown and counted by itself.
		t.reportEnd(predict.Ignored)
		left.ID, left.Latency, left.shown, left.accepted = t.nextID(), 0, false, false
	}
	t.suggestion, t.needsNextEdit = left, left.Kind == GhostText
	if job := t.jobs[Model]; job.isAwaited() && !job.canServe(t.view, left.Kind, t.now) {
		t.cancel(Model)
	}
	t.emit(Show{Suggestion: left})
	if left.Kind == GhostText && t.view.AutoGhost && (t.mixed || left.Source == Builtin && t.jobs[Model].Purpose == Suggest) {
		t.startSearch(Request{Kind: GhostText}, 0) // One more key may allow a longer or better guess.
	}
}

// followMove keeps a next edit for as long as it applies, and ghost text only in its place.
func (t *transition) followMove(event Event) {
	suggestion, view := t.suggestion, event.View
	if suggestion.survives(view) {
		if view.File.URI != suggestion.view.File.URI {
			t.stopSearch()
		}
		t.view, t.suggestion.view = view, view
		if view.File.URI == suggestion.File.URI {
			t.suggestion.File = view.File
		}
		if view.File != suggestion.view.File {
			t.emit(Show{Suggestion: t.suggestion})
			t.prefetch()
		}
		return
	}
	if suggestion.view.Typing && !view.Typing && view.File == suggestion.view.File {
		t.dismissals = t.dismissals.with(suggestion) // In Vim, leaving insert mode is the usual way to dismiss.
		t.reportEnd(predict.Rejected)
	}
	t.withdraw()
	t.stopSearch()
	t.searchAfterMove(event)
	if suggestion.isReachedIn(view) && view.AutoEdit {
		t.startSearch(Request{Kind: NextEdit}, 0) // The buffer differs from the text on disk that the prediction was made for.
	}
}

// survives reports whether the suggestion still stands after a move.
func (s Suggestion) survives(view View) bool {
	switch {
	case s.Kind == NextEdit && !s.Manual && !view.AutoEdit:
		return false
	case s.ghost != "" && view.Cursor != s.view.Cursor:
		return false
	case (s.ghost != "" || s.Manual && s.view.Typing) && !view.Typing:
		return false
	case s.isReachedIn(view):
		return stage.Fit(slices.Concat(s.Stages...), s.File.Doc, view.File.Doc)
	}
	return view.File.URI == s.view.File.URI && view.File.Doc == s.view.File.Doc
}

// isReachedIn reports whether the user has just come to the other file that the suggestion is for.
func (s Suggestion) isReachedIn(view View) bool {
	return view.File.URI == s.File.URI && s.view.File.URI != s.File.URI
}

func (t *transition) dismiss(event Event) {
	if event.ID != 0 && event.ID != t.suggestion.ID {
		return
	}
	if t.suggestion.exists() {
		t.dismissals = t.dismissals.with(t.suggestion)
		t.reportEnd(predict.Rejected)
		t.needsNextEdit = t.needsNextEdit && t.suggestion.Kind == GhostText
	}
	t.withdraw()
	t.stopSearch()
}

// withdraw drops the suggestion, if there is one.
func (t *transition) withdraw() {
	if t.suggestion.exists() {
		t.reportEnd(predict.Ignored)
		t.suggestion = Suggestion{}
		t.emit(Clear{})
	}
}

// reportEnd reports the outcome of a suggestion that was seen and not accepted. Only its first call counts.
func (t *transition) reportEnd(outcome predict.Outcome) {
	if t.suggestion.shown && !t.suggestion.accepted {
		t.emit(Report{Suggestion: t.suggestion, Outcome: outcome})
	}
	t.suggestion.shown = false
}
