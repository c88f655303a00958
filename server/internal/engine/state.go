// Package engine decides when to ask for a suggestion and what to show.
//
// Step is the whole logic, as a pure function. Engine runs its effects.
package engine

import (
	"time"

	"snek/server/internal/engine/arbiter"
)

// A Phase is one of the machine's four states.
type Phase uint8

// The phases.
const (
	Idle          Phase = iota // nobody waits for an answer
	Pending                    // waiting for a predictor
	HasCompletion              // a suggestion was sent to the editor
	Displaying                 // the editor says that the suggestion is on screen
	phases
)

func (p Phase) String() string {
	return [phases]string{"idle", "pending", "has-completion", "displaying"}[p]
}

// handlers says, for each kind of event, in which phases it counts and what it then does. In any other phase it is ignored.
var handlers = [eventKinds][]struct {
	first, last Phase
	handle      func(*transition, Event)
}{
	Edited:     {{Idle, Pending, (*transition).searchAfterEdit}, {HasCompletion, Displaying, (*transition).followEdit}},
	Moved:      {{Idle, Pending, (*transition).searchAfterMove}, {HasCompletion, Displaying, (*transition).followMove}},
	Triggered:  {{Idle, Displaying, (*transition).searchOnDemand}},
	Answered:   {{Idle, Displaying, (*transition).receive}},
	Shown:      {{HasCompletion, HasCompletion, (*transition).display}},
	Accepted:   {{Displaying, Displaying, (*transition).accept}},
	Dismissed:  {{Pending, Displaying, (*transition).dismiss}},
	Cycled:     {{Displaying, Displaying, (*transition).cycle}},
	Abandoned:  {{Pending, Displaying, func(t *transition, _ Event) { t.stopSearch() }}},
	Configured: {{Idle, Displaying, (*transition).configure}},
	Informed:   {{Idle, Displaying, (*transition).reconsider}},
	Retracted:  {{HasCompletion, Displaying, (*transition).retract}},
}

// State is the machine's memory for one editor. The zero State is Idle, with
// only the built-in predictor. Its slices are never written in place.
type State struct {
	policy     Policy
	view       View
	search     search
	jobs       [sources]pendingJob
	suggestion Suggestion
	// needsNextEdit is set from an edit until a next edit has been searched for after it.
	needsNextEdit bool
	// mixed is set while the model's ghost text is Mixed. Such a model keeps its own work, so it is asked
	// at every key, and nothing is cached, prefetched or warmed for it.
	mixed bool
	// preparing is the ID of a job that has answered, and goes on only to prepare for the next keys.
	preparing int

	// cache holds the model's recent answers. prefetched is the built-in predictor's
	// answer to a Prefetch job, which serves the next search only.
	cache      cache
	prefetched answer
	dismissals dismissals
	accepts    acceptLog

	timing timing
	// contest, which began at contestView, corrects builtinBias once the user has typed on.
	contest     arbiter.Contest
	contestView View
	builtinBias float64

	lastID int
}

// Phase derives the state's phase.
func (s State) Phase() Phase {
	switch {
	case s.suggestion.shown:
		return Displaying
	case s.suggestion.exists():
		return HasCompletion
	case s.jobs[Builtin].isAwaited() || s.jobs[Model].isAwaited():
		return Pending
	}
	return Idle
}

// Step returns the state after an event, and the effects to run, in order.
func Step(state State, event Event) (State, []Effect) {
	t, phase := transition{State: state, now: event.At}, state.Phase()
	for _, handler := range handlers[event.Kind] {
		if handler.first <= phase && phase <= handler.last {
			handler.handle(&t, event)
		}
	}
	if event.Kind == Edited || event.Kind == Configured || !t.view.Typing {
		t.stopPreparing()
	}
	return t.State, t.effects
}

// successor simulates accepting the next edit on screen, and returns the suggestion that would follow at once.
func (s State) successor(now time.Time) Suggestion {
	current := s.suggestion
	if !current.shown || current.Kind != NextEdit || current.ghost != "" || current.File.URI != s.view.File.URI {
		return Suggestion{}
	}
	s, _ = Step(s, Event{Kind: Accepted, At: now, ID: current.ID})
	s, _ = Step(s, Event{Kind: Edited, At: now, View: current.viewAfter(current.Step)})
	return s.suggestion
}

// A transition is one call of Step: its own copy of the state, and the effects so far.
type transition struct {
	State
	now     time.Time
	effects []Effect
}

func (t *transition) emit(effect Effect) { t.effects = append(t.effects, effect) }

func (t *transition) nextID() int {
	t.lastID++
	return t.lastID
}

// configure drops all that was predicted under the old settings, except what someone is waiting for.
func (t *transition) configure(event Event) {
	t.policy, t.cache, t.prefetched, t.mixed = event.Policy, nil, answer{}, false
	for source := range sources {
		if !t.jobs[source].isAwaited() {
			t.cancel(source)
		}
		t.jobs[source].outdated = true
	}
}
