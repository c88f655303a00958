package repeat

import (
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/learnt"
)

const (
	learntName = "next edits"
	// learningRate makes about twenty outcomes count as much as the fitted weights.
	learningRate = 0.2
	// maxBias keeps a run of outcomes from silencing a kind of rule, which would then never be heard from again.
	maxBias = 1
)

var learntVersion = fit.Version(weightsFile)

// biases holds, for each kind of rule, how much more than the fitted log odds this user wants its guesses.
type biases [ruleKinds]float32

// A learner adapts the biases to the outcomes of offers that were on screen. With a store, all editors share them.
type learner struct {
	store  *learnt.Store
	biases biases
}

func (l *learner) current() biases {
	l.store.Load(learntName, learntVersion, l.biases[:])
	for kind, bias := range l.biases {
		l.biases[kind] = min(max(bias, -maxBias), maxBias)
	}
	return l.biases
}

// learn takes one step of gradient descent on an outcome's log loss.
func (l *learner) learn(kind int, logOdds float32, wanted bool) {
	bias := l.current()[kind]
	l.biases[kind] = bias + learningRate*(float32(indicator(wanted))-fit.Sigmoid(logOdds+bias))
	l.store.Put(learntName, learntVersion, l.biases[:])
}
