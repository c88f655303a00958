package decode

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Features names the inputs by which a Mixer scores a candidate for the next byte.
var Features = []string{
	"bias", "both choose it",
	"model known", "model probability", "model log odds", "model omits it", "model's best", "model evidence", "model missing", "model misaligned",
	"builtin known", "builtin probability", "builtin log odds", "builtin omits it", "builtin's best", "builtin total",
	"in comment", "in string", "in prose", "in indentation", "in word", "word length", "after space",
	"is word byte", "is space", "is newline", "repeats line below",
}

// A place describes where the next byte would stand.
type place struct {
	// line is the text from the start of its line, or the end of that.
	line string
	// below is the next line that has text, without its indentation. A model that cannot see it tends to write it again.
	below string
	kind  syntax.Kind
	prose bool
}

// A Step is the choice of one byte.
type Step struct {
	// Candidates are the bytes that either predictor favours, and Features describes each.
	Candidates []byte
	Features   [][]float32
}

// Choice poses the step for training. Its first option, which has no features, is that no candidate is right.
func (s Step) Choice(right byte) fit.Choice {
	return fit.Choice{Options: append([][]float32{nil}, s.Features...), Right: slices.Index(s.Candidates, right) + 1}
}

func newStep(model *forecast, builtin *predict.ByteProbabilities, at place) (s Step) {
	var joint predict.ByteProbabilities
	var builtinTotal float32
	for b := range joint {
		joint[b], builtinTotal = model.bytes[b]*builtin[b], builtinTotal+builtin[b]
	}
	for _, bytes := range []*predict.ByteProbabilities{&model.bytes, builtin, &joint} {
		if b := likeliest(bytes); bytes[b] > 0 && !slices.Contains(s.Candidates, b) {
			s.Candidates = append(s.Candidates, b)
		}
	}
	modelBest, builtinBest := model.bytes[likeliest(&model.bytes)], builtin[likeliest(builtin)]
	word := len(at.line) - len(strings.TrimRightFunc(at.line, text.IsWordRune))
	indenting := isBlank(at.line)
	written := strings.TrimLeft(at.line, " \t")
	for _, b := range s.Candidates {
		m, p := model.bytes[b], builtin[b]
		repeats := len(at.below) > len(written) && at.below[len(written)] == b && strings.HasPrefix(at.below, written)
		s.Features = append(s.Features, []float32{
			1, flag(m > 0 && m == modelBest && p > 0 && p == builtinBest),
			flag(model.known()), m, logOdds(m), flag(model.known() && m == 0), modelBest, logScale(model.evidence) / 2, model.missing, flag(model.misaligned),
			flag(builtinTotal > 0), p, logOdds(p), flag(builtinTotal > 0 && p == 0), builtinBest, builtinTotal,
			flag(at.kind == syntax.Comment), flag(at.kind == syntax.String), flag(at.prose), flag(indenting), flag(word > 0), 2 * logScale(float32(word)),
			flag(!indenting && strings.HasSuffix(at.line, " ")),
			flag(isWordByte(b)), flag(b == ' ' || b == '\t'), flag(b == '\n'), flag(repeats),
		})
	}
	return s
}

func likeliest(bytes *predict.ByteProbabilities) byte {
	return byte(slices.Index(bytes[:], slices.Max(bytes[:])))
}

func isWordByte(b byte) bool { return b >= utf8.RuneSelf || text.IsWordRune(rune(b)) }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// logOdds is scaled to within 2 of 0. It is 0 for a probability of 0, which has a feature of its own.
func logOdds(p float32) float32 {
	const least = 1.0 / 3000
	if p == 0 {
		return 0
	}
	p = min(max(p, least), 1-least)
	return float32(math.Log(float64(p/(1-p)))) / 4
}

func logScale(x float32) float32 { return float32(math.Log1p(float64(min(x, 1e6)))) / 4 }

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
