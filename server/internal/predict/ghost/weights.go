package ghost

import (
	_ "embed"
	"sync"

	"snek/server/internal/predict/fit"
)

// weightsFile is written by `make fit`. No weight in it is specific to a word or a language.
//
//go:embed weights.json
var weightsFile []byte

// weights holds all that is fitted.
type weights struct {
	// networks score the candidates for a token, and confidence gives a cut its probability of being right.
	networks   [numNetworks]*fit.Model
	confidence *fit.Model
	policy     policy
	// version is that of the file.
	version string
}

var networkNames = [numNetworks]string{"betweenTokens", "insideWord"}

const confidenceName = "confidence"

var fitted = sync.OnceValue(func() *weights {
	file := fit.MustParse(weightsFile)
	w := &weights{confidence: file.Model(confidenceName, cutFeatureNames), version: fit.Version(weightsFile)}
	for i, name := range networkNames {
		w.networks[i] = file.Model(name, featureNames)
	}
	for name, value := range w.policy.numbers() {
		*value = file.Numbers[name]
	}
	return w
})

func (w *weights) file() fit.Weights {
	file := fit.Weights{Models: map[string]*fit.Model{confidenceName: w.confidence}, Numbers: map[string]float32{}}
	for i, name := range networkNames {
		file.Models[name] = w.networks[i]
	}
	for name, value := range w.policy.numbers() {
		file.Numbers[name] = *value
	}
	return file
}
