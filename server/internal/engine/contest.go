package engine

import (
	"math"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// Each contest moves the lean by at most leanRate, within maxLean. Both are in log odds.
const (
	leanRate = 0.5
	maxLean  = 3
)

// A contest is two ghost texts that start differently, until typing shows which was right.
type contest struct {
	view           View
	builtin, model string
	// margin is the log odds that were given to the built-in text.
	margin float64
}

// outbids reports whether the built-in ghost text should stand, against that of a model that gives its odds.
// Where their first words differ, it opens a contest for judge to end.
func (t *turn) outbids(builtin, model predict.Prediction) bool {
	if len(builtin.Edits) == 0 || len(model.Edits) == 0 || model.Confidence == 0 {
		return false
	}
	ours, theirs := builtin.Edits[0].Text, model.Edits[0].Text
	switch {
	case strings.HasPrefix(theirs, ours):
		return false
	case text.FirstWord(ours) == text.FirstWord(theirs):
		return builtin.Confidence > model.Confidence || strings.HasPrefix(ours, theirs)
	}
	t.contest = contest{t.view, ours, theirs, logOdds(builtin.Confidence) - logOdds(model.Confidence) + t.lean}
	return t.contest.margin > 0
}

// judge ends the contest once the user has typed past where its texts part, and learns from it.
// Models differ in how far their odds can be believed.
func (t *turn) judge() {
	c := t.contest
	if c.builtin == "" {
		return
	}
	typed, ok := t.view.typedSince(c.view)
	shared := text.CommonPrefix(c.builtin, c.model)
	if ok && len(typed) <= shared {
		return
	}
	t.contest = contest{}
	if !ok {
		return
	}
	expected := 1 / (1 + math.Exp(-c.margin))
	if strings.HasPrefix(c.builtin, typed[:shared+1]) {
		t.lean = min(t.lean+leanRate*(1-expected), maxLean)
	} else if strings.HasPrefix(c.model, typed[:shared+1]) {
		t.lean = max(t.lean-leanRate*expected, -maxLean)
	}
}

func logOdds(chance float64) float64 {
	chance = min(max(chance, 0.01), 0.99)
	return math.Log(chance / (1 - chance))
}
