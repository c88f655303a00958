package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

// maxHits bounds the occurrences of one needle that are tried on one side of the cursor.
const maxHits = 256

// A filter says which occurrences of a needle count.
type filter func(s string, at int, needle string) bool

func anywhere(string, int, string) bool { return true }

// hits returns where needles start in a part of s, in increasing order, or in decreasing order if back is set.
func hits(s string, part span, needles []string, back bool, counts filter) (found []int) {
	for _, needle := range needles {
		for rest, limit := part, len(found)+maxHits; len(found) < limit && rest.Start < rest.End; {
			var at int
			if back {
				at = lastIndex(s[rest.Start:rest.End], needle)
			} else {
				at = strings.Index(s[rest.Start:rest.End], needle)
			}
			if at < 0 {
				break
			}
			if at += rest.Start; back {
				rest.End = at
			} else {
				rest.Start = at + len(needle)
			}
			if counts(s, at, needle) {
				found = append(found, at)
			}
		}
	}
	if slices.Sort(found); back {
		slices.Reverse(found)
	}
	return found
}

// lastIndex is strings.LastIndex, several times faster where the needle is rare.
func lastIndex(s, needle string) int {
	for end, size := len(s), 128; end > 0; size *= 2 {
		start := max(0, end-size)
		if piece := s[start:min(len(s), end+len(needle)-1)]; strings.Contains(piece, needle) {
			return start + strings.LastIndex(piece, needle)
		}
		end = start
	}
	return -1
}

// hits returns the offsets in a part of a window at which the rule is worth trying.
func (active *activeRule) hits(w *window, part span, back bool) []int {
	counts := syntax.IsWholeToken
	if _, partial := active.rule.(subwordRename); partial {
		counts = anywhere
	}
	if scope, confined := active.localScope(); confined {
		part = span{max(part.Start, scope.Start-w.Base), min(part.End, scope.End-w.Base)}
	}
	return hits(w.Text, part, active.rule.needles(active, w.file), back, counts)
}
