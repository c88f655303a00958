package engine

import (
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
)

// display notes that the offer is on screen.
func (t *turn) display(event Event) {
	if event.ID != t.offer.ID || t.offer.shown {
		return
	}
	t.offer.shown = true
	t.emit(Report{Suggestion: t.offer, Outcome: predict.Shown})
	t.prefetch()
}

func (t *turn) accept(event Event) {
	if event.ID != t.offer.ID {
		return
	}
	t.emit(Report{Suggestion: t.offer, Outcome: predict.Accepted, Characters: event.Characters, Again: t.offer.accepted})
	t.offer.accepting, t.offer.accepted = true, true
}

// followEdit keeps what is left of an offer that was accepted or typed through.
func (t *turn) followEdit(event Event) {
	t.noteEdit(event)
	t.cancel(Builtin)
	old := t.offer
	left, follows := old.typedThrough(t.view)
	if !follows {
		left, follows = old.acceptedIn(t.view)
	}
	left.accepting = false
	if !follows || !left.exists() {
		t.withdraw()
		if follows && old.Kind == NextEdit && old.accepting && t.view.AutoEdit {
			t.seek(Request{Kind: NextEdit}, 0)
		} else {
			t.seekUnasked()
		}
		return
	}
	if old.Kind == NextEdit && old.stageIsDoneIn(t.view.File.Doc) {
		// Each stage is shown and counted by itself.
		t.settle(predict.Ignored)
		left.ID, left.Latency, left.shown, left.accepted = t.nextID(), 0, false, false
	}
	t.offer, t.unexamined = left, left.Kind == GhostText
	if current := t.flights[Model]; current.wanted() && !current.mayServe(t.view, left.Kind, t.now) {
		t.cancel(Model)
	}
	t.emit(Show{Suggestion: left})
	if left.Source == Builtin && left.Kind == GhostText && t.view.AutoGhost && !t.flights[Model].prefetch {
		t.seek(Request{Kind: GhostText}, 0) // One more key may allow a longer or better guess.
	}
}

// followMove keeps a next edit for as long as it applies, and ghost text only in its place.
func (t *turn) followMove(event Event) {
	offer, view := t.offer, event.View
	if offer.survives(view) {
		if view.File.URI != offer.view.File.URI {
			t.abandon(event)
		}
		t.view, t.offer.view = view, view
		if view.File.URI == offer.File.URI {
			t.offer.File = view.File
		}
		if view.File != offer.view.File {
			t.emit(Show{Suggestion: t.offer})
			t.prefetch()
		}
		return
	}
	if offer.view.Typing && !view.Typing && view.File == offer.view.File {
		t.dismissals = t.dismissals.with(offer) // Leaving insert mode is how Vim users say no.
		t.settle(predict.Rejected)
	}
	t.withdraw()
	t.abandon(event)
	t.seekAfterMove(event)
	if offer.isReachedIn(view) && view.AutoEdit {
		t.seek(Request{Kind: NextEdit}, 0) // The buffer is not the text that was predicted for.
	}
}

// survives reports whether the offer still stands after a move.
func (o Suggestion) survives(view View) bool {
	switch {
	case o.Kind == NextEdit && !o.Manual && !view.AutoEdit:
		return false
	case o.ghost != "" && view.Cursor != o.view.Cursor:
		return false
	case (o.ghost != "" || o.Manual && o.view.Typing) && !view.Typing:
		return false
	case o.isReachedIn(view):
		return stage.Fit(slices.Concat(o.Stages...), o.File.Doc, view.File.Doc)
	}
	return view.File.URI == o.view.File.URI && view.File.Doc == o.view.File.Doc
}

// isReachedIn reports whether the user has just come to the other file that the offer is for.
func (o Suggestion) isReachedIn(view View) bool {
	return view.File.URI == o.File.URI && o.view.File.URI != o.File.URI
}

func (t *turn) dismiss(event Event) {
	if event.ID != 0 && event.ID != t.offer.ID {
		return
	}
	if t.offer.exists() {
		t.dismissals = t.dismissals.with(t.offer)
		t.settle(predict.Rejected)
		t.unexamined = t.unexamined && t.offer.Kind == GhostText
	}
	t.withdraw()
	t.abandon(event)
}

// withdraw drops the offer, if there is one.
func (t *turn) withdraw() {
	if t.offer.exists() {
		t.settle(predict.Ignored)
		t.offer = Suggestion{}
		t.emit(Clear{})
	}
}

// settle reports the end of an offer that was seen and not accepted. Only its first call counts.
func (t *turn) settle(outcome predict.Outcome) {
	if t.offer.shown && !t.offer.accepted {
		t.emit(Report{Suggestion: t.offer, Outcome: outcome})
	}
	t.offer.shown = false
}
