package engine

import (
	"strings"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	// A request that has said nothing is given up once the user has typed past it for this long.
	patience = 1500 * time.Millisecond
	// paintTime keeps a built-in prefetch off the processor while the editor paints.
	paintTime = 5 * time.Millisecond
	// A server's cache is warmed once the cursor has rested for warmPause, over warmReach bytes from the last prompt.
	warmPause = 500 * time.Millisecond
	warmReach = 1024
)

// A flight is an Job that has not finished. The zero flight is none.
type flight struct {
	id     int
	view   View
	quest  Request
	starts time.Time
	// prefetch is set while the flight is for a view that the user has not reached.
	prefetch bool
	// outdated is set when the settings or context changed after it began.
	outdated bool
	// early is the certain part so far, and draft the latest raw ghost text.
	early predict.Prediction
	draft string
}

func (f flight) wanted() bool { return f.id != 0 && !f.prefetch }

// mayServe reports whether the flight's answer can still be of use in view.
func (f flight) mayServe(view View, goal Kind, now time.Time) bool {
	if f.id == 0 || f.outdated || f.quest.Kind != goal || f.quest.Alternative > 0 {
		return false
	}
	if goal == NextEdit {
		return view.sameText(f.view) && view.line() == f.view.line()
	}
	typed, ok := view.typedSince(f.view)
	if !ok || typed == "" {
		return ok
	}
	if strings.HasPrefix(f.draft, typed) {
		return true
	}
	// A flight that is still in its debounce is restarted: that is the debounce.
	return !now.Before(f.starts) && now.Sub(f.starts) < patience && strings.HasPrefix(typed, f.draft)
}

func (t *turn) launch(lane Source, view View, quest Request, delay time.Duration, assumed *text.Change) {
	t.cancel(lane)
	id := t.nextID()
	t.flights[lane] = flight{id: id, view: view, quest: quest, starts: t.now.Add(delay), prefetch: assumed != nil}
	t.emit(Job{ID: id, Source: lane, View: view, Request: quest, Delay: delay, Assumed: assumed})
}

func (t *turn) cancel(lane Source) {
	if id := t.flights[lane].id; id != 0 {
		t.flights[lane] = flight{}
		t.emit(Cancel{ID: id})
	}
}

// abandon stops looking, and lets go of a request that waits.
func (t *turn) abandon(Event) {
	t.cancel(Builtin)
	t.cancel(Model)
	t.release()
}

// release answers a waiting request with nothing.
func (t *turn) release() {
	if t.quest.Pulled {
		t.emit(Reply{})
	}
	t.quest, t.spare, t.declined = Request{Kind: t.quest.Kind}, predict.Prediction{}, false
}

// prefetch asks for what follows the offer's last stage, while the user reads it.
// Built-in ghost text is quick enough without.
func (t *turn) prefetch() {
	offer := t.offer
	goal := offer.Kind
	automatic := t.view.AutoGhost && goal == GhostText || t.view.AutoEdit && goal == NextEdit
	askModel, askBuiltin := t.policy[goal].Present && t.flights[Model].id == 0, goal == NextEdit && t.flights[Builtin].id == 0
	if !automatic || !askModel && !askBuiltin || !offer.shown || len(offer.Stages) > 1 || offer.File.URI != t.view.File.URI {
		return
	}
	next := offer.viewAfter(offer.Stages[0])
	accept := text.Change{
		Before: t.view.File, After: next.File, At: t.now, Accepted: true,
		Edit: text.Combine(offer.File.Doc, offer.Stages[0]),
	}
	if _, cached := t.cache.find(next, goal); askModel && !cached {
		t.launch(Model, next, Request{Kind: goal}, t.pace.debounce(goal, t.policy[goal]), &accept)
	}
	if askBuiltin {
		t.launch(Builtin, next, Request{Kind: goal}, paintTime, &accept)
	}
}

// warm has a server read the code at a new place before the user starts to type there.
func (t *turn) warm() {
	if !t.policy[GhostText].Warms || t.view.Typing || !t.view.AutoEdit || t.Phase() != Idle || t.cache.endsNear(t.view) {
		return
	}
	t.launch(Model, t.view, Request{Kind: GhostText}, warmPause, nil)
	t.flights[Model].prefetch = true
}
