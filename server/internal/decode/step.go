package decode

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/predict/fit"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Features names the inputs by which a Mixer scores a candidate for the next byte.
var Features = slices.Concat(
	[]string{"bias", "both choose it"},
	prefixed("model ", supportFeatures), prefixed("builtin ", supportFeatures),
	[]string{
		// The model's total is left out. It is low when a model would end its reply, which the one that is fitted to seldom does.
		"builtin total", "share of the product", "share's log odds", "agreement's log odds",
		"model evidence", "model missing", "model misaligned", "model surprise",
		"in comment", "in string", "in prose", "in indentation", "in word", "word length", "line length", "after space", "after dot", "after the cursor",
		"is word byte", "is upper case", "is digit", "is space", "is newline", "is closer", "is quote", "repeats line below",
	},
)

// supportFeatures describe one predictor's support for a candidate.
var supportFeatures = []string{"known", "best", "runner-up", "probability", "log odds", "omits it"}

func prefixed(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}

// A place describes where the next byte would stand.
type place struct {
	// line is the text from the start of its line, or the end of that.
	line string
	// decoded counts the bytes between the cursor and here.
	decoded int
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

func newStep(model *forecast, builtin *byteProbabilities, at place) (s Step) {
	var product byteProbabilities
	var agreement float32 // the probability that both predictors choose the same byte
	for b := range product {
		product[b] = model.bytes[b] * builtin[b]
		agreement += product[b]
	}
	for _, bytes := range []*byteProbabilities{&model.bytes, builtin, &product} {
		if b := bytes.likeliest(); bytes[b] > 0 && !slices.Contains(s.Candidates, b) {
			s.Candidates = append(s.Candidates, b)
		}
	}
	_, _, builtinTotal := builtin.summary()
	word := len(at.line) - len(strings.TrimRightFunc(at.line, text.IsWordRune))
	indenting := isBlank(at.line)
	written := strings.TrimLeft(at.line, " \t")
	for _, b := range s.Candidates {
		repeats := len(at.below) > len(written) && at.below[len(written)] == b && strings.HasPrefix(at.below, written)
		features := append(make([]float32, 0, len(Features)), 1, flag(product[b] > 0 && len(s.Candidates) == 1))
		features = appendSupport(appendSupport(features, &model.bytes, b), builtin, b)
		share := product[b] / max(agreement, math.SmallestNonzeroFloat32)
		s.Features = append(s.Features, append(features,
			builtinTotal, share, logOdds(share), logOdds(agreement),
			logScale(model.evidence)/2, model.missing, flag(model.misaligned), min(model.surprise, 20)/8,
			flag(at.kind == syntax.Comment), flag(at.kind == syntax.String), flag(at.prose), flag(indenting), flag(word > 0), 2*logScale(float32(word)),
			min(float32(len(at.line))/80, 1.5), flag(!indenting && strings.HasSuffix(at.line, " ")), flag(strings.HasSuffix(at.line, ".")), flag(at.decoded > 0),
			flag(isWordByte(b)), flag('A' <= b && b <= 'Z'), flag('0' <= b && b <= '9'), flag(b == ' ' || b == '\t'), flag(b == '\n'),
			flag(b == ')' || b == ']' || b == '}'), flag(b == '"' || b == '\'' || b == '`'), flag(repeats),
		))
	}
	return s
}

// appendSupport adds the supportFeatures of a byte.
func appendSupport(features []float32, bytes *byteProbabilities, b byte) []float32 {
	best, second, total := bytes.summary()
	p := bytes[b]
	return append(features, flag(total > 0), best, second, p, logOdds(p), flag(total > 0 && p == 0))
}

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
