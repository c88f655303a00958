package fit

import (
	"cmp"
	"math"
	"math/rand/v2"
)

const (
	maxUnits    = 64
	maxFeatures = 256
	batchSize   = 32
	// defaultUpdates is how many batches a small data set is trained on, at least.
	defaultUpdates = 4000
)

// Options tune training. The zero value fits a linear model.
type Options struct {
	// Units is the size of the hidden layer: 0 for none, else a multiple of 8 up to 64.
	Units int
	// L2 is the penalty on half the squared weights, beside the mean loss. 1e-4 is mild.
	L2 float32
	// Epochs is the number of passes over the data. 0 means enough for a linear model to converge.
	Epochs int
	// Rate is the first learning rate, which falls evenly to 0. 0 means 0.02.
	Rate float32
}

// A Sample is one yes-or-no outcome. A Weight of 0 counts as 1.
type Sample struct {
	Features []float32
	Right    bool
	Weight   float32
}

// A Choice is one pick among options, each with its own features. A Weight of 0 counts as 1.
type Choice struct {
	Options [][]float32
	Right   int
	Weight  float32
}

// asChoices poses each sample as a choice between its features and none, which scores 0.
func asChoices(samples []Sample) []Choice {
	choices := make([]Choice, len(samples))
	for i, s := range samples {
		choices[i] = Choice{Options: [][]float32{nil, s.Features}, Weight: s.Weight}
		if s.Right {
			choices[i].Right = 1
		}
	}
	return choices
}

// Logistic fits a model whose Probability is the chance that a sample is right.
func Logistic(features []string, samples []Sample, options Options) *Model {
	return Softmax(features, asChoices(samples), options)
}

// Softmax fits a model whose scores, put through Normalize, are the chances of a choice's options.
// It minimises the log loss with Adam. The same data always gives the same model.
func Softmax(features []string, choices []Choice, options Options) *Model {
	rng := rand.New(rand.NewPCG(1, 1))
	m := newModel(features, options.Units)
	for _, weights := range [][]float32{m.Hidden, m.Output} {
		for i := range weights {
			weights[i] = float32(rng.NormFloat64() / math.Sqrt(float64(len(features)+options.Units)))
		}
	}
	if len(choices) == 0 {
		return m
	}
	t := trainer{model: m, gradient: newModel(features, options.Units), mean: newModel(features, options.Units), variance: newModel(features, options.Units)}
	batches := (len(choices) + batchSize - 1) / batchSize
	epochs := cmp.Or(options.Epochs, max(5, defaultUpdates/batches))
	for epoch := range epochs {
		order := rng.Perm(len(choices))
		for batch := range batches {
			for _, i := range order[batch*batchSize : min((batch+1)*batchSize, len(order))] {
				t.accumulate(choices[i])
			}
			done := epoch*batches + batch
			t.update(done+1, cmp.Or(options.Rate, 0.02)*(1-float32(done)/float32(epochs*batches)), options.L2)
		}
	}
	return m
}

// A trainer holds a model, and in the same shape a batch's gradient and Adam's two moments.
type trainer struct {
	model, gradient, mean, variance *Model
	chances                         []float32
	units                           [][maxUnits]float32
}

func (t *trainer) accumulate(choice Choice) {
	size := len(t.model.Output)
	for len(t.units) < len(choice.Options) {
		t.units = append(t.units, [maxUnits]float32{})
	}
	t.chances = t.chances[:0]
	for i, features := range choice.Options {
		t.chances = append(t.chances, t.model.Activate(features, t.units[i][:size]))
	}
	Normalize(t.chances)
	// Unlikely options are skipped, for speed. The slopes must still sum to 0, or all scores would drift up together.
	const negligible = 0.002
	var rivals float32
	for i, chance := range t.chances {
		if chance < negligible || i == choice.Right {
			t.chances[i] = 0
		}
		rivals += t.chances[i]
	}
	t.chances[choice.Right] = -rivals
	for i, features := range choice.Options {
		if t.chances[i] == 0 {
			continue
		}
		slope := t.chances[i] * cmp.Or(choice.Weight, 1) / batchSize
		slopes := t.units[i][:size]
		for u, unit := range slopes {
			if t.gradient.Output[u] += slope * unit; unit > 0 {
				slopes[u] = slope * t.model.Output[u]
			}
		}
		for f, x := range features {
			if x == 0 {
				continue
			}
			t.gradient.Linear[f] += slope * x
			row := t.gradient.Hidden[f*size:][:len(slopes)]
			for u, s := range slopes {
				row[u] += s * x
			}
		}
	}
}

func (t *trainer) update(step int, rate, l2 float32) {
	const meanDecay, varianceDecay = 0.9, 0.999
	rate *= float32(math.Sqrt(1-math.Pow(varianceDecay, float64(step))) / (1 - math.Pow(meanDecay, float64(step))))
	for layer, weights := range t.model.layers() {
		gradient, mean, variance := t.gradient.layers()[layer], t.mean.layers()[layer], t.variance.layers()[layer]
		for i := range weights {
			// The small constant keeps unused weights from decaying into denormal numbers, which are slow.
			g := gradient[i] + l2*weights[i] + 1e-12
			mean[i] = meanDecay*mean[i] + (1-meanDecay)*g
			variance[i] = varianceDecay*variance[i] + (1-varianceDecay)*g*g
			weights[i] -= rate * mean[i] / (float32(math.Sqrt(float64(variance[i]))) + 1e-6)
		}
		clear(gradient)
	}
}

func (m *Model) layers() [3][]float32 { return [...][]float32{m.Linear, m.Hidden, m.Output} }

// SampleLoss returns a Logistic model's mean log loss, in nats.
func (m *Model) SampleLoss(samples []Sample) float64 { return m.ChoiceLoss(asChoices(samples)) }

// ChoiceLoss returns a Softmax model's mean log loss, in nats.
func (m *Model) ChoiceLoss(choices []Choice) float64 {
	var loss, total float64
	var chances []float32
	for _, choice := range choices {
		chances = chances[:0]
		for _, features := range choice.Options {
			chances = append(chances, m.Score(features))
		}
		Normalize(chances)
		weight := float64(cmp.Or(choice.Weight, 1))
		loss, total = loss-weight*math.Log(float64(chances[choice.Right])), total+weight
	}
	return loss / total
}
