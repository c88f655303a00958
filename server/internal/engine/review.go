package engine

import (
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Reviewer is a Host that may learn only later that a prediction is wrong. It is asked before a suggestion
// goes to the screen, and after each Informed event. Its methods must not block or call back into the Engine.
type Reviewer interface {
	// Cut returns the start of ghost text that may still be shown.
	Cut(file text.File, cursor int, ghost string) string
	// Overrules reports whether a next edit must go.
	Overrules(predict.Prediction) bool
}

// review returns the Retracted event that a Reviewer has for the suggestion, if any.
func (s State) review(host Host) (Event, bool) {
	reviewer, reviews := host.(Reviewer)
	switch current := s.suggestion; {
	case !reviews || !current.exists() || current.accepting:
		return Event{}, false
	case current.Kind == GhostText:
		kept := reviewer.Cut(current.File, current.view.Cursor, current.ghost)
		return Event{Kind: Retracted, Characters: len(kept)}, kept != current.ghost
	default:
		return Event{Kind: Retracted}, reviewer.Overrules(current.Prediction)
	}
}

// retract cuts ghost text short, or drops the suggestion.
func (t *transition) retract(event Event) {
	if current := t.suggestion; event.Characters > 0 {
		t.suggestion = current.staged([]text.Edit{text.Insert(current.view.Cursor, current.ghost[:event.Characters])})
		t.suggestion.alternatives = slices.Clone(current.alternatives)
		if at := slices.Index(current.alternatives, current.ghost); at >= 0 {
			t.suggestion.alternatives[at] = t.suggestion.ghost
		}
		t.emit(Show{Suggestion: t.suggestion})
		return
	}
	t.withdraw()
	t.search.answers = [sources]predict.Prediction{}
	t.reconsider(event)
}

// reconsider asks the built-in predictor again for a next edit. What is on screen stays, and no model is asked.
func (t *transition) reconsider(Event) {
	t.prefetched = answer{}
	job, phase := t.jobs[Builtin], t.Phase()
	switch {
	case t.suggestion.exists() && t.suggestion.Kind == NextEdit:
		if job.ID != 0 && job.Purpose == Prefetch {
			t.cancel(Builtin)
		}
		if !t.policy[NextEdit].Present {
			t.prefetch()
		}
	case phase != Idle && (t.suggestion.exists() || t.search.Kind == GhostText):
		t.needsNextEdit = true
	case phase != Idle:
		if !t.search.Manual && !t.search.Pulled {
			t.ask(Builtin, t.pauseLeft())
		}
	case t.view.AutoEdit && !t.dismissals.silences(NextEdit, t.view) && t.dismissals.editIn != t.view.File.Doc:
		t.search = search{Request: Request{Kind: NextEdit, Informed: true}, began: t.now.Add(t.pauseLeft())}
		t.ask(Builtin, t.pauseLeft())
	}
}
