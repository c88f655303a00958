package engine

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/predict"
)

// A Host connects an Engine to its providers.
type Host interface {
	// Predict runs an Job until ctx ends, passing early the parts that are certain.
	Predict(ctx context.Context, ask Job, early func(predict.Prediction)) (predict.Prediction, error)
	// Report must not block or call back into the Engine.
	Report(Report)
}

// An Engine runs the machine for one editor.
type Engine struct {
	host Host
	show func(Suggestion)
	ctx  context.Context

	// mu guards the fields below, and keeps effects in order.
	mu      sync.Mutex
	state   State
	cancels map[int]context.CancelFunc
	// announced is the Next that the editor has.
	announced Suggestion
	// waiting holds the pulls that lack their Reply, oldest first.
	waiting []chan Suggestion
}

// New returns an Idle engine whose requests end with ctx. It calls show with
// each offer for the screen, and with the zero Suggestion to clear it; show must not block.
// A panic is written to the logger in ctx.
func New(ctx context.Context, host Host, show func(Suggestion)) *Engine {
	return &Engine{host: host, show: show, ctx: ctx, cancels: map[int]context.CancelFunc{}}
}

// Handle feeds the machine an event and runs the effects, without blocking.
func (e *Engine) Handle(event Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.handle(event)
}

// Pull starts a quest. The channel gets one offer: the zero one when there is
// nothing, or when a later edit or Pull overtakes it. Calling stop gives it up.
func (e *Engine) Pull(view View, quest Request) (reply <-chan Suggestion, stop func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := make(chan Suggestion, 1)
	e.waiting, quest.Pulled = append(e.waiting, waiting), true
	e.handle(Event{Kind: Triggered, View: view, Request: quest})
	return waiting, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if slices.Contains(e.waiting, waiting) {
			e.handle(Event{Kind: Abandoned})
		}
	}
}

// Phase returns the machine's phase.
func (e *Engine) Phase() Phase {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.Phase()
}

// Suggestion returns what is on offer, or the zero Suggestion.
func (e *Engine) Suggestion() Suggestion {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.offer
}

func (e *Engine) handle(event Event) {
	defer e.survivePanic()
	event.At = time.Now()
	state, effects := Step(e.state, event)
	e.state = state
	var screen *Suggestion // Only the last word on the screen is sent, so it never flickers.
	for _, effect := range effects {
		switch effect := effect.(type) {
		case Job:
			ctx, cancel := context.WithCancel(e.ctx)
			e.cancels[effect.ID] = cancel
			go e.run(ctx, effect)
		case Cancel:
			e.forget(effect.ID)
		case Show:
			screen = &effect.Suggestion
		case Clear:
			screen = &Suggestion{}
		case Reply:
			e.waiting[0] <- effect.Suggestion
			e.waiting = e.waiting[1:]
		case Report:
			e.host.Report(effect)
		}
	}
	if screen != nil {
		e.show(*screen)
		e.announced = Suggestion{}
	}
	if event.Kind != Accepted {
		e.announce(e.state.successor(event.At))
	}
}

// announce shows the current offer again if the one that follows it has changed.
func (e *Engine) announce(next Suggestion) {
	if next.ID == e.announced.ID && slices.Equal(next.Step, e.announced.Step) {
		return
	}
	offer := e.state.offer
	if e.announced = next; next.exists() {
		offer.Next = &next
	}
	e.show(offer)
}

// survivePanic starts afresh after a panic, which on a provider's goroutine would end the daemon.
// The log gets the stack but not the panic's value, which might quote the user's text.
func (e *Engine) survivePanic() {
	if recover() == nil {
		return
	}
	zerolog.Ctx(e.ctx).Error().Bytes("stack", debug.Stack()).Msg("panic")
	for id := range e.cancels {
		e.forget(id)
	}
	for _, waiting := range e.waiting {
		waiting <- Suggestion{}
	}
	e.state, e.announced, e.waiting = State{policy: e.state.policy, serial: e.state.serial}, Suggestion{}, nil
	e.show(Suggestion{})
}

func (e *Engine) forget(id int) {
	if cancel, ok := e.cancels[id]; ok {
		cancel()
		delete(e.cancels, id)
	}
}

func (e *Engine) run(ctx context.Context, ask Job) {
	if ask.Delay > 0 {
		select {
		case <-time.After(ask.Delay):
		case <-ctx.Done():
			return
		}
	}
	prediction, err := e.host.Predict(ctx, ask, func(early predict.Prediction) {
		e.Handle(Event{Kind: Answered, ID: ask.ID, Prediction: early})
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	e.forget(ask.ID)
	e.handle(Event{Kind: Answered, ID: ask.ID, Prediction: prediction, Final: true, Failed: err != nil})
}
