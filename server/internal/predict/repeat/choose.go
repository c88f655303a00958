package repeat

import (
	"cmp"
	"slices"
)

// choose returns the candidate to offer, or nil.
//
// The sure candidates are taken in reading order, so that a walk does not go back and forth: down from the cursor,
// then up, and last the places that the user passed over. On request, a place that they dismissed comes back in its
// turn, and the likeliest unsure candidate is better than none.
func (s *search) choose(all []*candidate) *candidate {
	likeliest := func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(len(b.edits), len(a.edits)), cmp.Compare(b.logOdds, a.logOdds))
	}
	sure := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !s.isSure(c) && (!s.Manual || !c.isScoped()) })
	if len(sure) > 0 {
		return slices.MinFunc(sure, func(a, b *candidate) int {
			return cmp.Or(
				cmp.Compare(indicator(a.skipped), indicator(b.skipped)),
				cmp.Compare(indicator(a.position.above), indicator(b.position.above)),
				cmp.Compare(a.position.lines, b.position.lines),
				likeliest(a, b))
		})
	}
	if !s.Manual || len(all) == 0 {
		return nil
	}
	if best := slices.MinFunc(all, likeliest); best.chance >= s.scorer.manualThreshold {
		return best
	}
	return nil
}
