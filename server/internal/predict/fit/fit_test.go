package fit

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

var names = []string{"bias", "x", "y"}

func samplesOf(seed uint64, logOdds func(x, y float32) float32) []Sample {
	rng := rand.New(rand.NewPCG(seed, 0))
	samples := make([]Sample, 4000)
	for i := range samples {
		x, y := float32(rng.NormFloat64()), float32(rng.NormFloat64())
		samples[i] = Sample{Features: []float32{1, x, y}, Right: rng.Float32() < Sigmoid(logOdds(x, y))}
	}
	return samples
}

func near(got, want, by float32) bool { return math.Abs(float64(got-want)) <= float64(by) }

func TestLogisticFindsTheTrueWeights(t *testing.T) {
	m := Logistic(names, samplesOf(1, func(x, _ float32) float32 { return 2*x - 1 }), Options{})
	for i, want := range []float32{-1, 2, 0} {
		if !near(m.Linear[i], want, 0.2) {
			t.Errorf("%s weighs %v, want %v", names[i], m.Linear[i], want)
		}
	}
}

func TestASampleCountsByItsWeight(t *testing.T) {
	m := Logistic(names[:1], []Sample{{[]float32{1}, true, 3}, {[]float32{1}, false, 0}}, Options{})
	if got := m.Probability([]float32{1}); !near(got, 0.75, 0.01) {
		t.Errorf("got %v, want 0.75", got)
	}
}

func TestAHiddenLayerLearnsAnInteractionAndSurvivesAFile(t *testing.T) {
	product := func(x, y float32) float32 { return 4 * x * y }
	training, unseen := samplesOf(1, product), samplesOf(2, product)
	linear, m := Logistic(names, training, Options{}), Logistic(names, training, Options{Units: 16})
	if m.SampleLoss(unseen) > 0.7*linear.SampleLoss(unseen) {
		t.Errorf("the loss is %v, against %v for a linear model", m.SampleLoss(unseen), linear.SampleLoss(unseen))
	}

	path := filepath.Join(t.TempDir(), "weights.json")
	if err := (Weights{Models: map[string]*Model{"m": m}, Numbers: map[string]float32{"n": 0.5}}).Write(path); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	read := MustParse(content)
	got := read.Model("m", []string{"y", "new", "bias", "x"}).Score([]float32{2, 9, 1, -1})
	if want := m.Score([]float32{1, -1, 2}); !near(got, want, 0.01) || read.Numbers["n"] != 0.5 {
		t.Errorf("got the score %v, want %v; numbers %v", got, want, read.Numbers)
	}
}

func TestSearchFindsThePeak(t *testing.T) {
	var x, y float32
	Search([]Parameter{{&x, 1}, {&y, 0.1}}, func() float64 { return -math.Abs(float64(x-3.25)) - math.Abs(float64(y+0.5)) })
	if !near(x, 3.25, 0.01) || !near(y, -0.5, 0.01) {
		t.Errorf("got %v, %v", x, y)
	}
}

func TestAFeatureThatAllOptionsShareGetsNoWeight(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	choices := make([]Choice, 2000)
	for i := range choices {
		for option := range 15 {
			choices[i].Options = append(choices[i].Options, []float32{1, 1 / float32(1+option), rng.Float32()})
		}
	}
	if m := Softmax(names, choices, Options{L2: 1e-4}); !near(m.Linear[0], 0, 0.1) {
		t.Errorf("it weighs %v", m.Linear[0])
	}
}
