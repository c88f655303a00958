// Package ghost predicts without a model or a network, from the open files,
// what was lately typed and deleted, and the workspace's index.
//
// Each prediction reads a bounded corpus. Every token in it whose context is
// like the cursor's votes for what comes next, a small log-linear model turns
// the votes into chances, and the guess grows while that is expected to save
// keys. The model and the confidence both go on learning from what is typed.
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

	mu      sync.Mutex // guards the fields below, and is never held while guessing
	recent  recent
	learner learner
}

// New returns a predictor that has learnt nothing of its user yet.
func New(ix *index.Index) *Predictor {
	return &Predictor{
		index:   ix,
		open:    openFiles{files: map[string]*openFile{}},
		learner: learner{model: initialModel, calibration: initialCalibration, bar: initialBar},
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

// composers keeps the large buffers from one prediction to the next.
var composers = sync.Pool{New: func() any { return new(composer) }}

// Predict implements predict.Predictor. It is quick, so it has nothing to pass early.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	if err := ctx.Err(); err != nil {
		return predict.Prediction{}, err
	}
	s := siteOf(req)
	l := layoutOf(s, req.File.Doc.IndentNear(req.Cursor))
	if wordLength(s.after[:min(len(s.after), maxWord)]) > 0 || len(l.word) > maxWord {
		return predict.Prediction{}, nil
	}
	c := composers.Get().(*composer)
	defer composers.Put(c)

	p.mu.Lock()
	passages := p.recent.passages()
	run, removed := p.recent.at(req.File.URI, req.Cursor)
	refused := p.recent.refusedAt(req.File.URI, req.Cursor)
	c.model = p.learner.model
	p.mu.Unlock()

	l.dedented = removed != ""
	c.prepare(s, l, append(passages, p.elsewhere(req, s)...))
	asked := req.Manual || req.Alternative > 0
	g := c.guess(req.Alternative, asked, refused)
	t := &trial{uri: req.File.URI, cursor: req.Cursor, asked: c.asked, useful: g.useful, signs: signsOf(g, l, run)}

	p.mu.Lock()
	confidence := p.learner.calibration.confidence(&t.signs)
	show := asked || p.learner.admits(t, g.text, confidence)
	if req.Alternative == 0 {
		p.learner.begin(t)
	}
	p.mu.Unlock()
	if g.text == "" || !show {
		return predict.Prediction{}, nil
	}
	prediction := predict.Ghost(req, g.text)
	prediction.Confidence = float64(confidence)
	return prediction, nil
}

func (c *composer) prepare(s site, l layout, passages []passage) {
	c.corpus.reset()
	for _, p := range passages {
		c.corpus.read(p)
	}
	c.corpus.read(passage{text: s.after, distance: halfDistance})
	c.corpus.read(passage{text: s.before[:len(s.before)-len(l.word)], precedes: true})
	if l.following = newline; l.rest != "" {
		l.following = c.corpus.intern(l.rest[:tokenLength(l.rest)])
	}
	c.layout, c.asked, c.evidence.work = l, nil, 0
}
