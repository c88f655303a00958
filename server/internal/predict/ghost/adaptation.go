package ghost

import (
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/predict/learnt"
)

const (
	// tokenRate is the learning rate of the networks' last layer. At each step, tokenDecay of what was learnt is
	// forgotten, so that months of typing cannot carry it far from the fitted weights.
	tokenRate  = 0.001
	tokenDecay = 1e-4
	// maxOutput bounds what is learnt of one weight.
	maxOutput = 2

	// storeName is the predictor's name in the store of what is learnt.
	storeName = "ghost"
)

// An adaptation is all that is learnt of a user, as additions to the fitted weights.
type adaptation struct {
	output         [numNetworks]units
	thresholdShift predict.ThresholdShift
	// unsaved is set when the store has older numbers.
	unsaved bool
}

// learnToken takes one gradient step that makes the right choice likelier.
func (a *adaptation) learnToken(dist *distribution, right *choice) {
	gradient := right.units
	subtract := func(ch *choice) {
		for i, unit := range &ch.units {
			gradient[i] -= ch.probability * unit
		}
	}
	subtract(&dist.none)
	for i := range dist.choices {
		subtract(&dist.choices[i])
	}
	output := &a.output[dist.network]
	for i, slope := range &gradient {
		output[i] = clamp(output[i]*(1-tokenDecay)+tokenRate*slope, -maxOutput, maxOutput)
	}
	a.unsaved = true
}

// learnOutcome moves the threshold after a suggestion that was shown.
func (a *adaptation) learnOutcome(level predict.Eagerness, useful bool) {
	a.thresholdShift = a.thresholdShift.After(level, useful)
	a.unsaved = true
}

func clamp(x, low, high float32) float32 { return min(max(x, low), high) }

func (a *adaptation) save(store *learnt.Store, version string) {
	if a.unsaved {
		store.Put(storeName, version, slices.Concat(a.output[betweenTokens][:], a.output[insideWord][:], []float32{float32(a.thresholdShift)}))
		a.unsaved = false
	}
}

func (a *adaptation) load(store *learnt.Store, version string) {
	var numbers [numNetworks*hiddenUnits + 1]float32
	store.Load(storeName, version, numbers[:])
	for i, n := range numbers[:numNetworks*hiddenUnits] {
		a.output[i/hiddenUnits][i%hiddenUnits] = clamp(n, -maxOutput, maxOutput)
	}
	a.thresholdShift = predict.ThresholdShift(numbers[len(numbers)-1]).Clamped()
}
