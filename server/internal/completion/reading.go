package completion

import (
	"strings"

	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/trim"
)

// recheckBytes is how far a line may grow before it is checked for a loop.
const recheckBytes = 64

// A reading follows one reply as it streams in.
type reading struct {
	req   predict.Request
	site  trim.Site
	early func(predict.Prediction)
	shown string
	// checked is the length of the reply when it was last trimmed.
	checked int
}

func (p Provider) read(req predict.Request, question Question, early func(predict.Prediction)) *reading {
	return &reading{req: req, early: early, site: trim.Site{
		Before: question.Parts.Before, After: question.Parts.After,
		Language: req.File.Language, Indent: req.File.IndentAt(req.Cursor),
		MaxLines: p.MaxLines(),
		Stops:    question.Stops, Chat: len(question.Call.Body.Messages) > 0,
	}}
}

// more passes on what is new in the reply so far, and reports whether the model should go on.
func (r *reading) more(soFar string, confidence float64) bool {
	if fresh := soFar[r.checked:]; len(fresh) < recheckBytes && !strings.Contains(fresh, "\n") {
		r.draft(soFar)
		return true
	}
	r.checked = len(soFar)
	certain, enough := r.site.Clean(soFar, trim.Open)
	if !enough && r.early != nil && len(certain) > len(r.shown) && strings.HasPrefix(certain, r.shown) {
		r.shown = certain
		r.early(r.prediction(certain, confidence))
	}
	return !enough
}

// draft lets the engine cancel the request as soon as typing contradicts its first line.
func (r *reading) draft(soFar string) {
	if r.early == nil || r.checked > 0 {
		return
	}
	if start := r.site.Start(soFar); start != "" {
		draft := predict.Ghost(r.req, start)
		draft.Draft = true
		r.early(draft)
	}
}

func (r *reading) finish(reply model.Reply, confidence float64) predict.Prediction {
	end := trim.Finished
	if reply.Cut {
		end = trim.Cut
	}
	insert, _ := r.site.Clean(reply.Text, end)
	if !strings.HasPrefix(insert, r.shown) {
		insert = r.shown // what is on screen is never taken back
	}
	return r.prediction(insert, confidence)
}

func (r *reading) prediction(insert string, confidence float64) predict.Prediction {
	prediction := predict.Ghost(r.req, insert)
	if insert != "" {
		prediction.Confidence = confidence
	}
	return prediction
}
