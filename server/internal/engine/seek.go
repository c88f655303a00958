package engine

import (
	"time"
	"unicode/utf8"

	"snek/server/internal/text"
)

func (t *turn) seekAfterEdit(event Event) {
	t.noteEdit(event)
	t.seekUnasked()
}

func (t *turn) noteEdit(event Event) {
	t.release()
	t.view, t.unexamined = event.View, true
	t.pace.key(t.now)
	t.judge()
}

// seekAfterMove looks for a suggestion only when the mode changed.
func (t *turn) seekAfterMove(event Event) {
	from := t.view
	t.view = event.View
	switch {
	case from.File.URI != t.view.File.URI || from.File.Doc != t.view.File.Doc:
		t.unexamined = false
		t.abandon(event)
		if t.view.Typing {
			t.seekUnasked()
		}
	case from.Typing != t.view.Typing:
		t.seekUnasked()
	case from.Cursor != t.view.Cursor && t.quest.Kind == GhostText:
		t.abandon(event)
	}
	t.warm()
}

func (t *turn) seekOnDemand(event Event) {
	t.view = event.View
	if event.Request.Manual || !t.offer.fits(t.view) || t.offer.Kind != event.Request.Kind {
		t.withdraw()
	}
	t.seek(event.Request, 0)
}

// seekUnasked looks for whatever the view allows without being asked.
func (t *turn) seekUnasked() {
	switch {
	case t.view.Typing && t.view.AutoGhost:
		t.seek(Request{Kind: GhostText}, 0)
	case t.view.AutoEdit:
		t.seekEditAtRest()
	case !t.flights[Model].mayServe(t.view, t.quest.Kind, t.now):
		t.abandon(Event{})
	default:
		// The editor pulls, or the user triggers, and may yet want this answer.
		t.cancel(Builtin)
		t.release()
		t.flights[Model].prefetch = true
	}
}

// seekEditAtRest looks for a next edit once for each text, when typing pauses.
func (t *turn) seekEditAtRest() {
	if !t.view.AutoEdit || !t.unexamined {
		t.abandon(Event{})
		return
	}
	var pause time.Duration
	if t.view.Typing {
		pause = max(editPause-t.now.Sub(t.pace.lastKey), 0)
	}
	t.seek(Request{Kind: NextEdit}, pause)
}

// seek works on a quest in the current view: from the cache, with the request
// in flight, or with new ones. The built-in predictor runs beside the model.
func (t *turn) seek(quest Request, pause time.Duration) {
	t.cancel(Builtin)
	t.release()
	ahead := t.ahead
	t.quest, t.began, t.ahead = quest, t.now.Add(pause), answer{}
	if quest.Kind == GhostText && !quest.Manual && (insideWord(t.view) || t.dismissals.silences(t.view)) {
		t.cancel(Model)
		t.conclude()
		return
	}
	if t.policy[quest.Kind].Present {
		if t.seekFromModel(pause) {
			return
		}
	} else {
		t.cancel(Model)
	}
	// An empty prefetch is asked again, as the accept may have made the predictor surer.
	if prediction, ok := ahead.at(t.view); ok && len(prediction.Edits) > 0 && quest == (Request{Kind: ahead.goal}) {
		t.takeBuiltin(prediction)
		return
	}
	t.launch(Builtin, t.view, quest, pause, nil)
}

// seekFromModel reports whether the model's answer was at hand.
func (t *turn) seekFromModel(pause time.Duration) bool {
	quest, delay := t.quest, pause
	if quest.Manual {
		t.launch(Model, t.view, quest, delay, nil)
		return false
	}
	if !quest.Pulled {
		delay = max(pause, t.pace.debounce(quest.Kind, t.policy[quest.Kind]))
	}
	if cached, ok := t.cache.find(t.view, quest.Kind); ok && pause == 0 {
		t.cancel(Model)
		t.declined = cached.Confidence == 0
		return t.present(Model, cached, true)
	}
	current := &t.flights[Model]
	if !current.mayServe(t.view, quest.Kind, t.now) || current.starts.After(t.now.Add(delay)) {
		t.launch(Model, t.view, quest, delay, nil)
		return false
	}
	current.prefetch = false
	early, ok := answer{current.view, quest.Kind, current.early}.at(t.view)
	return ok && t.present(Model, early, false)
}

// conclude ends a quest for which no provider has anything new.
func (t *turn) conclude() {
	quest := t.quest
	switch {
	case t.offer.exists():
		if quest.Alternative > 0 {
			t.addAlternative(t.offer.ghost)
		}
		t.deliver()
	case quest.Kind == NextEdit:
		t.unexamined = false
		t.release()
	case quest.Pulled || quest.Manual:
		t.release()
	default:
		t.seekEditAtRest()
	}
}

func insideWord(view View) bool {
	next, _ := utf8.DecodeRuneInString(view.File.Doc.Slice(view.Cursor, view.Cursor+utf8.UTFMax))
	previous, _ := utf8.DecodeLastRuneInString(view.File.Doc.Slice(view.Cursor-utf8.UTFMax, view.Cursor))
	return text.IsWordRune(previous) && text.IsWordRune(next)
}
