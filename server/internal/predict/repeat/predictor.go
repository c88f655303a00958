// Package repeat predicts the next edit with no model, by repeating the user's recent edits.
//
// Each edit is generalized into several rules, from the literal to the general, and counts as an example of each. The
// rules with a recent example are matched against the text around the cursor and in other files. A match is scored by
// name scope where scope decides it, and otherwise by its similarity to the examples.
package repeat

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/learnt"
	"snek/server/internal/text"
)

// maxDistantSearches is how many rules one request may search for outside the cursor's window.
const maxDistantSearches = 3

// A Predictor serves one editor.
type Predictor struct {
	index    *index.Index
	root     string
	offerLog offerLog

	// mu guards cache, the examples in it, and workspace.
	mu        sync.Mutex
	cache     analysisCache
	workspace workspace
}

// New returns a predictor for the workspace at root, an absolute path. It keeps what it learns of the user in store, which may be nil.
func New(ix *index.Index, root string, store *learnt.Store) *Predictor {
	return &Predictor{index: ix, root: root, offerLog: offerLog{learner: learner{store: store}}}
}

// Predict implements predict.Predictor. It gives the edits at one place.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workspace.begin(p.index.Snapshot())
	defer p.workspace.end()
	s := p.newSearch(req)
	if s == nil {
		return predict.Prediction{}, nil
	}
	best := p.find(ctx, s)
	if best == nil {
		return predict.Prediction{}, nil
	}
	file, note := best.window.file, best.offer()
	if note.edits = s.lastEdit; best.window.onDisk {
		file.Doc = text.New(strings.Clone(best.window.Text))
	}
	return predict.Prediction{File: file, Edits: best.fileEdits(), Confidence: float64(best.chance), Token: p.offerLog.add(note)}, nil
}

// newSearch returns nil when there is nothing to repeat yet.
func (p *Predictor) newSearch(req predict.Request) *search {
	changes := mergeContinued(req.History.Entries())
	s := &search{Request: req, rules: p.cache.update(changes, &p.workspace), scorer: fitted}
	if len(s.rules) == 0 {
		return nil
	}
	last := changes[len(changes)-1]
	if s.near = p.workspace.windowAround(req.File, req.Cursor); !req.Manual && isUnfinished(req, s.near, last) {
		return nil
	}
	s.lastEdit = editID(last)
	s.refused, s.biases = p.offerLog.review(s.lastEdit, s.rules)
	for _, active := range s.rules {
		active.misses = countMisses(s.refused, fingerprint(active.key), active.stats.count)
	}
	return s
}

// nearPart returns the part of the cursor's window that is searched, and the start of the cursor's line.
func (s *search) nearPart() (part span, from int) {
	part = span{0, len(s.near.Text)}
	from = s.near.LineStart(min(max(s.Cursor-s.near.Base, 0), part.End))
	if s.near.Base > 0 {
		part.Start = min(s.near.LineStart(windowRadius/2), from)
	}
	return part, from
}

// liveRules leaves out the rules that are too old to be offered unasked.
func (s *search) liveRules() []*activeRule {
	return slices.DeleteFunc(slices.Clone(s.rules), func(active *activeRule) bool { return !s.Manual && active.isStale() })
}

// find returns the best candidate around the cursor. If that is not sure, it searches further away for the rules that
// are worth the cost.
func (p *Predictor) find(ctx context.Context, s *search) *candidate {
	part, from := s.nearPart()
	asked := distantSearchKey{s.File.URI, s.Manual, s.ThisFileOnly, len(s.Open), s.Cursor / blockSize, p.index.Status()}
	live := slices.DeleteFunc(s.liveRules(), func(active *activeRule) bool { return active.stats.breaking && active.exhausted == asked })
	best := s.choose(s.candidates(live, s.near, part, from))
	if best != nil && (s.isSure(best) || best.isScoped()) {
		return best
	}
	searches := 0
	breakingFirst := func(a, b *activeRule) int {
		return cmp.Compare(indicator(b.stats.breaking), indicator(a.stats.breaking))
	}
	for _, active := range slices.SortedStableFunc(slices.Values(live), breakingFirst) {
		if active.exhausted == asked || !active.searchesDistant() {
			continue
		}
		c := p.searchDistant(ctx, s, active, span{s.near.Base + part.Start, s.near.Base + part.End})
		if c != nil && (best == nil || c.chance > best.chance) {
			return c
		}
		if c == nil && ctx.Err() == nil {
			active.exhausted = asked
		}
		if searches++; searches == maxDistantSearches {
			break
		}
	}
	return best
}

// editID identifies an edit by the text that it started from, so it stays the same while the user goes on typing.
func editID(change text.Change) uint64 {
	return maphash.Comparable(seed, change.Before.Doc)
}
