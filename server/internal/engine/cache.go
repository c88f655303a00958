package engine

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

const maxCached = 48

// An answer is a prediction, possibly empty, with the view that it was made for.
type answer struct {
	view       View
	kind       Kind
	prediction predict.Prediction
}

// at returns what is left of the answer in another view. It fails when the text
// differs by more than typing that agrees with the answer and leaves some of it.
func (a answer) at(view View) (predict.Prediction, bool) {
	prediction := a.prediction
	if a.kind == NextEdit && view.sameText(a.view) && view.line() == a.view.line() {
		if prediction.File.URI != view.File.URI {
			return prediction, true
		}
		fits := stage.Fit(prediction.Edits, prediction.File.Doc, view.File.Doc)
		prediction.File = view.File
		return prediction, fits
	}
	ghost, n := a.ghost(), view.Cursor-a.view.Cursor
	if n < 0 || n > 0 && n >= len(ghost) {
		return predict.Prediction{}, false
	}
	if typed, ok := view.typedSince(a.view); !ok || !strings.HasPrefix(ghost, typed) {
		return predict.Prediction{}, false
	}
	if ghost != "" {
		prediction.File, prediction.Edits = view.File, []text.Edit{text.Insert(view.Cursor, ghost[n:])}
	}
	return prediction, true
}

// ghost returns the answer's text when all that it does is insert at the cursor.
func (a answer) ghost() string {
	edits := a.prediction.Edits
	if len(edits) != 1 || a.prediction.File.URI != a.view.File.URI ||
		edits[0].Start != a.view.Cursor || edits[0].End != a.view.Cursor {
		return ""
	}
	return edits[0].Text
}

// A cache holds the models' recent answers, oldest first. It is looked up by
// content, so erasing a typo or retyping a word finds the earlier answer.
type cache []answer

func (c cache) with(a answer) cache {
	return append(slices.Clip(c[max(0, len(c)+1-maxCached):]), a)
}

func (c cache) find(view View, kind Kind) (predict.Prediction, bool) {
	for _, cached := range slices.Backward(c) {
		if cached.kind != kind {
			continue
		}
		if prediction, ok := cached.at(view); ok {
			return prediction, true
		}
	}
	return predict.Prediction{}, false
}

// lastAskedNear reports whether the latest ghost text was asked for within warmDistance of the view.
func (c cache) lastAskedNear(view View) bool {
	for _, cached := range slices.Backward(c) {
		if cached.kind == GhostText {
			return cached.view.File.URI == view.File.URI && max(cached.view.Cursor-view.Cursor, view.Cursor-cached.view.Cursor) <= warmDistance
		}
	}
	return false
}
