package engine

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// newSuggestion stages a prediction for the current search and view. The result may be none.
func (t *transition) newSuggestion(source Source, prediction predict.Prediction) Suggestion {
	if len(prediction.Edits) == 0 {
		return Suggestion{}
	}
	suggestion := Suggestion{
		Kind: t.search.Kind, Source: source, File: prediction.File, Prediction: prediction,
		Latency: max(t.now.Sub(t.search.began), 0), Manual: t.search.Manual, view: t.view,
	}
	if suggestion.File.URI == t.view.File.URI {
		suggestion.File = t.view.File // An editor may renumber a text that has not changed.
	}
	if suggestion.Kind == GhostText {
		if (answer{view: t.view, prediction: prediction}).ghost() == "" {
			return Suggestion{}
		}
		return suggestion.staged(prediction.Edits)
	}
	doc := suggestion.File.Doc
	suggestion = suggestion.staged(stage.Refine(doc, keepFinalNewline(doc, prediction.Edits)))
	stages := slices.DeleteFunc(suggestion.Stages, func(s stage.Stage) bool {
		return !t.search.Manual && t.dismissals.covers(suggestion.File, s)
	})
	// While a reply streams, later stages may be nearer; the one on screen stays first.
	if at := slices.IndexFunc(stages, func(s stage.Stage) bool {
		return t.suggestion.exists() && startsWith(s, t.suggestion.Stages[0])
	}); at > 0 {
		stages = slices.Concat(stages[at:at+1], stages[:at], stages[at+1:])
	}
	return suggestion.withStages(stages)
}

// keepFinalNewline restores the newline that ends a file. Its removal cannot be drawn, and Neovim cannot apply it.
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

// staged returns the suggestion with edits to its File cut into stages.
func (s Suggestion) staged(edits []text.Edit) Suggestion {
	if s.File.URI != s.view.File.URI {
		return s.withStages(stage.Cut(s.File.Doc, edits, 0, stage.Viewport{}))
	}
	return s.withStages(stage.Cut(s.File.Doc, edits, s.view.Cursor, s.view.Viewport))
}

func (s Suggestion) withStages(stages []stage.Stage) Suggestion {
	s.Stages, s.Step, s.ghost = stages, nil, ""
	if len(stages) == 0 {
		return s
	}
	if s.Kind == GhostText {
		s.Step, s.ghost = stages[0], stages[0][0].Text
		return s
	}
	if ghost, ok := asGhost(s.view, s.File, stages[0]); ok {
		s.Step, s.ghost = stage.Stage{ghost}, ghost.Text
		s.Stages = append([]stage.Stage{s.Step}, stages[1:]...)
	} else {
		s.Step = stages[0].Head(s.File.Doc, s.view.Viewport.Rows)
	}
	return s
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
