package engine

import (
	"slices"
	"strings"
	"time"

	"snek/server/internal/provider"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// An Offer is a suggestion as the editor gets it. The zero Offer is none.
type Offer struct {
	ID   int
	Goal Goal
	Lane Lane
	// File is the text that Stages apply to.
	File text.File
	// Stages is all that is left, the next one first. Step is the part of it on offer now.
	Stages []stage.Stage
	Step   stage.Stage
	// Prediction is the provider's answer as it came.
	Prediction provider.Prediction
	// Latency is the time from the last key until there was something to offer.
	Latency time.Duration
	// Manual is set when the user asked for it.
	Manual bool

	// view is where the user was when the offer was last brought up to date.
	view View
	// alternatives holds the ghost texts to cycle through, once there are two.
	alternatives []string
	shown        bool
	// accepting is set from an Accepted event until its edit arrives; accepted stays set.
	accepting, accepted bool
}

func (o Offer) exists() bool { return len(o.Stages) > 0 }

func (o Offer) numbered(id int) Offer {
	o.ID = id
	return o
}

// Ghost returns the step's text when it is an insertion at the cursor of a user who is typing.
func (o Offer) Ghost() string {
	if !o.view.Typing {
		return ""
	}
	return answer{view: o.view, prediction: provider.Prediction{File: o.File, Edits: o.Step}}.ghost()
}

// fits reports whether the offer is up to date in view.
func (o Offer) fits(view View) bool {
	return o.view.File == view.File && (o.Goal == NextEdit || o.view.Cursor == view.Cursor)
}

// TakenBy reports whether a change accepts the offer, for editors that do not say so:
// all of its step, or more of its ghost text than one key would type.
func (o Offer) TakenBy(change text.Change) bool {
	doc := change.Before.Doc
	if !o.exists() || o.File.URI != change.Before.URI || o.File.Doc != doc {
		return false
	}
	taken := text.Combine(doc, o.Step)
	if ghost, n := o.Ghost(), change.Edit.Growth(); n > 1 && n <= len(ghost) {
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

// continues reports whether the offer says all that an earlier one does.
func (o Offer) continues(earlier Offer) bool {
	if ghost := earlier.Ghost(); ghost != "" {
		return strings.HasPrefix(o.Ghost(), ghost)
	}
	return o.File.URI == earlier.File.URI && slices.Equal(o.Step, earlier.Step)
}

func (t *turn) newOffer(lane Lane, prediction provider.Prediction) Offer {
	offer := Offer{
		Goal: t.quest.Goal, Lane: lane, File: prediction.File, Prediction: prediction,
		Manual: t.quest.Manual, view: t.view,
	}
	if !offer.Manual {
		offer.Latency = t.now.Sub(t.pace.lastKey)
	}
	if len(prediction.Edits) == 0 || offer.Goal == GhostText {
		return offer.staged(prediction.Edits)
	}
	offer = offer.staged(stage.Refine(prediction.File.Doc, prediction.Edits))
	stages := slices.DeleteFunc(offer.Stages, func(s stage.Stage) bool {
		return !t.quest.Manual && t.dismissals.holds(offer.File, s)
	})
	// While a reply streams, later stages may be nearer; the one on screen stays first.
	if at := slices.IndexFunc(stages, func(s stage.Stage) bool {
		return t.offer.exists() && slices.Equal(s, t.offer.Stages[0])
	}); at > 0 {
		stages = slices.Concat(stages[at:at+1], stages[:at], stages[at+1:])
	}
	return offer.withStages(stages)
}

// staged returns the offer with edits to its File cut into stages.
func (o Offer) staged(edits []text.Edit) Offer {
	if o.File.URI != o.view.File.URI {
		return o.withStages(stage.Cut(o.File.Doc, edits, 0, stage.Viewport{}))
	}
	return o.withStages(stage.Cut(o.File.Doc, edits, o.view.Cursor, o.view.Viewport))
}

func (o Offer) withStages(stages []stage.Stage) Offer {
	o.Stages, o.Step = stages, nil
	switch {
	case len(stages) == 0:
	case o.Goal == GhostText:
		o.Step = stages[0]
	default:
		if ghost, ok := asGhost(o.view, o.File, stages[0]); ok {
			o.Stages = append([]stage.Stage{{ghost}}, stages[1:]...)
		}
		o.Step = o.Stages[0].Head(o.File.Doc, o.view.Viewport.Rows)
	}
	return o
}

// asGhost restates a stage as an insertion at the cursor, where that gives the same text.
func asGhost(view View, file text.File, s stage.Stage) (text.Edit, bool) {
	doc, edit := file.Doc, text.Combine(file.Doc, s)
	line := view.line()
	if !view.Typing || file.URI != view.File.URI || edit.Growth() <= 0 ||
		doc.LineAt(edit.Start) != line || doc.LineAt(edit.End) > line+1 {
		return text.Edit{}, false
	}
	start, end := min(edit.Start, view.Cursor), max(edit.End, view.Cursor)
	result := doc.Slice(start, edit.Start) + edit.Text + doc.Slice(edit.End, end)
	rest, keepsBefore := strings.CutPrefix(result, doc.Slice(start, view.Cursor))
	inserted, keepsAfter := strings.CutSuffix(rest, doc.Slice(view.Cursor, end))
	splitsLine := strings.Contains(inserted, "\n") && view.Cursor != doc.LineEnd(line)
	return text.Insert(view.Cursor, inserted), keepsBefore && keepsAfter && !splitsLine
}

// typedThrough returns the offer after the user typed, or accepted, the start of its ghost text.
func (o Offer) typedThrough(view View) (Offer, bool) {
	ghost := o.Ghost()
	typed, ok := view.typedSince(o.view)
	if ghost == "" || !ok || !view.Typing || !strings.HasPrefix(ghost, typed) {
		return o, false
	}
	var edits []text.Edit
	for _, edit := range slices.Concat(o.Stages[1:]...) {
		if edit.Start > o.view.Cursor {
			edit = edit.Moved(len(typed))
		}
		edits = append(edits, edit)
	}
	if rest := o.Stages[0][0].Text[len(typed):]; rest != "" {
		edits = append(edits, text.Insert(view.Cursor, rest))
	}
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	o.File, o.view, o.alternatives = view.File, view, nil
	return o.staged(edits), true
}
