// Package fit makes and holds the predictors' weights: small models, their training, a search
// for thresholds, and the files that `make fit` writes and the predictors embed.
package fit

import "math"

// unitsPerBlock is how many hidden units are computed together, in registers.
const unitsPerBlock = 8

// A Model gives a score to a vector of features: a weighted sum of the features and, if it has
// a hidden layer, of that layer's rectified units. It has no bias: give it a feature that is always 1.
// A Model is not changed once it is trained or read.
type Model struct {
	// Features names the inputs, in order.
	Features []string
	// Linear holds one weight for each feature.
	Linear []float32
	// Hidden holds, feature by feature, one weight for each unit. Output holds one for each unit.
	Hidden, Output []float32
}

func newModel(features []string, units int) *Model {
	return &Model{features, make([]float32, len(features)), make([]float32, len(features)*units), make([]float32, units)}
}

// Score returns the log-odds of a Logistic model, or the logit of a Softmax one.
func (m *Model) Score(features []float32) float32 {
	var units [maxUnits]float32
	return m.Activate(features, units[:len(m.Output)])
}

// Probability returns the chance that a Logistic model gives to the features.
func (m *Model) Probability(features []float32) float32 { return Sigmoid(m.Score(features)) }

// Activate is Score, and also leaves the hidden layer's values in units, which is as long as Output.
func (m *Model) Activate(features, units []float32) (score float32) {
	var buffer [maxFeatures]uint16
	present := buffer[:0] // most features are 0
	for i, x := range features {
		if x != 0 {
			score += x * m.Linear[i]
			present = append(present, uint16(i))
		}
	}
	for at := 0; at < len(units); at += unitsPerBlock {
		var a, b, c, d, e, f, g, h float32
		for _, i := range present {
			x, w := features[i], (*[unitsPerBlock]float32)(m.Hidden[int(i)*len(units)+at:])
			a, b, c, d, e, f, g, h = a+x*w[0], b+x*w[1], c+x*w[2], d+x*w[3], e+x*w[4], f+x*w[5], g+x*w[6], h+x*w[7]
		}
		*(*[unitsPerBlock]float32)(units[at:]) = [...]float32{a, b, c, d, e, f, g, h}
	}
	for i, unit := range units {
		units[i] = max(unit, 0)
		score += units[i] * m.Output[i]
	}
	return score
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }

// Normalize turns logits into probabilities that sum to 1, in place.
func Normalize(logits []float32) {
	top, total := float32(math.Inf(-1)), float32(0)
	for _, logit := range logits {
		top = max(top, logit)
	}
	for i, logit := range logits {
		logits[i] = float32(math.Exp(float64(logit - top)))
		total += logits[i]
	}
	for i := range logits {
		logits[i] /= total
	}
}
