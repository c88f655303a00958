// Package engine decides when to ask for a suggestion and what to show.
//
// Step is the whole logic, as a pure function. Engine runs its effects.
package engine

import (
	"time"

	"snek/server/internal/predict"
)

// A Phase is one of the machine's four states.
type Phase uint8

// The phases.
const (
	Idle          Phase = iota // nothing wanted is in flight
	Pending                    // waiting for a provider
	HasCompletion              // an offer was sent to the editor
	Displaying                 // the editor says that the offer is on screen
	phases
)

func (p Phase) String() string {
	return [phases]string{"idle", "pending", "has-completion", "displaying"}[p]
}

// transitions holds what each phase does on each event. A missing entry ignores the event.
var transitions = [phases][eventKinds]func(*turn, Event){
	Idle: {
		Edited:     (*turn).seekAfterEdit,
		Moved:      (*turn).seekAfterMove,
		Triggered:  (*turn).seekOnDemand,
		Answered:   (*turn).takeAnswer,
		Configured: (*turn).configure,
	},
	Pending: {
		Edited:     (*turn).seekAfterEdit,
		Moved:      (*turn).seekAfterMove,
		Triggered:  (*turn).seekOnDemand,
		Answered:   (*turn).takeAnswer,
		Dismissed:  (*turn).dismiss,
		Abandoned:  (*turn).abandon,
		Configured: (*turn).configure,
	},
	HasCompletion: {
		Edited:     (*turn).followEdit,
		Moved:      (*turn).followMove,
		Triggered:  (*turn).seekOnDemand,
		Answered:   (*turn).takeAnswer,
		Shown:      (*turn).display,
		Dismissed:  (*turn).dismiss,
		Abandoned:  (*turn).abandon,
		Configured: (*turn).configure,
	},
	Displaying: {
		Edited:     (*turn).followEdit,
		Moved:      (*turn).followMove,
		Triggered:  (*turn).seekOnDemand,
		Answered:   (*turn).takeAnswer,
		Accepted:   (*turn).accept,
		Dismissed:  (*turn).dismiss,
		Cycled:     (*turn).cycle,
		Abandoned:  (*turn).abandon,
		Configured: (*turn).configure,
	},
}

// State is the machine's memory for one editor. The zero State is Idle, with
// only the built-in predictor. Its slices are never written in place.
type State struct {
	policy  Policy
	pace    pace
	view    View
	quest   Request
	began   time.Time
	flights [lanes]flight
	offer   Suggestion
	// spare is the built-in answer that waits in case the model has none.
	spare predict.Prediction
	// ahead is the built-in answer that was prefetched. It serves only the next quest.
	ahead answer
	// declined is set once the model has ended the quest without odds: with them, no text means "unsure".
	declined bool
	contest  contest
	// lean is the log odds by which this user's typing has favoured the built-in predictor over the model.
	lean float64
	// unexamined is set from an edit until a next edit has been sought for it.
	unexamined bool
	cache      cache
	dismissals dismissals
	serial     int
}

// Phase derives the state's phase.
func (s State) Phase() Phase {
	switch {
	case s.offer.shown:
		return Displaying
	case s.offer.exists():
		return HasCompletion
	case s.flights[Builtin].wanted() || s.flights[Model].wanted():
		return Pending
	}
	return Idle
}

// Step returns the state after an event, and the effects to run, in order.
func Step(state State, event Event) (State, []Effect) {
	t := turn{State: state, now: event.At}
	if transition := transitions[state.Phase()][event.Kind]; transition != nil {
		transition(&t, event)
	}
	return t.State, t.effects
}

// successor plays through the accept of the next edit on screen, and returns the offer that would follow at once.
func (s State) successor(now time.Time) Suggestion {
	offer := s.offer
	if !offer.shown || offer.Kind != NextEdit || offer.ghost != "" || offer.File.URI != s.view.File.URI {
		return Suggestion{}
	}
	s, _ = Step(s, Event{Kind: Accepted, At: now, ID: offer.ID})
	s, _ = Step(s, Event{Kind: Edited, At: now, View: offer.viewAfter(offer.Step)})
	return s.offer
}

// A turn is one Step's private copy of the state.
type turn struct {
	State
	now     time.Time
	effects []Effect
}

func (t *turn) emit(effect Effect) { t.effects = append(t.effects, effect) }

func (t *turn) nextID() int {
	t.serial++
	return t.serial
}

func (t *turn) configure(event Event) {
	t.policy, t.cache, t.ahead = event.Policy, nil, answer{}
	for lane := range lanes {
		if t.flights[lane].prefetch {
			t.cancel(lane)
		}
		t.flights[lane].outdated = true
	}
}
