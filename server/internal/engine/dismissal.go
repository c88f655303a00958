package engine

import (
	"slices"
	"strings"

	"snek/server/internal/stage"
	"snek/server/internal/text"
)

const maxDismissals = 512

// dismissals remembers what the user said no to.
type dismissals struct {
	// ghost is where ghost text was last dismissed. Its line stays quiet until the text changes.
	ghost View
	// edits holds dismissed edits by content, so they stay dismissed as the file changes.
	edits []editKey
}

type editKey struct{ uri, old, updated string }

// keyOf names an edit by its lines before and after, with the line above to tell twins apart.
func keyOf(file text.File, edit text.Edit) editKey {
	const most = 512
	doc := file.Doc
	start := max(doc.LineStart(doc.LineAt(edit.Start)-1), edit.Start-most)
	end := min(doc.LineEnd(doc.LineAt(edit.End)), edit.End+most)
	updated := doc.Slice(start, edit.Start) + edit.Text + doc.Slice(edit.End, end)
	return editKey{file.URI, strings.TrimSpace(doc.Slice(start, end)), strings.TrimSpace(updated)}
}

func (d dismissals) with(offer Suggestion) dismissals {
	if offer.ghost != "" {
		d.ghost = offer.view
	}
	if offer.Kind == NextEdit {
		edits := slices.Clip(d.edits)
		for _, edit := range slices.Backward(slices.Concat(offer.Stages...)) {
			edits = append(edits, keyOf(offer.File, edit))
		}
		d.edits = edits[max(0, len(edits)-maxDismissals):]
	}
	return d
}

func (d dismissals) silences(view View) bool {
	return d.ghost.File.URI == view.File.URI && d.ghost.File.Doc == view.File.Doc && d.ghost.line() == view.line()
}

// holds reports whether every edit of a stage was dismissed, however they were staged then.
func (d dismissals) holds(file text.File, s stage.Stage) bool {
	return len(d.edits) > 0 && !slices.ContainsFunc(s, func(edit text.Edit) bool {
		return !slices.Contains(d.edits, keyOf(file, edit))
	})
}
