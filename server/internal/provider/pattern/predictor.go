// Package pattern predicts the next edit with no model, by repeating the user's last ones.
//
// Each edit is read as several rules, from the literal to the general. Edits
// that agree on a rule make it a habit. The places where habits fit are weighed
// by scope where that decides, and by likeness elsewhere.
package pattern

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/history"
	"snek/server/internal/index"
	"snek/server/internal/provider"
	"snek/server/internal/text"
)

const (
	// The least log odds of an offer that the user did not ask for, and of one that they did.
	autoBar   = -0.4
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

// Predict implements provider.Provider. It gives the edits at one place.
func (p *Predictor) Predict(ctx context.Context, req provider.Request, _ func(provider.Prediction)) (provider.Prediction, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	changes := steps(req.History.Entries())
	s := search{Request: req, habits: p.course.follow(changes, p.index.Snapshot()), bar: autoBar}
	if len(s.habits) == 0 {
		return provider.Prediction{}, nil
	}
	near := pageAround(req.File, req.Cursor)
	if req.Manual {
		s.bar = manualBar
	} else if isUnfinished(req, near, changes[len(changes)-1]) {
		return provider.Prediction{}, nil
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
		return provider.Prediction{}, nil
	}
	file, note := best.page.file, best.offer()
	if note.edits = edits; best.page.onDisk {
		file.Doc = text.New(strings.Clone(best.page.text))
	}
	return provider.Prediction{File: file, Edits: s.edits(best), Confidence: chance(best.odds), Token: p.ledger.add(note)}, nil
}

// find looks around the cursor, and further away for the habits that have earned it.
func (p *Predictor) find(ctx context.Context, s *search, near *page) (candidate, bool) {
	part := span{0, len(near.text)}
	cursor := min(max(s.Cursor-near.base, 0), part.end)
	if near.base > 0 {
		part.start = min(near.lineStart(pageReach/2), near.lineStart(cursor))
	}
	best := s.best(s.habits, near, part, near.lineStart(cursor))
	if best.habit != nil && best.odds >= autoBar {
		return best, true
	}
	asked := quest{s.File.URI, s.Manual, s.ThisFileOnly, len(s.Open), p.index.Status().Files, s.Cursor / blockSize}
	tours := 0
	for _, h := range s.habits {
		_, nextLineOnly := h.rule.(margin)
		if nextLineOnly || h.exhausted == asked || !h.trail.forced && h.age > 0 || len(h.rule.needles(h, s.File)) == 0 {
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

// isUnfinished reports whether the user is in the middle of typing something.
func isUnfinished(req provider.Request, near *page, last text.Change) bool {
	actions := slices.DeleteFunc(slices.Clone(req.History.Actions()), func(a history.Action) bool { return a.Kind == history.MoveCursor })
	if len(actions) == 0 || last.Accepted || last.After.Doc != req.File.Doc {
		return false
	}
	key, cursor := actions[len(actions)-1], req.Cursor-near.base
	if key.Offset != req.Cursor || key.Kind != history.InsertChar && key.Kind != history.DeleteChar {
		return false
	}
	typed := near.text[min(max(last.Edit.Start-near.base, 0), cursor):cursor]
	if strings.HasSuffix(typed, " ") || strings.HasSuffix(typed, ".") || strings.HasSuffix(typed, "_") {
		return true
	}
	word := near.text[wordStart(near.text, cursor):cursor]
	parts := partsOf(word)
	if !isName(word) || len(parts) == 0 {
		return false
	}
	// A word is half typed when it is very short, or the start of the word it replaces or of another nearby.
	was := pageAround(last.Before, last.Edit.Start).text
	if indexWord(was, word, 0) >= 0 {
		return false
	}
	for _, at := range hits(was, span{0, len(was)}, []string{word}, false) {
		if wordStart(was, at) == at && len(actions) > 1 && actions[len(actions)-2].Offset-key.Offset <= 1 && key.Offset-actions[len(actions)-2].Offset <= 4 {
			return true
		}
	}
	return len(parts[len(parts)-1].text) == 1 && len(actions) > 1
}
