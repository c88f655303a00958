package engine

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/predict"
)

// A Host connects an Engine to its providers.
type Host interface {
	// Predict runs a Job until ctx ends, passing early the parts that are certain.
	Predict(ctx context.Context, job Job, early func(predict.Prediction)) (predict.Prediction, error)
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
	// running counts the goroutines of jobs.
	running int
	// announced is the Next that the editor has.
	announced Suggestion
	// waiting holds the pulls that lack their Reply, oldest first.
	waiting []chan Suggestion
}

// New returns an Idle engine whose requests end with ctx. It calls show with
// each suggestion for the screen, and with the zero Suggestion to clear it; show must not block.
// When the user's request for a next edit finds nothing, it gets one in which only Manual is set.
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

// Pull starts a search. The channel gets one suggestion: the zero one when there is
// nothing, or when a later edit or Pull overtakes it. Calling stop gives it up.
func (e *Engine) Pull(view View, request Request) (reply <-chan Suggestion, stop func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := make(chan Suggestion, 1)
	e.waiting, request.Pulled = append(e.waiting, waiting), true
	e.handle(Event{Kind: Triggered, View: view, Request: request})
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

// Suggestion returns the current suggestion, or the zero Suggestion.
func (e *Engine) Suggestion() Suggestion {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.suggestion
}

// Fallback returns the built-in predictor's answer to the current search, or the zero Suggestion.
// It does so while the model is still awaited, and also when the model's answer was chosen.
func (e *Engine) Fallback() Suggestion {
	e.mu.Lock()
	defer e.mu.Unlock()
	return (&transition{State: e.state, now: time.Now()}).candidate(Builtin)
}

// Pending counts the jobs that have not ended: those that are running, in their delay, or cancelled and
// yet to return. At 0, the engine does nothing more until it gets an event.
func (e *Engine) Pending() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.running
}

func (e *Engine) handle(event Event) {
	defer e.recoverPanic()
	event.At = time.Now()
	state, effects := Step(e.state, event)
	e.state = state
	if event.Kind == Informed || slices.ContainsFunc(effects, func(effect Effect) bool { _, shows := effect.(Show); return shows }) {
		if retraction, wrong := state.review(e.host); wrong {
			retraction.At = event.At
			state, later := Step(state, retraction)
			e.state, effects = state, append(effects, later...)
		}
	}
	var screen *Suggestion // Only the last Show or Clear is sent, so that the screen never flickers.
	for _, effect := range effects {
		switch effect := effect.(type) {
		case Job:
			ctx, cancel := context.WithCancel(e.ctx)
			e.cancels[effect.ID] = cancel
			e.running++
			go e.run(ctx, effect)
		case Cancel:
			e.forget(effect.ID)
		case Show:
			screen = &effect.Suggestion
		case Clear:
			screen = &Suggestion{}
		case NothingFound:
			screen = &Suggestion{Manual: true}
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

// announce shows the current suggestion again if the one that follows it has changed.
func (e *Engine) announce(next Suggestion) {
	if next.ID == e.announced.ID && slices.Equal(next.Step, e.announced.Step) {
		return
	}
	suggestion := e.state.suggestion
	if e.announced = next; next.exists() {
		suggestion.Next = &next
	}
	e.show(suggestion)
}

// recoverPanic starts afresh after a panic, which on a job's goroutine would end the daemon.
func (e *Engine) recoverPanic() {
	if recover() == nil {
		return
	}
	e.logPanic()
	for id := range e.cancels {
		e.forget(id)
	}
	for _, waiting := range e.waiting {
		waiting <- Suggestion{}
	}
	e.state, e.announced, e.waiting = State{policy: e.state.policy, lastID: e.state.lastID}, Suggestion{}, nil
	e.show(Suggestion{})
}

func (e *Engine) forget(id int) {
	if cancel, ok := e.cancels[id]; ok {
		cancel()
		delete(e.cancels, id)
	}
}

func (e *Engine) run(ctx context.Context, job Job) {
	prediction, err := e.predict(ctx, job)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.running--
	e.forget(job.ID)
	e.handle(Event{Kind: Answered, ID: job.ID, Prediction: prediction, Final: true, Failed: err != nil})
}

var errPanic = errors.New("the job panicked")

// predict runs a job after its delay. It turns a panic in the host into a failure of the job.
func (e *Engine) predict(ctx context.Context, job Job) (prediction predict.Prediction, err error) {
	defer func() {
		if recover() != nil {
			e.logPanic()
			err = errPanic
		}
	}()
	if job.Delay > 0 {
		select {
		case <-time.After(job.Delay):
		case <-ctx.Done():
			return prediction, ctx.Err()
		}
	}
	return e.host.Predict(ctx, job, func(early predict.Prediction) {
		e.Handle(Event{Kind: Answered, ID: job.ID, Prediction: early})
	})
}

// logPanic logs the stack but not the panic's value, which might quote the user's text.
func (e *Engine) logPanic() { zerolog.Ctx(e.ctx).Error().Bytes("stack", debug.Stack()).Msg("panic") }
