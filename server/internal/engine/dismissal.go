package engine

import (
	"slices"
	"strings"

	"snek/server/internal/stage"
	"snek/server/internal/text"
)

const maxDismissals = 512

// dismissals remembers the suggestions that the user dismissed or undid.
type dismissals struct {
	// ghost is where ghost text was last dismissed. Its line stays quiet until the text changes.
	ghost View
	// edits holds dismissed edits by content, so they stay dismissed as the file changes.
	edits []editKey
	// editIn is the text in which a next edit was last dismissed.
	editIn text.Doc
	// undone is the text that undoing an accept left. Nothing is suggested in it unasked.
	undone text.File
}

type editKey struct{ uri, old, updated string }

// keyOf identifies an edit by its lines before and after it, and by the line above, which tells identical lines apart.
func keyOf(file text.File, edit text.Edit) editKey {
	const maxMargin = 512
	doc := file.Doc
	start := max(doc.LineStart(doc.LineAt(edit.Start)-1), edit.Start-maxMargin)
	end := min(doc.LineEnd(doc.LineAt(edit.End)), edit.End+maxMargin)
	updated := doc.Slice(start, edit.Start) + edit.Text + doc.Slice(edit.End, end)
	return editKey{file.URI, strings.TrimSpace(doc.Slice(start, end)), strings.TrimSpace(updated)}
}

func (d dismissals) with(suggestion Suggestion) dismissals {
	if suggestion.ghost != "" {
		d.ghost = suggestion.view
	}
	if suggestion.Kind == NextEdit {
		d.editIn = suggestion.view.File.Doc
		edits := slices.Clip(d.edits)
		for _, edit := range slices.Backward(slices.Concat(suggestion.Stages...)) {
			edits = append(edits, keyOf(suggestion.File, edit))
		}
		d.edits = edits[max(0, len(edits)-maxDismissals):]
	}
	return d
}

// silences reports whether no automatic suggestion of a kind may be made in view.
func (d dismissals) silences(kind Kind, view View) bool {
	if d.undone.URI == view.File.URI && d.undone.Doc == view.File.Doc {
		return true
	}
	return kind == GhostText && d.ghost.File.URI == view.File.URI && d.ghost.File.Doc == view.File.Doc && d.ghost.line() == view.line()
}

// covers reports whether every edit of a stage was dismissed, however they were staged then.
func (d dismissals) covers(file text.File, s stage.Stage) bool {
	return len(d.edits) > 0 && !slices.ContainsFunc(s, func(edit text.Edit) bool {
		return !slices.Contains(d.edits, keyOf(file, edit))
	})
}
