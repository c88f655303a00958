package engine

import (
	"slices"

	"snek/server/internal/predict"
)

// A built-in prediction this confident is shown without waiting for the model.
const sure = 0.85

func (t *turn) takeAnswer(event Event) {
	switch event.ID {
	case t.flights[Builtin].id:
		if !event.Final {
			return
		}
		asked := t.flights[Builtin]
		if t.flights[Builtin] = (flight{}); asked.prefetch {
			t.ahead = answer{asked.view, asked.quest.Kind, event.Prediction}
		} else {
			t.takeBuiltin(event.Prediction)
		}
	case t.flights[Model].id:
		t.takeModel(event)
	}
}

func (t *turn) takeBuiltin(prediction predict.Prediction) {
	if t.offer.Source == Builtin && t.offer.Kind == GhostText && t.offer.exists() {
		// A confidence speaks of the next word only, so typing through an offer renews it.
		t.offer.Prediction.Confidence = prediction.Confidence
	}
	if t.flights[Model].wanted() {
		t.spare = prediction
		if prediction.Confidence >= sure && !t.quest.Pulled && !t.quest.Manual && !t.offer.exists() {
			t.present(Builtin, prediction, true)
		}
		return
	}
	t.fallBack(prediction)
}

// fallBack ends a quest with the built-in answer. Unsure ghost text yields to a model that
// chose silence; a next edit does not, as it may lie beyond what the model was shown.
func (t *turn) fallBack(prediction predict.Prediction) {
	overruled := t.declined && t.quest.Kind == GhostText && !t.quest.Manual && prediction.Confidence < sure
	if overruled || !t.present(Builtin, prediction, true) {
		t.conclude()
	}
}

func (t *turn) takeModel(event Event) {
	asked := t.flights[Model]
	goal := asked.quest.Kind
	got := answer{asked.view, goal, event.Prediction}
	t.trackModel(event, got)
	if asked.prefetch {
		return
	}
	if goal == NextEdit && t.view.sameText(asked.view) {
		got.view.Cursor = t.view.Cursor // A next edit stays good wherever the cursor goes.
	}
	prediction, applies := got.at(t.view)
	t.declined = event.Final && !event.Failed && applies && prediction.Confidence == 0
	if goal == GhostText && !t.quest.Manual && !t.offer.exists() && t.outbids(t.spare, prediction) {
		prediction = predict.Prediction{}
	}
	switch {
	case !event.Final && applies:
		if !prediction.Draft {
			t.present(Model, prediction, false)
		}
	case !event.Final:
		if !t.flights[Model].mayServe(t.view, goal, t.now) {
			t.seekAgain()
		}
	case !applies && !event.Failed:
		t.seekAgain()
	case applies && t.present(Model, prediction, true):
	case t.flights[Builtin].wanted():
	case t.offer.exists():
		t.conclude()
	default:
		t.fallBack(t.spare)
	}
}

// trackModel records the progress of the model's flight, and caches its end.
func (t *turn) trackModel(event Event, got answer) {
	current := &t.flights[Model]
	if !event.Final {
		current.draft = got.ghost()
		if !got.prediction.Draft {
			current.early = got.prediction
		}
		return
	}
	if !event.Failed {
		if got.goal == NextEdit || got.view.Typing { // A warming prompt is cold, and says nothing of a key's wait.
			t.pace.latency[got.goal] = average(t.pace.latency[got.goal], t.now.Sub(current.starts))
		}
		if !current.outdated && current.quest.Alternative == 0 {
			t.cache = t.cache.with(got)
		}
	}
	*current = flight{}
}

// seekAgain asks for the current view, after the user's typing has left an answer behind.
func (t *turn) seekAgain() {
	t.cancel(Model)
	waited := t.now.Sub(t.pace.lastKey)
	delay := max(t.pace.debounce(t.quest.Kind, t.policy[t.quest.Kind])-waited, 0)
	t.launch(Model, t.view, t.quest, delay, nil)
}

// present offers a prediction unless it is empty, dismissed, or a rival to one
// that should stay. It reports whether the quest now has an offer.
func (t *turn) present(lane Source, prediction predict.Prediction, whole bool) bool {
	if !whole && (t.quest.Pulled || t.quest.Alternative > 0) {
		return false
	}
	fresh := t.newOffer(lane, prediction)
	if !fresh.exists() {
		return false
	}
	if t.quest.Kind == NextEdit {
		t.unexamined = false
	}
	switch old := t.offer; {
	case !old.exists():
		t.offer = fresh.numbered(t.nextID())
	case t.quest.Alternative > 0:
		t.addAlternative(fresh.ghost)
	case fresh.continues(old) && (lane == Model || old.Source == Builtin):
		t.offer.Stages, t.offer.Step, t.offer.ghost = fresh.Stages, fresh.Step, fresh.ghost
		if lane == Model {
			t.offer.Source, t.offer.Prediction = lane, prediction
		}
	case old.Source == Model || lane == Model && (old.Prediction.Confidence >= sure || t.outbids(old.Prediction, prediction)):
		// Swapping rivals would flicker, so the later one is only an alternative.
		if whole && old.Kind == GhostText && !old.continues(fresh) && !slices.Contains(old.choices(), fresh.ghost) {
			t.offer.alternatives = append(slices.Clip(old.choices()), fresh.ghost)
		}
	default:
		t.settle(predict.Ignored)
		t.offer = fresh.numbered(t.nextID())
	}
	t.deliver()
	return true
}

// deliver sends the offer to whoever waits for it.
func (t *turn) deliver() {
	if t.quest.Pulled {
		t.quest.Pulled = false
		t.emit(Reply{Suggestion: t.offer})
		t.display(Event{ID: t.offer.ID})
		return
	}
	t.emit(Show{Suggestion: t.offer})
	t.prefetch()
}
