// Package ghost predicts ghost text without a model or a network, from the open
// files, recently typed and deleted text, and the workspace's index.
//
// Each prediction tokenises a bounded corpus. The tokens in it whose context
// resembles the cursor's are the candidates for the next token, and a log-linear
// model gives each a probability. Greedy decoding extends the suggestion, which is
// cut where it is expected to save most keys. The model and the confidence
// estimate both adapt online to what the user types.
package ghost

import (
	"context"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Predictor serves one editor. It is a predict.Predictor and a predict.Observer.
type Predictor struct {
	index *index.Index
	open  openFiles

	mu      sync.Mutex // guards the fields below; not held while decoding
	recent  recentEdits
	learner learner
}

// New returns a predictor that has learnt nothing of its user yet.
func New(ix *index.Index) *Predictor {
	return &Predictor{
		index:   ix,
		open:    openFiles{files: map[string]*openFile{}},
		learner: learner{model: initialModel, calibration: initialCalibration, threshold: initialThreshold},
	}
}

// Opened implements predict.Observer.
func (p *Predictor) Opened(file text.File) {
	p.Closed(file.URI)
	p.open.opened(file)
}

// Changed implements predict.Observer.
func (p *Predictor) Changed(change text.Change) {
	p.open.changed(change)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent.changed(change)
	p.learner.changed(change)
}

// Closed implements predict.Observer. Nothing of the file's text is kept.
func (p *Predictor) Closed(uri string) {
	p.open.forget(uri)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent.forget(uri)
	p.learner.forget(uri)
}

// decoders lets predictions reuse a decoder's large buffers.
var decoders = sync.Pool{New: func() any { return new(decoder) }}

// Predict implements predict.Predictor. It answers at once, so it never passes a partial result.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	if err := ctx.Err(); err != nil {
		return predict.Prediction{}, err
	}
	d := p.decoderAt(req)
	if d == nil {
		return predict.Prediction{}, nil
	}
	defer decoders.Put(d)

	p.mu.Lock()
	run, _ := p.recent.at(req.File.URI, req.Cursor)
	refused := p.recent.refusedAt(req.File.URI, req.Cursor)
	p.mu.Unlock()

	around := d.surroundings
	asked := req.Manual || req.Alternative > 0
	sug := d.suggest(req.Alternative, asked, refused)
	t := &pendingPrediction{uri: req.File.URI, cursor: req.Cursor, steps: d.steps, firstAccept: sug.firstAccept, features: confidenceFeaturesOf(sug, around, run)}

	p.mu.Lock()
	confidence := p.learner.calibration.confidence(&t.features)
	show := asked || p.learner.shouldShow(t, sug.text, confidence)
	if req.Alternative == 0 {
		p.learner.track(t)
	}
	p.mu.Unlock()
	if sug.text == "" || !show {
		return predict.Prediction{}, nil
	}
	prediction := predict.Ghost(req, sug.text)
	prediction.Confidence = float64(confidence)
	return prediction, nil
}

// decoderAt returns a decoder from the pool, ready at the request's cursor, or nil where nothing is predicted.
func (p *Predictor) decoderAt(req predict.Request) *decoder {
	w := windowOf(req)
	around := surroundingsOf(w, req.File.Doc.IndentNear(req.Cursor))
	if wordLength(w.after[:min(len(w.after), maxWord)]) > 0 || len(around.word) > maxWord {
		return nil
	}
	d := decoders.Get().(*decoder)

	p.mu.Lock()
	passages := p.recent.passages()
	_, removed := p.recent.at(req.File.URI, req.Cursor)
	d.model = p.learner.model
	p.mu.Unlock()

	around.dedented = removed != ""
	d.prepare(w, around, append(passages, p.searchedPassages(req, w)...))
	return d
}

func (d *decoder) prepare(w window, around surroundings, passages []passage) {
	d.corpus.reset()
	for _, p := range passages {
		d.corpus.read(p)
	}
	d.corpus.read(passage{text: w.after, distance: halfDistance})
	d.corpus.read(passage{text: w.before[:len(w.before)-len(around.word)], precedes: true})
	if around.following = newline; around.rest != "" {
		around.following = d.corpus.intern(around.rest[:tokenLength(around.rest)])
	}
	d.surroundings, d.steps, d.collector.work = around, nil, 0
}
