package predict

import (
	"strings"

	"snek/server/internal/text"
)

// FewestKeys is the shortest suggestion that saves anything, since accepting takes a key too.
const FewestKeys = 2

const (
	thresholdRate     = 0.005
	minThresholdShift = -0.15
	maxThresholdShift = 0.25
)

// UsefulShare returns the share of the shown suggestions that should be of use at a level.
func (e Eagerness) UsefulShare() float32 { return [...]float32{0.85, 0.715, 0.6}[e-Quiet] }

// A ThresholdShift is added to the fitted threshold for showing ghost text, since users, texts and models differ.
type ThresholdShift float32

// After returns the shift once a shown suggestion's outcome is known. It settles where the level's share of them is useful.
func (s ThresholdShift) After(level Eagerness, useful bool) ThresholdShift {
	excess := level.UsefulShare()
	if useful {
		excess--
	}
	return (s + ThresholdShift(thresholdRate*excess)).Clamped()
}

// Clamped returns the nearest shift within the limits.
func (s ThresholdShift) Clamped() ThresholdShift {
	return min(max(s, minThresholdShift), maxThresholdShift)
}

// Headroom returns how much further the shift can rise, as a share of how far it can from 0.
func (s ThresholdShift) Headroom() float32 { return float32(1 - s/maxThresholdShift) }

// IsUseful reports whether a suggestion could have saved a key of what was typed in its place, and whether enough was typed to tell.
// That takes its text up to the end of the first word of at least FewestKeys characters.
func IsUseful(suggestion, typed string) (useful, known bool) {
	end := 0
	for end < len(suggestion) {
		word := text.FirstWord(suggestion[end:])
		if end += len(word); word == "" || text.NonBlankCount(word) >= FewestKeys {
			break
		}
	}
	useful = strings.HasPrefix(typed, suggestion[:end])
	return useful, useful || !strings.HasPrefix(suggestion[:end], typed)
}
