package engine

import (
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Kind is a kind of suggestion.
type Kind uint8

// The kinds of suggestion.
const (
	GhostText Kind = iota
	NextEdit
	kinds
)

// A Source is one of the two predictors that work on a Request at the same time.
type Source uint8

// The sources.
const (
	Builtin Source = iota
	Model
	sources
)

// EventKind says what happened.
type EventKind uint8

// The kinds of event, each with the fields of Event that it sets.
const (
	Edited     EventKind = iota // View: the text changed
	Moved                       // View: the cursor, mode or file changed
	Triggered                   // View, Request
	Answered                    // ID of the Job, Prediction, Final, Failed
	Shown                       // ID of the Suggestion
	Accepted                    // ID of the Suggestion, Characters; the Edited that applies it follows
	Dismissed                   // ID of the Suggestion, or 0 for whatever is under way
	Cycled                      // Step
	Abandoned                   // nobody waits for the answer any more
	Configured                  // Policy: the providers or their context changed
	Informed                    // the built-in predictor has heard from a language server
	Retracted                   // Characters, the bytes of ghost text that stay: the rest of the suggestion is wrong
	eventKinds
)

// An Event is the machine's input. At is its only clock.
type Event struct {
	Kind       EventKind
	At         time.Time
	ID         int
	View       View
	Request    Request
	Prediction predict.Prediction
	Final      bool
	Failed     bool
	Characters int
	Step       int
	Policy     Policy
}

// A Request is what the engine is looking for.
type Request struct {
	Kind Kind
	// Manual is set when the user asked: there is no delay, and the cache and dismissals are ignored.
	Manual bool
	// Pulled is set when the editor waits for a reply, which is one whole answer.
	Pulled bool
	// Alternative is 0 for the best answer, and n for the nth different one.
	Alternative int
	// Informed is set when the only reason to ask is that a language server has said something new.
	Informed bool
}

// An Effect is something that the machine wants done.
type Effect interface{ effect() }

// A Purpose says what a Job's answer is for.
type Purpose uint8

// The purposes. A pending job's purpose becomes Suggest when a search can use its answer.
const (
	// Suggest is for an answer that the user is waiting for.
	Suggest Purpose = iota
	// Prefetch is for the view that accepting the current suggestion would lead to.
	Prefetch
	// Warm is for making a local server read the code at a new place before the user types there.
	Warm
	// Standby is for a job that outlived its search, because the editor's next pull may still use the answer.
	Standby
)

// A Job starts a predictor after Delay. Its answers come back as Answered events.
type Job struct {
	ID      int
	Source  Source
	Purpose Purpose
	View    View
	Request Request
	Delay   time.Duration
	// Assumed is the accept that a Prefetch job takes as done; View already includes it.
	Assumed *text.Change
}

// Cancel stops a Job.
type Cancel struct{ ID int }

// Show puts a suggestion on screen, in place of any other.
type Show struct{ Suggestion Suggestion }

// Clear takes the suggestion off the screen.
type Clear struct{}

// NothingFound ends a request of the user's for a next edit that has no answer.
type NothingFound struct{}

// Reply answers a pulled Request: each gets exactly one, in order. The zero Suggestion means that there is nothing.
type Reply struct{ Suggestion Suggestion }

// Report tells what became of a suggestion.
type Report struct {
	Suggestion Suggestion
	Outcome    predict.Outcome
	// Characters is what an accept saved.
	Characters int
	// Again is set on a suggestion's second and later partial accepts.
	Again bool
}

func (NothingFound) effect() {}
func (Job) effect()          {}
func (Cancel) effect()       {}
func (Show) effect()         {}
func (Clear) effect()        {}
func (Reply) effect()        {}
func (Report) effect()       {}
