package decode

import (
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// An origin is the place at which something was predicted.
type origin struct {
	file   text.File
	cursor int
}

// typedBy returns the first limit bytes that were typed there up to a later request, or "" after any other change.
func (o origin) typedBy(req predict.Request, limit int) string {
	count := req.Cursor - o.cursor
	if req.File.URI != o.file.URI || count <= 0 || req.File.Doc.Len()-o.file.Doc.Len() != count {
		return ""
	}
	return req.File.Doc.Slice(o.cursor, o.cursor+min(count, limit))
}

// A decoded is a path with the place that it starts at.
type decoded struct {
	origin
	Path
}

// An offer is the Token of a prediction.
type offer struct {
	origin
	decoder *Decoder
	text    string
	level   predict.Eagerness
}

// Feedback implements predict.Listener. Only a suggestion that was shown moves the threshold.
func (o *offer) Feedback(_ predict.Prediction, outcome predict.Outcome) {
	d := o.decoder
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case outcome == predict.Shown:
		d.shown = o
	case outcome == predict.Rejected && d.shown != nil:
		d.shift, d.shown = d.shift.After(o.level, false), nil
	}
}

func (d *Decoder) remember(req predict.Request, path Path) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.last = decoded{origin{req.File, req.Cursor}, path}
}

// learn tells the mixer what was typed along the last path, up to the first byte that left it, and
// moves the threshold once the typing tells whether the suggestion on screen was useful.
func (d *Decoder) learn(req predict.Request) {
	d.mu.Lock()
	last := d.last
	d.last = decoded{}
	if o := d.shown; o != nil {
		if useful, known := predict.IsUseful(o.text, o.typedBy(req, len(o.text))); known {
			d.shift, d.shown = d.shift.After(o.level, useful), nil
		}
	}
	d.mu.Unlock()
	typed := last.typedBy(req, len(last.Text))
	for i := range min(text.CommonPrefix(typed, last.Text)+1, len(typed)) {
		d.mixer.Learn(last.Steps[i], typed[i])
	}
}

// rule returns a level's fitted rule, with the threshold that this user's outcomes have led to.
func (d *Decoder) rule(level predict.Eagerness) Rule {
	d.mu.Lock()
	defer d.mu.Unlock()
	rule := fittedRule(level)
	// A higher threshold alone would drop short suggestions that are mostly right, and keep the long shots.
	rule.Threshold, rule.KeyWorth = rule.Threshold+float32(d.shift), rule.KeyWorth*d.shift.Headroom()
	return rule
}
