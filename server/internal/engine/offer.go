package engine

import (
	"slices"
	"strings"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// An Suggestion is a suggestion as the editor gets it. The zero Suggestion is none.
type Suggestion struct {
	ID     int
	Kind   Kind
	Source Source
	// File is the text that Stages apply to.
	File text.File
	// Stages is all that is left, the next one first. Step is the part of it on offer now.
	Stages []stage.Stage
	Step   stage.Stage
	// Prediction is the provider's answer as it came.
	Prediction predict.Prediction
	// Latency is the wait for the provider, debounce included. It is 0 for a cached answer or a later stage.
	Latency time.Duration
	// Manual is set when the user asked for it.
	Manual bool
	// Next, where an Engine knows it, is the offer that follows once Step is accepted whole.
	// An editor may draw it without waiting to be told.
	Next *Suggestion

	// view is where the user was when the offer was last brought up to date.
	view  View
	ghost string
	// alternatives holds the ghost texts to cycle through, once there are two.
	alternatives []string
	shown        bool
	// accepting is set from an Accepted event until its edit arrives; accepted stays set.
	accepting, accepted bool
}

func (o Suggestion) exists() bool { return len(o.Stages) > 0 }

func (o Suggestion) numbered(id int) Suggestion {
	o.ID = id
	return o
}

// Ghost returns the step's text when it is drawn as ghost text: an insertion at the cursor of a user who is typing.
func (o Suggestion) Ghost() string { return o.ghost }

// From returns the URI of the file that the user is in, if the offer is for another.
func (o Suggestion) From() string {
	if o.view.File.URI == o.File.URI {
		return ""
	}
	return o.view.File.URI
}

// fits reports whether the offer is up to date in view.
func (o Suggestion) fits(view View) bool {
	return o.view.File == view.File && (o.ghost == "" || view.Typing && o.view.Cursor == view.Cursor)
}

// TakenBy reports whether a change accepts the offer, for editors that do not say so:
// all of its step, or more of its ghost text than one key would type.
func (o Suggestion) TakenBy(change text.Change) bool {
	doc := change.Before.Doc
	if !o.exists() || o.File.URI != change.Before.URI || o.File.Doc != doc {
		return false
	}
	taken := text.Combine(doc, o.Step)
	if ghost, n := o.ghost, change.Edit.Growth(); n > 1 && n <= len(ghost) {
		taken.Text = ghost[:n]
	} else if ghost != "" {
		return false
	}
	if taken.Growth() != change.Edit.Growth() {
		return false
	}
	start, end := min(taken.Start, change.Edit.Start), max(taken.End, change.Edit.End)+taken.Growth()
	return end-start <= matchBefore && doc.Apply(taken).Slice(start, end) == change.After.Doc.Slice(start, end)
}

// continues reports whether the offer's step says all that an earlier one's does.
func (o Suggestion) continues(earlier Suggestion) bool {
	if earlier.ghost != "" {
		return strings.HasPrefix(o.ghost, earlier.ghost)
	}
	return o.File == earlier.File && startsWith(o.Step, earlier.Step)
}

func startsWith(s, start stage.Stage) bool {
	return len(s) >= len(start) && slices.Equal(s[:len(start)], start)
}

// viewAfter returns the view once some of the offer's edits are accepted.
func (o Suggestion) viewAfter(edits stage.Stage) View {
	view, whole := o.view, text.Combine(o.File.Doc, edits)
	view.File.Doc, view.Cursor = o.File.Doc.Apply(whole), whole.Start+len(whole.Text)
	if o.ghost == "" && strings.HasSuffix(edits[len(edits)-1].Text, "\n") {
		view.Cursor-- // The cursor stays on the last new line.
	}
	return view
}

// typedThrough returns the offer after the user typed, or accepted, the start of its ghost text.
func (o Suggestion) typedThrough(view View) (Suggestion, bool) {
	typed, ok := view.typedSince(o.view)
	if o.ghost == "" || !ok || !view.Typing || !strings.HasPrefix(o.ghost, typed) {
		return o, false
	}
	var edits []text.Edit
	if rest := o.ghost[len(typed):]; rest != "" {
		edits = append(edits, text.Insert(view.Cursor, rest))
	}
	for _, edit := range slices.Concat(o.Stages[1:]...) {
		if edit.Start > o.view.Cursor {
			edit = edit.Moved(len(typed))
		}
		edits = append(edits, edit)
	}
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	o.File, o.view, o.alternatives = view.File, view, nil
	return o.staged(edits), true
}

// acceptedIn returns the offer after the user accepted all or part of a next edit's step.
func (o Suggestion) acceptedIn(view View) (Suggestion, bool) {
	if !o.accepting || o.Kind != NextEdit || o.File.URI != view.File.URI {
		return o, false
	}
	edits, ok := stage.Remaining(o.File.Doc, view.File.Doc, o.Stages)
	o.File, o.view = view.File, view
	return o.staged(edits), ok
}

// stageIsDoneIn reports whether doc has all of the next stage.
func (o Suggestion) stageIsDoneIn(doc text.Doc) bool {
	whole := text.Combine(o.File.Doc, o.Stages[0])
	return doc.Len() == o.File.Doc.Len()+whole.Growth() && doc.Slice(whole.Start, whole.Start+len(whole.Text)) == whole.Text
}
