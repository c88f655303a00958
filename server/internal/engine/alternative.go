package engine

import (
	"slices"

	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// choices returns the ghost texts to cycle through.
func (s Suggestion) choices() []string {
	if s.alternatives == nil {
		return []string{s.ghost}
	}
	return s.alternatives
}

// cycle shows another ghost text. Going past the last asks for a new one.
func (t *transition) cycle(event Event) {
	if t.suggestion.Kind != GhostText {
		return
	}
	choices := t.suggestion.choices()
	at := slices.Index(choices, t.suggestion.ghost) + event.Step
	if at >= len(choices) {
		t.startSearch(Request{Kind: GhostText, Manual: true, Alternative: len(choices)}, 0)
		return
	}
	if at < 0 {
		at = len(choices) - 1
	}
	t.choose(choices[at])
	t.deliver()
}

// showAlternative ends the search for an alternative. If ghost is not new, the cycle starts again from the first.
func (t *transition) showAlternative(ghost string) {
	t.stopSearch()
	choices := t.suggestion.choices()
	if !slices.Contains(choices, ghost) {
		t.suggestion.alternatives = append(slices.Clip(choices), ghost)
		t.choose(ghost)
		return
	}
	t.choose(choices[0])
}

// keepAsAlternative lets the user cycle to a whole answer that was not chosen, unless it adds nothing.
func (t *transition) keepAsAlternative(other Suggestion) {
	shown := t.suggestion
	if !t.jobs[other.Source].isAwaited() && shown.Kind == GhostText && !shown.extends(other) && !slices.Contains(shown.choices(), other.ghost) {
		t.suggestion.alternatives = append(slices.Clip(shown.choices()), other.ghost)
	}
}

func (t *transition) choose(ghost string) {
	t.suggestion = t.suggestion.withStages([]stage.Stage{{text.Insert(t.view.Cursor, ghost)}})
}
