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
	"snek/server/internal/text"
)

const (
	// autoThreshold is the least log odds of an offer that the user did not ask for, and manualThreshold of one that they
	// did.
	autoThreshold   = -0.6
	manualThreshold = -3.5
	// maxDistantSearches is how many rules one request may search for outside the cursor's window.
	maxDistantSearches = 3
)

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

// New returns a predictor for the workspace at root, an absolute path.
func New(ix *index.Index, root string) *Predictor { return &Predictor{index: ix, root: root} }

// Predict implements predict.Predictor. It gives the edits at one place.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workspace.begin(p.index.Snapshot())
	defer p.workspace.end()
	changes := mergeContinued(req.History.Entries())
	s := search{Request: req, rules: p.cache.update(changes, &p.workspace), threshold: autoThreshold}
	if len(s.rules) == 0 {
		return predict.Prediction{}, nil
	}
	near := windowAround(req.File, req.Cursor)
	if req.Manual {
		s.threshold = manualThreshold
	} else if isUnfinished(req, near, changes[len(changes)-1]) {
		return predict.Prediction{}, nil
	}
	edits := editID(changes[len(changes)-1])
	s.refused = p.offerLog.refusals(edits)
	for _, active := range s.rules {
		rule := fingerprint(active.key)
		for _, o := range s.refused {
			if o.rule == rule && o.examples == active.stats.count {
				active.misses++
			}
		}
	}
	best, found := p.find(ctx, &s, near)
	if !found {
		return predict.Prediction{}, nil
	}
	file, note := best.window.file, best.offer()
	if note.edits = edits; best.window.onDisk {
		file.Doc = text.New(strings.Clone(best.window.Text))
	}
	return predict.Prediction{File: file, Edits: s.edits(best), Confidence: probability(best.logOdds), Token: p.offerLog.add(note)}, nil
}

// find returns the best candidate around the cursor. If that is not good enough, it searches further away for the
// rules that are worth the cost.
func (p *Predictor) find(ctx context.Context, s *search, near *window) (candidate, bool) {
	part := span{0, len(near.Text)}
	cursor := min(max(s.Cursor-near.Base, 0), part.End)
	if near.Base > 0 {
		part.Start = min(near.LineStart(windowRadius/2), near.LineStart(cursor))
	}
	asked := distantSearchKey{s.File.URI, s.Manual, s.ThisFileOnly, len(s.Open), s.Cursor / blockSize, p.index.Status()}
	live := slices.DeleteFunc(slices.Clone(s.rules), func(active *activeRule) bool {
		return active.stats.breaking && active.exhausted == asked || !s.Manual && active.isStale()
	})
	best := s.best(live, near, part, near.LineStart(cursor))
	if best.active != nil && best.logOdds >= autoThreshold {
		return best, true
	}
	searches := 0
	breakingFirst := func(a, b *activeRule) int {
		return cmp.Compare(indicator(b.stats.breaking), indicator(a.stats.breaking))
	}
	for _, active := range slices.SortedStableFunc(slices.Values(live), breakingFirst) {
		if active.exhausted == asked || !active.searchesDistant() {
			continue
		}
		if c, found := p.searchDistant(ctx, s, active, span{near.Base + part.Start, near.Base + part.End}); found && c.rank > best.rank {
			return c, true
		} else if !found && ctx.Err() == nil {
			active.exhausted = asked
		}
		if searches++; searches == maxDistantSearches {
			break
		}
	}
	return best, best.active != nil
}

// editID identifies an edit by the text that it started from, so it stays the same while the user goes on typing.
func editID(change text.Change) uint64 {
	return maphash.Comparable(seed, change.Before.Doc)
}
