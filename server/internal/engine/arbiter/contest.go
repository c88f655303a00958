package arbiter

import (
	"math"
	"strings"

	"snek/server/internal/text"
)

// One contest moves the bias by at most biasRate, and the bias stays within maxBias of 0. Both are log odds.
const (
	biasRate = 0.5
	maxBias  = 3
)

// A Contest is two ghost texts that start differently. What the user types next shows which was right,
// and corrects the bias, since models differ in how far their confidence can be believed. The zero Contest is none.
type Contest struct {
	builtin, model string
	// margin is the log odds that were given to the built-in text.
	margin float64
}

// Settle returns the new bias after the user typed some text at the contest's place.
// The contest is not settled until that text reaches past where the two differ.
func (c Contest) Settle(typed string, bias float64) (newBias float64, settled bool) {
	shared := text.CommonPrefix(c.builtin, c.model)
	if len(typed) <= shared {
		return bias, false
	}
	expected := 1 / (1 + math.Exp(-c.margin))
	switch deciding := typed[:shared+1]; {
	case strings.HasPrefix(c.builtin, deciding):
		bias = min(bias+biasRate*(1-expected), maxBias)
	case strings.HasPrefix(c.model, deciding):
		bias = max(bias-biasRate*expected, -maxBias)
	}
	return bias, true
}

func logOdds(probability float64) float64 {
	probability = min(max(probability, 0.01), 0.99)
	return math.Log(probability / (1 - probability))
}
