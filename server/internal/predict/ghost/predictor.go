// Package ghost predicts ghost text without a model or a network, from the open files,
// recently typed and deleted text, the workspace's index and the installed libraries.
//
// Each prediction tokenises a bounded corpus. The tokens in it whose context resembles the
// cursor's are the candidates for the next token, with those that n-gram counts of the project
// and of the libraries propose. A small fitted network gives each a probability. Greedy decoding
// extends the suggestion, which is cut where it is expected to save most keys. The network's
// last layer and the threshold for showing both adapt to the user.
package ghost

import (
	"context"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/learnt"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// A Predictor serves one editor. It is a predict.Predictor, a predict.Observer and a predict.Listener.
type Predictor struct {
	index      *index.Index
	background *Background
	store      *learnt.Store
	weights    *weights
	open       openFiles

	mu      sync.Mutex // guards the fields below; not held while decoding
	recent  recentEdits
	learner learner
}

// New returns a predictor that starts from what store holds of its user. background and store may be nil.
func New(ix *index.Index, background *Background, store *learnt.Store) *Predictor {
	p := &Predictor{index: ix, background: background, store: store, weights: fitted(), open: openFiles{files: map[string]*openFile{}}}
	p.learner.load(store, p.weights.version)
	return p
}

// Opened implements predict.Observer.
func (p *Predictor) Opened(file text.File) {
	p.Closed(file.URI)
	p.open.opened(file)
	p.background.models(p.index, file, true)
}

// Changed implements predict.Observer.
func (p *Predictor) Changed(change text.Change) {
	p.open.changed(change)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent.changed(change)
	p.learner.changed(change)
	p.learner.save(p.store, p.weights.version)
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
	refused := p.recent.refusedAt(req.File.URI, req.Cursor)
	p.mu.Unlock()

	asked := req.Manual || req.Alternative > 0
	sug := d.suggest(req.Alternative, asked, refused)
	pending := &pendingPrediction{uri: req.File.URI, cursor: req.Cursor, eagerness: req.Eagerness, steps: d.steps}

	p.mu.Lock()
	defer p.mu.Unlock()
	if pending.suggested = sug.text; !asked {
		pending.suggested = p.learner.decide(pending, sug, &p.weights.policy)
	}
	if req.Alternative == 0 {
		p.learner.track(pending)
	}
	prediction := predict.Ghost(req, pending.suggested)
	if pending.suggested != "" {
		prediction.Confidence, prediction.Token = float64(sug.probability), pending
	}
	return prediction, nil
}

// Feedback implements predict.Listener. Only a suggestion that was shown moves the threshold.
func (p *Predictor) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	pending, ok := prediction.Token.(*pendingPrediction)
	if !ok {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch outcome {
	case predict.Shown:
		p.learner.shown(pending, p.recent.endsAt(pending.uri, pending.cursor))
	case predict.Rejected:
		p.learner.dismissed(pending)
	}
	p.learner.save(p.store, p.weights.version)
}

// decoderAt returns a decoder from the pool, ready at the request's cursor, or nil where nothing is predicted.
func (p *Predictor) decoderAt(req predict.Request) *decoder {
	w := windowOf(req)
	around := surroundingsOf(w, req.File.IndentAt(req.Cursor))
	if lex.WordLength(w.after[:min(len(w.after), lex.MaxWord)]) > 0 || len(around.word) > lex.MaxWord {
		return nil
	}
	d := decoders.Get().(*decoder)

	p.mu.Lock()
	passages := p.recent.passages()
	around.dedented = p.recent.endsAt(req.File.URI, req.Cursor) && p.recent.removed != ""
	d.adaptation = p.learner.adaptation
	p.mu.Unlock()

	hits, snapshots := p.searchedPassages(req, w)
	// A file's names often repeat the words of its path.
	passages = append(passages, passage{text: req.File.Path, origin: fromSearch, distance: halfDistance})
	d.corpus.load(syntax.Of(req.File), w, around.word, append(passages, hits...))
	d.corpus.base.names.LookIn(snapshots, req.File.Path)
	if around.following = newline; around.rest != "" {
		around.following = d.corpus.intern(around.rest[:lex.TokenLength(around.rest)])
	}
	d.weights, d.background = p.weights, p.background.models(p.index, req.File, false)
	d.surroundings, d.steps, d.collector.work, d.training = around, nil, 0, false
	return d
}
