package fit

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Weights is the content of a weights file. A predictor embeds one, and `make fit` rewrites it.
type Weights struct {
	Models  map[string]*Model  `json:"models,omitempty"`
	Numbers map[string]float32 `json:"numbers,omitempty"`
}

// MustParse reads an embedded weights file.
func MustParse(content []byte) Weights {
	var w Weights
	if err := json.Unmarshal(content, &w); err != nil {
		panic(fmt.Sprintf("fit: the embedded weights are broken: %v", err))
	}
	return w
}

// Model returns the named model with its inputs in the order of features. A feature that the file
// lacks has no weight, so a predictor still runs between a change to its features and the next fit.
func (w Weights) Model(name string, features []string) *Model {
	stored := w.Models[name]
	if stored == nil {
		return newModel(features, 0)
	}
	units := len(stored.Output)
	m := newModel(features, units)
	copy(m.Output, stored.Output)
	for i, feature := range features {
		if at := slices.Index(stored.Features, feature); at >= 0 {
			m.Linear[i] = stored.Linear[at]
			copy(m.Hidden[i*units:], stored.Hidden[at*units:][:units])
		}
	}
	return m
}

// Version identifies the content of a weights file. What was learnt on top of one does not carry over to another.
func Version(content []byte) string {
	hash := fnv.New64a()
	hash.Write(content)
	return fmt.Sprintf("%016x", hash.Sum64())
}

var numberList = regexp.MustCompile(`\[[-+\d.e,\s]+\]`)

// Write saves the weights, to four decimal places and with each list of numbers on one line.
func (w Weights) Write(path string) error {
	content, err := json.MarshalIndent(w, "", "  ")
	if err != nil {
		return err
	}
	content = numberList.ReplaceAllFunc(content, func(list []byte) []byte {
		return []byte(strings.Join(strings.Fields(string(list)), ""))
	})
	return os.WriteFile(path, append(content, '\n'), 0o644)
}

type featureJSON struct {
	Name   string    `json:"feature"`
	Weight float32   `json:"weight"`
	Hidden []float32 `json:"hidden,omitempty"`
}

type modelJSON struct {
	Inputs []featureJSON `json:"inputs"`
	Output []float32     `json:"output,omitempty"`
}

// MarshalJSON lists each feature with its weights.
func (m *Model) MarshalJSON() ([]byte, error) {
	out, linear, hidden := modelJSON{Output: rounded(m.Output)}, rounded(m.Linear), rounded(m.Hidden)
	for i, name := range m.Features {
		out.Inputs = append(out.Inputs, featureJSON{name, linear[i], hidden[i*len(m.Output):][:len(m.Output)]})
	}
	return json.Marshal(out)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (m *Model) UnmarshalJSON(content []byte) error {
	var in modelJSON
	if err := json.Unmarshal(content, &in); err != nil {
		return err
	}
	*m = Model{Output: in.Output}
	for _, input := range in.Inputs {
		m.Features, m.Linear, m.Hidden = append(m.Features, input.Name), append(m.Linear, input.Weight), append(m.Hidden, input.Hidden...)
	}
	return nil
}

func rounded(weights []float32) []float32 {
	out := make([]float32, len(weights))
	for i, w := range weights {
		out[i] = float32(math.Round(float64(w)*1e4) / 1e4)
	}
	return out
}
