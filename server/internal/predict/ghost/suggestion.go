package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/predict"
)

// A suggestion is decoded text that has not yet been tested against the threshold.
type suggestion struct {
	text string
	// probability is that of its first accept being right, and keys how many characters that accept is then expected to take.
	probability, keys float32
	// saving is the expected number of keys saved.
	saving float32
}

// A policy chooses where to cut a suggestion, and whether to show it. Its values and costs are in keys.
type policy struct {
	// laterValue is for each character after the first word, which a later suggestion could still supply.
	laterValue float32
	// missCost is for the attention that a wrong suggestion takes.
	missCost float32
	// partialCost is for a suggestion of which only the start is right, so that it must be accepted by the word.
	partialCost float32
	// threshold is the probability that a suggestion of usualKeys needs to be shown unasked. A longer
	// one needs less and a shorter one more, by lengthDiscount for each factor of e.
	threshold, lengthDiscount float32
	// quietShift and eagerShift are added to the threshold at those levels of eagerness.
	quietShift, eagerShift float32
}

func (p *policy) numbers() map[string]*float32 {
	return map[string]*float32{
		"laterValue": &p.laterValue, "missCost": &p.missCost, "partialCost": &p.partialCost,
		"threshold": &p.threshold, "lengthDiscount": &p.lengthDiscount, "quietShift": &p.quietShift, "eagerShift": &p.eagerShift,
	}
}

const (
	usualKeys = 6
	// unclosedCost is for leaving a block for the user to close, which a replay does not feel.
	unclosedCost = 2
	// wholeLineValue is for finishing a line. Its last mark, such as a semicolon, is too short to be suggested afterwards.
	wholeLineValue = 2
)

// bestCut picks, among the rated cuts of one decoded text, the one that is expected to save most keys.
// The first word can be accepted even when the rest is wrong.
func (p *policy) bestCut(cuts []cut, leastKeys int) (best suggestion) {
	for i := range cuts {
		whole, first := &cuts[i], &cuts[cuts[i].firstAccept]
		if whole.keys < leastKeys {
			continue
		}
		firstKeys := first.keys
		if first == whole && first.tokens > 1 {
			firstKeys = min(firstKeys, predict.FewestKeys)
		}
		later := p.laterValue*float32(whole.keys-firstKeys+whole.lines) + wholeLineValue*indicator(whole.endsLine)
		saving := first.probability*float32(firstKeys-1) + whole.probability*later -
			p.missCost*(1-first.probability) - p.partialCost*(first.probability-whole.probability) - unclosedCost*indicator(whole.unclosed)
		if best.text == "" || saving > best.saving {
			keys := float32(first.keys) + float32(whole.keys-first.keys)*whole.probability/first.probability
			best = suggestion{whole.text, first.probability, keys, saving}
		}
	}
	return best
}

// passes reports whether a suggestion is likely enough to be shown unasked. shift is added to the threshold.
func (p *policy) passes(sug suggestion, level predict.Eagerness, shift predict.ThresholdShift) bool {
	offset := float32(shift) + p.quietShift*indicator(level == predict.Quiet) + p.eagerShift*indicator(level == predict.Eager)
	return sug.text != "" && sug.probability >= p.threshold+offset-p.lengthDiscount*log(min(sug.keys/usualKeys, 3))
}

// A first token below minFirstProbability is extended only when the user asks for a suggestion.
const minFirstProbability = 0.25

// suggest returns the nth best suggestion, leaving out any that would restore refused,
// the text that the user has just deleted here.
func (d *decoder) suggest(nth int, asked bool, refused string) suggestion {
	leastKeys := predict.FewestKeys
	if asked {
		leastKeys = 1
	}
	bringsBack := func(s string) bool {
		s = firstWord(strings.TrimSpace(s))
		return refused != "" && s != "" && (strings.HasPrefix(refused, s) || strings.HasPrefix(s, refused))
	}
	var suggestions []suggestion
	for _, first := range d.firstTokens() {
		if bringsBack(first.text) {
			continue
		}
		if first.probability < minFirstProbability && (!asked || len(suggestions) > nth) {
			break
		}
		cuts := d.extend(first)
		rate(cuts, d.weights.confidence)
		sug := d.weights.policy.bestCut(cuts, leastKeys)
		if sug.text == "" || bringsBack(sug.text) || slices.ContainsFunc(suggestions, func(other suggestion) bool { return other.text == sug.text }) {
			continue
		}
		suggestions = append(suggestions, sug)
		if last := len(suggestions) - 1; first.probability >= minFirstProbability && sug.saving > suggestions[0].saving {
			suggestions[0], suggestions[last] = sug, suggestions[0]
		}
	}
	if nth >= len(suggestions) {
		return suggestion{}
	}
	return suggestions[nth]
}
