package repeat

import (
	"slices"

	"snek/server/internal/text"
)

// A trial says whether a rule that matched on the lines of a later edit would have made exactly that edit.
type trial struct {
	key   string
	exact bool
	// required is set when scope called for the edit.
	required bool
}

// trials tries the rules that were active before a hunk on its lines.
func (h hunk) trials(rules []*activeRule) (found []trial) {
	for _, active := range rules {
		lines := span{max(h.old.Start-1, 0), h.old.End}
		if _, adds := active.rule.(addition); adds {
			lines = span{h.was.LineStart(lines.Start), h.was.NextLine(h.old.End)}
		}
		var edits []text.Edit
		scoped := true
		for _, at := range active.hits(h.was, lines, false) {
			m, ok := active.rule.match(active, h.was, at)
			if ok && m.edit.Start >= h.old.Start && m.edit.End <= h.old.End && (len(edits) == 0 || m.edit.Start > edits[len(edits)-1].End) {
				edits, scoped = append(edits, m.edit), scoped && m.certainty == required
			}
		}
		if len(edits) > 0 {
			exact := h.isMadeBy(edits) || slices.ContainsFunc(edits, func(e text.Edit) bool { return h.isMadeBy([]text.Edit{e}) })
			found = append(found, trial{active.key, exact, scoped})
		}
	}
	return found
}

func (h hunk) isMadeBy(edits []text.Edit) bool {
	return h.was.edited(h.old, edits) == h.now.slice(h.new)
}

// A trackRecord sums up a rule's trials.
type trackRecord struct {
	exact, inexact int
	// lastInexact is set when the newest trial failed.
	lastInexact bool
}

func trackRecordOf(key string, analyses []*editAnalysis) (r trackRecord) {
	for _, l := range analyses {
		for _, t := range l.trials {
			if t.key != key {
				continue
			}
			if r.lastInexact = !t.exact; t.exact {
				r.exact++
			} else {
				r.inexact++
			}
		}
	}
	return r
}

// wasForetold reports whether an earlier rule would have made the edit exactly.
func (l *editAnalysis) wasForetold() bool {
	return slices.ContainsFunc(l.trials, func(t trial) bool { return t.exact })
}
