package ghost

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost/lex"
)

// A Trainer makes the predictor's weights, from nothing, in two stages. The networks are fitted to
// examples of next tokens. With them the predictor's cuts are recorded at every key of some
// typing, and the confidence and the policy are fitted to that recording, with no further predictions.
type Trainer struct{ weights weights }

// NewTrainer returns a trainer that has fitted nothing.
func NewTrainer() *Trainer {
	t, none := &Trainer{}, fit.Weights{}
	for i := range t.weights.networks {
		t.weights.networks[i] = none.Model(networkNames[i], featureNames)
	}
	return t
}

// Weights returns the content of the weights file.
func (t *Trainer) Weights() fit.Weights { return t.weights.file() }

// Predictor returns a predictor with the weights so far, to be told of the edits and then given to the methods that record.
func (t *Trainer) Predictor(ix *index.Index, background *Background) *Predictor {
	p := New(ix, background, nil)
	p.weights = &t.weights
	return p
}

// TokenExamples holds each network's examples.
type TokenExamples [numNetworks][]fit.Choice

// Record adds examples of the tokens that start wanted, which is what is typed at the request's cursor. Like
// decoding, it goes on past a token only if that is among the choices, and it adds at most limit.
func (x *TokenExamples) Record(p *Predictor, req predict.Request, wanted string, limit int) {
	d := p.decoderAt(req)
	if d == nil {
		return
	}
	defer decoders.Put(d)
	d.training, wanted = true, wanted+"\n"
	query, typed := d.cursorQuery(), d.surroundings.gap+d.surroundings.word
	for range limit {
		dist := d.nextToken("", query)
		right, _ := step{distribution: dist}.outcome(wanted)
		if right == nil {
			return
		}
		example := fit.Choice{Options: [][]float32{dist.none.features}}
		for i := range dist.choices {
			if example.Options = append(example.Options, dist.choices[i].features); right == &dist.choices[i] {
				example.Right = i + 1
			}
		}
		if x[dist.network] = append(x[dist.network], example); example.Right == 0 {
			return
		}
		size := len(right.text)
		if dist.network == betweenTokens {
			size += lex.BlankLength(wanted)
		}
		d.corpus.append(typed + wanted[:size])
		query, typed, wanted = tokenQuery{}, "", wanted[size:]
	}
}

// FitNetworks is the first stage.
func (t *Trainer) FitNetworks(x *TokenExamples) {
	for i := range x {
		t.weights.networks[i] = fit.Softmax(featureNames, x[i], fit.Options{Units: hiddenUnits, L2: 2e-5, Epochs: 5, Rate: 0.005})
	}
}

// Loss returns the networks' mean log losses: at the start of a token, and inside a word.
func (t *Trainer) Loss(x *TokenExamples) (between, inside float64) {
	return t.weights.networks[betweenTokens].ChoiceLoss(x[betweenTokens]), t.weights.networks[insideWord].ChoiceLoss(x[insideWord])
}

// A Block is text that was typed at one place, with the cuts that could be offered before each key.
type Block struct {
	text string
	// cuts holds, by offset in text, those of each decoded text.
	cuts [][][]cut
}

// NewBlock returns a block in which nothing is recorded yet.
func NewBlock(text string) *Block { return &Block{text, make([][][]cut, len(text))} }

// Record notes the cuts at a request's cursor, which is at an offset of the block's text.
func (b *Block) Record(p *Predictor, req predict.Request, offset int) {
	d := p.decoderAt(req)
	if d == nil {
		return
	}
	defer decoders.Put(d)
	for _, first := range d.firstTokens() {
		if first.probability >= minFirstProbability {
			b.cuts[offset] = append(b.cuts[offset], slices.Clone(d.extend(first)))
		}
	}
}

// A Session is the blocks that one predictor saw, in order. A Replay is the sessions that are scored together.
type (
	Session []*Block
	Replay  []Session
)

// each visits the cuts of every decoded text, with what was typed from their place on.
func (r Replay) each(visit func(cuts []cut, wanted string)) {
	for _, block := range slices.Concat(r...) {
		for offset, decoded := range block.cuts {
			for _, cuts := range decoded {
				visit(cuts, block.text[offset:])
			}
		}
	}
}

// The policy is to save most keys, within these wishes.
const (
	// leastUsefulShare is asked of every replay, and each point below it costs usefulPenalty points of saving.
	leastUsefulShare = 0.7
	usefulPenalty    = 2
	// acceptLengthValue is the saving that is given up for accepts that are longer by a factor of e, since each takes a decision.
	acceptLengthValue = 0.18
	// wholeValue is the saving that is given up for each point of suggestions that are right in full, since few people accept by the word.
	wholeValue = 0.1
)

// FitPolicy is the second stage.
func (t *Trainer) FitPolicy(replays []Replay) {
	var samples []fit.Sample
	for _, r := range replays {
		r.each(func(cuts []cut, wanted string) {
			for i := range cuts {
				// What follows a block is not known, and a typist does not take it.
				samples = append(samples, fit.Sample{Features: cuts[i].features[:], Right: strings.HasPrefix(wanted, cuts[i].text)})
			}
		})
	}
	t.weights.confidence = fit.Logistic(cutFeatureNames, samples, fit.Options{Units: 8, L2: 1e-5, Epochs: 3})
	for _, r := range replays {
		t.rate(r)
	}
	p := &t.weights.policy
	*p = policy{laterValue: 0.6, missCost: 5, partialCost: 0.5, threshold: 0.55}
	fit.Search([]fit.Parameter{
		{Value: &p.threshold, Step: 0.04}, {Value: &p.lengthDiscount, Step: 0.08},
		{Value: &p.laterValue, Step: 0.4}, {Value: &p.missCost, Step: 4}, {Value: &p.partialCost, Step: 1},
	}, func() (total float64) {
		if p.partialCost < 0 || p.missCost < 0 {
			return math.Inf(-1)
		}
		for _, r := range replays {
			s := r.play(p, predict.Balanced)
			total += s.Saved + acceptLengthValue*math.Log(s.PerAccept) + wholeValue*s.Whole - usefulPenalty*max(0, leastUsefulShare-s.Useful)
		}
		return total
	})
	for level, shift := range map[predict.Eagerness]*float32{predict.Quiet: &p.quietShift, predict.Eager: &p.eagerShift} {
		fit.Search([]fit.Parameter{{Value: shift, Step: 0.08}}, func() (total float64) {
			for _, r := range replays {
				total -= math.Pow(r.play(p, level).Useful-float64(level.UsefulShare()), 2)
			}
			return total
		})
	}
}

func (t *Trainer) rate(r Replay) {
	r.each(func(cuts []cut, _ string) { rate(cuts, t.weights.confidence) })
}

// Score plays a replay with the fitted weights.
func (t *Trainer) Score(r Replay, level predict.Eagerness) Score {
	t.rate(r)
	return r.play(&t.weights.policy, level)
}
