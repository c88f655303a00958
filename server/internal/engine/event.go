package engine

import (
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Kind is a kind of suggestion.
type Kind uint8

// The goals.
const (
	GhostText Kind = iota
	NextEdit
	goals
)

// A Source is one of the two providers that work on a goal at the same time.
type Source uint8

// The lanes.
const (
	Builtin Source = iota
	Model
	lanes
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
	// Manual is set when the user asked: no delay, no cache, no memory of dismissals.
	Manual bool
	// Pulled is set when a request waits for one whole answer.
	Pulled bool
	// Alternative is 0 for the best answer, and n for the nth different one.
	Alternative int
}

// An Effect is something that the machine wants done.
type Effect interface{ effect() }

// Job starts a provider after Delay. Its answers come back as Answered events.
type Job struct {
	ID      int
	Source  Source
	View    View
	Request Request
	Delay   time.Duration
	// Assumed is the accept that a prefetch takes as done; View already includes it.
	Assumed *text.Change
}

// Cancel stops an Job.
type Cancel struct{ ID int }

// Show puts an offer on screen, in place of any other.
type Show struct{ Suggestion Suggestion }

// Clear takes the offer off the screen.
type Clear struct{}

// Reply answers a pulled quest: each gets exactly one, in order. The zero Suggestion means that there is nothing.
type Reply struct{ Suggestion Suggestion }

// Report tells what became of an offer.
type Report struct {
	Suggestion Suggestion
	Outcome    predict.Outcome
	// Characters is what an accept saved.
	Characters int
	// Again is set on an offer's second and later partial accepts.
	Again bool
}

func (Job) effect()    {}
func (Cancel) effect() {}
func (Show) effect()   {}
func (Clear) effect()  {}
func (Reply) effect()  {}
func (Report) effect() {}
