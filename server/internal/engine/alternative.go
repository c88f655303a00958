package engine

import (
	"slices"

	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// choices returns the ghost texts to cycle through.
func (o Suggestion) choices() []string {
	if o.alternatives == nil {
		return []string{o.ghost}
	}
	return o.alternatives
}

// cycle shows another ghost text. Going past the last asks for a new one.
func (t *turn) cycle(event Event) {
	if t.offer.Kind != GhostText {
		return
	}
	choices := t.offer.choices()
	at := slices.Index(choices, t.offer.ghost) + event.Step
	if at >= len(choices) {
		t.seek(Request{Kind: GhostText, Manual: true, Alternative: len(choices)}, 0)
		return
	}
	if at < 0 {
		at = len(choices) - 1
	}
	t.choose(choices[at])
	t.deliver()
}

// addAlternative ends the quest for one. With nothing new, the cycle starts again.
func (t *turn) addAlternative(ghost string) {
	t.abandon(Event{})
	choices := t.offer.choices()
	if !slices.Contains(choices, ghost) {
		t.offer.alternatives = append(slices.Clip(choices), ghost)
		t.choose(ghost)
		return
	}
	t.choose(choices[0])
}

func (t *turn) choose(ghost string) {
	t.offer = t.offer.withStages([]stage.Stage{{text.Insert(t.view.Cursor, ghost)}})
}
