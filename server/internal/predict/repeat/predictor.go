// Package repeat predicts the next edit with no model, by repeating the user's last ones.
//
// Each edit is read as several rules, from the literal to the general. Edits
// that agree on a rule make it a habit. The places where habits fit are weighed
// by scope where that decides, and by likeness elsewhere.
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
	// The least log odds of an offer that the user did not ask for, and of one that they did.
	autoBar   = -0.6
	manualBar = -3.5
	// maxTours is how many habits one request may follow beyond the cursor's page.
	maxTours = 3
)

// A Predictor serves one editor.
type Predictor struct {
	index  *index.Index
	root   string
	ledger ledger

	// mu guards course and the examples in it.
	mu     sync.Mutex
	course course
}

// New returns a predictor for the workspace at root, an absolute path.
func New(ix *index.Index, root string) *Predictor { return &Predictor{index: ix, root: root} }

// Predict implements predict.Predictor. It gives the edits at one place.
func (p *Predictor) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	changes := steps(req.History.Entries())
	s := search{Request: req, habits: p.course.follow(changes, p.index.Snapshot()), bar: autoBar}
	if len(s.habits) == 0 {
		return predict.Prediction{}, nil
	}
	near := pageAround(req.File, req.Cursor)
	if req.Manual {
		s.bar = manualBar
	} else if isUnfinished(req, near, changes[len(changes)-1]) {
		return predict.Prediction{}, nil
	}
	edits := identity(changes[len(changes)-1])
	s.refused = p.ledger.refusals(edits)
	for _, h := range s.habits {
		rule := fingerprint(h.key)
		for _, o := range s.refused {
			if o.rule == rule && o.examples == h.trail.count {
				h.misses++
			}
		}
	}
	best, found := p.find(ctx, &s, near)
	if !found {
		return predict.Prediction{}, nil
	}
	file, note := best.page.file, best.offer()
	if note.edits = edits; best.page.onDisk {
		file.Doc = text.New(strings.Clone(best.page.text))
	}
	return predict.Prediction{File: file, Edits: s.edits(best), Confidence: chance(best.odds), Token: p.ledger.add(note)}, nil
}

// find looks around the cursor, and further away for the habits that have earned it.
func (p *Predictor) find(ctx context.Context, s *search, near *page) (candidate, bool) {
	part := span{0, len(near.text)}
	cursor := min(max(s.Cursor-near.base, 0), part.end)
	if near.base > 0 {
		part.start = min(near.lineStart(pageReach/2), near.lineStart(cursor))
	}
	asked := quest{s.File.URI, s.Manual, s.ThisFileOnly, len(s.Open), s.Cursor / blockSize, p.index.Status()}
	live := slices.DeleteFunc(slices.Clone(s.habits), func(h *habit) bool {
		return h.trail.forced && h.exhausted == asked || !s.Manual && h.isStale()
	})
	best := s.best(live, near, part, near.lineStart(cursor))
	if best.habit != nil && best.odds >= autoBar {
		return best, true
	}
	tours := 0
	forcedFirst := func(a, b *habit) int { return cmp.Compare(truth(b.trail.forced), truth(a.trail.forced)) }
	for _, h := range slices.SortedStableFunc(slices.Values(live), forcedFirst) {
		if h.exhausted == asked || !h.travels() {
			continue
		}
		if c, found := p.far(ctx, s, h, span{near.base + part.start, near.base + part.end}); found && c.rank > best.rank {
			return c, true
		} else if !found && ctx.Err() == nil {
			h.exhausted = asked
		}
		if tours++; tours == maxTours {
			break
		}
	}
	return best, best.habit != nil
}

// identity names an edit by where it began, so it stays the same while the user goes on typing.
func identity(change text.Change) uint64 {
	return maphash.Comparable(seed, change.Before.Doc)
}
