package engine

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/provider"
)

// A Host connects an Engine to its providers.
type Host interface {
	// Predict runs an Ask until ctx ends, passing early the parts that are certain.
	Predict(ctx context.Context, ask Ask, early func(provider.Prediction)) (provider.Prediction, error)
	// Report must not block or call back into the Engine.
	Report(Report)
}

// An Engine runs the machine for one editor.
type Engine struct {
	host Host
	show func(Offer)
	ctx  context.Context

	// mu guards the fields below, and keeps effects in order.
	mu      sync.Mutex
	state   State
	cancels map[int]context.CancelFunc
	// announced is the Next that the editor has.
	announced Offer
	// waiting holds the pulls that lack their Reply, oldest first.
	waiting []chan Offer
}

// New returns an Idle engine whose requests end with ctx. It calls show with
// each offer for the screen, and with the zero Offer to clear it; show must not block.
// A panic is written to the logger in ctx.
func New(ctx context.Context, host Host, show func(Offer)) *Engine {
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
func (e *Engine) Pull(view View, quest Quest) (reply <-chan Offer, stop func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := make(chan Offer, 1)
	e.waiting, quest.Pulled = append(e.waiting, waiting), true
	e.handle(Event{Kind: Triggered, View: view, Quest: quest})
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

// Offer returns what is on offer, or the zero Offer.
func (e *Engine) Offer() Offer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.offer
}

func (e *Engine) handle(event Event) {
	defer e.survivePanic()
	event.At = time.Now()
	state, effects := Step(e.state, event)
	e.state = state
	var screen *Offer // Only the last word on the screen is sent, so it never flickers.
	for _, effect := range effects {
		switch effect := effect.(type) {
		case Ask:
			ctx, cancel := context.WithCancel(e.ctx)
			e.cancels[effect.ID] = cancel
			go e.run(ctx, effect)
		case Cancel:
			e.forget(effect.ID)
		case Show:
			screen = &effect.Offer
		case Clear:
			screen = &Offer{}
		case Reply:
			e.waiting[0] <- effect.Offer
			e.waiting = e.waiting[1:]
		case Report:
			e.host.Report(effect)
		}
	}
	if screen != nil {
		e.show(*screen)
		e.announced = Offer{}
	}
	if event.Kind != Accepted {
		e.announce(e.state.successor(event.At))
	}
}

// announce shows the current offer again if the one that follows it has changed.
func (e *Engine) announce(next Offer) {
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
		waiting <- Offer{}
	}
	e.state, e.announced, e.waiting = State{policy: e.state.policy, serial: e.state.serial}, Offer{}, nil
	e.show(Offer{})
}

func (e *Engine) forget(id int) {
	if cancel, ok := e.cancels[id]; ok {
		cancel()
		delete(e.cancels, id)
	}
}

func (e *Engine) run(ctx context.Context, ask Ask) {
	if ask.Delay > 0 {
		select {
		case <-time.After(ask.Delay):
		case <-ctx.Done():
			return
		}
	}
	prediction, err := e.host.Predict(ctx, ask, func(early provider.Prediction) {
		e.Handle(Event{Kind: Answered, ID: ask.ID, Prediction: early})
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	e.forget(ask.ID)
	e.handle(Event{Kind: Answered, ID: ask.ID, Prediction: prediction, Final: true, Failed: err != nil})
}
