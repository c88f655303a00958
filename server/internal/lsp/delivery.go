package lsp

import (
	"context"
	"iter"

	"snek/server/internal/engine"
)

// A channel is a way in which suggestions reach an editor.
type channel int

const (
	// pushed carries both kinds of suggestion to an editor that reports its view.
	pushed channel = iota
	// pulledGhosts answers requests for inline completions and for the completion menu.
	pulledGhosts
	// pulledEdits is apart from pulledGhosts, since separate plugins may ask for the two at once.
	pulledEdits
	// hinted carries next edits to an editor that can neither draw nor ask for them.
	hinted
	channels
)

type showFunc = func(engine.Suggestion)

// A delivery gets suggestions to one editor. A channel has no engine until
// the editor uses it, so a key in an editor that is pushed to drives one engine.
type delivery struct {
	ctx  context.Context
	host engine.Host
	// show is nil for the channels whose suggestions are replies.
	show    [channels]showFunc
	policy  engine.Policy
	engines [channels]*engine.Engine
}

// use returns a channel's engine, which it starts if need be.
func (d *delivery) use(ch channel) *engine.Engine {
	if d.engines[ch] == nil {
		show := d.show[ch]
		if show == nil {
			show = func(engine.Suggestion) {}
		}
		d.engines[ch] = engine.New(d.ctx, d.host, show)
		d.engines[ch].Handle(engine.Event{Kind: engine.Configured, Policy: d.policy})
	}
	return d.engines[ch]
}

// stop withdraws a channel's suggestion and lets go of its engine.
func (d *delivery) stop(ch channel) {
	if running := d.engines[ch]; running != nil {
		withdraw(running)
		d.engines[ch] = nil
	}
}

func withdraw(running *engine.Engine) {
	running.Handle(engine.Event{Kind: engine.Abandoned})
	running.Handle(engine.Event{Kind: engine.Moved})
}

// running yields the channels in use, with their engines.
func (d *delivery) running() iter.Seq2[channel, *engine.Engine] {
	return func(yield func(channel, *engine.Engine) bool) {
		for ch, running := range d.engines {
			if running != nil && !yield(channel(ch), running) {
				return
			}
		}
	}
}

func (d *delivery) configure(policy engine.Policy) {
	d.policy = policy
	for _, running := range d.running() {
		running.Handle(engine.Event{Kind: engine.Configured, Policy: policy})
	}
}

// abandon ends every request that is under way.
func (d *delivery) abandon() {
	for _, running := range d.running() {
		running.Handle(engine.Event{Kind: engine.Abandoned})
	}
}

// exclude withdraws the suggestions that are for a file, or shown in it.
func (d *delivery) exclude(uri string) {
	for _, running := range d.running() {
		if suggestion := running.Suggestion(); suggestion.File.URI == uri || suggestion.From() == uri {
			withdraw(running)
		}
	}
}

// suggestion returns a channel's current suggestion, or the zero one.
func (d *delivery) suggestion(ch channel) engine.Suggestion {
	if d.engines[ch] == nil {
		return engine.Suggestion{}
	}
	return d.engines[ch].Suggestion()
}

// phase is that of the pushed channel.
func (d *delivery) phase() engine.Phase {
	if d.engines[pushed] == nil {
		return engine.Idle
	}
	return d.engines[pushed].Phase()
}

// pending counts the predictions that are delayed or running.
func (d *delivery) pending() (count int) {
	for _, running := range d.running() {
		count += running.Pending()
	}
	return count
}
