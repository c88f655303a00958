package engine

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// newOffer stages a prediction for the current quest and view. The result may be none.
func (t *turn) newOffer(lane Source, prediction predict.Prediction) Suggestion {
	offer := Suggestion{
		Kind: t.quest.Kind, Source: lane, File: prediction.File, Prediction: prediction,
		Latency: max(t.now.Sub(t.began), 0), Manual: t.quest.Manual, view: t.view,
	}
	if offer.File.URI == t.view.File.URI {
		offer.File = t.view.File // An editor may renumber a text that has not changed.
	}
	if offer.Kind == GhostText {
		if (answer{view: t.view, prediction: prediction}).ghost() == "" {
			return Suggestion{}
		}
		return offer.staged(prediction.Edits)
	}
	doc := offer.File.Doc
	offer = offer.staged(stage.Refine(doc, keepFinalNewline(doc, prediction.Edits)))
	stages := slices.DeleteFunc(offer.Stages, func(s stage.Stage) bool {
		return !t.quest.Manual && t.dismissals.holds(offer.File, s)
	})
	// While a reply streams, later stages may be nearer; the one on screen stays first.
	if at := slices.IndexFunc(stages, func(s stage.Stage) bool {
		return t.offer.exists() && startsWith(s, t.offer.Stages[0])
	}); at > 0 {
		stages = slices.Concat(stages[at:at+1], stages[:at], stages[at+1:])
	}
	return offer.withStages(stages)
}

// keepFinalNewline restores the newline that ends a file. Its loss cannot be drawn, nor made in Neovim.
func keepFinalNewline(doc text.Doc, edits []text.Edit) []text.Edit {
	endsLine := func(d text.Doc) bool { return d.Slice(d.Len()-1, d.Len()) == "\n" }
	last := len(edits) - 1
	if last < 0 || edits[last].End < doc.Len() || !endsLine(doc) || endsLine(doc.Apply(edits...)) {
		return edits
	}
	edits = slices.Clone(edits)
	edits[last].Text += "\n"
	return edits
}

// staged returns the offer with edits to its File cut into stages.
func (o Suggestion) staged(edits []text.Edit) Suggestion {
	if o.File.URI != o.view.File.URI {
		return o.withStages(stage.Cut(o.File.Doc, edits, 0, stage.Viewport{}))
	}
	return o.withStages(stage.Cut(o.File.Doc, edits, o.view.Cursor, o.view.Viewport))
}

func (o Suggestion) withStages(stages []stage.Stage) Suggestion {
	o.Stages, o.Step, o.ghost = stages, nil, ""
	if len(stages) == 0 {
		return o
	}
	if o.Kind == GhostText {
		o.Step, o.ghost = stages[0], stages[0][0].Text
		return o
	}
	if ghost, ok := asGhost(o.view, o.File, stages[0]); ok {
		o.Step, o.ghost = stage.Stage{ghost}, ghost.Text
		o.Stages = append([]stage.Stage{o.Step}, stages[1:]...)
	} else {
		o.Step = stages[0].Head(o.File.Doc, o.view.Viewport.Rows)
	}
	return o
}

// asGhost restates a stage as an insertion at the cursor, where that gives the same text and can be seen.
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
	visible := strings.TrimSpace(inserted) != "" && view.Viewport.Shows(line+strings.Count(inserted, "\n"))
	return text.Insert(view.Cursor, inserted), keepsBefore && keepsAfter && !splitsLine && visible
}
