package decode

import (
	"math"
	"slices"
	"sync"

	"snek/server/internal/predict/fit"
)

// A Mixer turns the two predictors' probabilities for a byte into one. On top of its fitted
// model it learns a linear correction from what is typed, since models and users differ.
type Mixer struct {
	model *fit.Model
	rate  float32

	mu         sync.Mutex // guards correction
	correction []float32
}

// NewMixer returns a mixer with a model of Features, which learns at a rate.
func NewMixer(model *fit.Model, rate float32) *Mixer {
	return &Mixer{model: model, rate: rate, correction: make([]float32, len(Features))}
}

// Probabilities returns one for each of a step's candidates.
func (m *Mixer) Probabilities(s Step) []float32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	scores := make([]float32, 1+len(s.Features)) // The first is for every other byte.
	for i, features := range s.Features {
		scores[1+i] = m.model.Score(features)
		for j, x := range features {
			scores[1+i] += x * m.correction[j]
		}
	}
	fit.Normalize(scores)
	return scores[1:]
}

// Learn takes one step of gradient descent towards the byte that was typed. It returns the log loss before that step.
func (m *Mixer) Learn(s Step, typed byte) (loss float64) {
	probabilities := m.Probabilities(s)
	m.mu.Lock()
	defer m.mu.Unlock()
	right := float32(1)
	for i, p := range probabilities {
		right -= p
		for j, x := range s.Features[i] {
			m.correction[j] += m.rate * (flag(s.Candidates[i] == typed) - p) * x
		}
	}
	if at := slices.Index(s.Candidates, typed); at >= 0 {
		right = probabilities[at]
	}
	return -math.Log(float64(max(right, 1e-6)))
}
