package editor

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// validate is the last check on any predictor's answer. It drops edits that lie outside
// the text, write a mask, touch bytes that are not text, or undo the user's work.
func validate(req predict.Request, prediction predict.Prediction) predict.Prediction {
	doc, end := prediction.File.Doc, 0
	for _, edit := range prediction.Edits {
		if edit.Start < end || edit.End < edit.Start || edit.End > doc.Len() {
			return predict.Prediction{}
		}
		end = edit.End
	}
	if prediction.Draft || len(prediction.Edits) == 0 {
		return prediction
	}
	if req.ThisFileOnly && prediction.File.URI != req.File.URI {
		return predict.Prediction{}
	}
	prediction.Edits = slices.DeleteFunc(slices.Clone(prediction.Edits), func(edit text.Edit) bool {
		return edit.IsEmpty() || privacy.HasMask(edit.Text) ||
			strings.Contains(edit.Text+doc.Slice(edit.Start, edit.End), text.Opaque) ||
			!prediction.Mends && req.History.Undoes(prediction.File, edit)
	})
	return prediction
}
