package repeat

import (
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/text"
)

// This file is what `make fit` needs of the package.

// training gives the model a small hidden layer, since most features mean something else for each kind of rule.
var training = fit.Options{Units: 32, L2: 4e-4, Epochs: 10, Rate: 0.01}

// caseCopies is how many options of commits one option of a written case counts for.
const caseCopies = 40

// An Option is an edit near the cursor that the predictor could offer.
type Option struct {
	Edits []text.Edit
	// Right is for the caller to set, if the user went on to make exactly these edits. Changed is set if they
	// changed the place in any way.
	Right, Changed bool

	candidate candidate
	offer     offer
}

// Options returns all that a request has to choose from around the cursor.
func (p *Predictor) Options(req predict.Request) (options []Option) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workspace.begin(p.index.Snapshot())
	defer p.workspace.end()
	s := p.newSearch(req)
	if s == nil {
		return nil
	}
	part, from := s.nearPart()
	for _, c := range s.candidates(s.liveRules(), s.near, part, from) {
		// Only what choosing needs is kept, so that a long replay does not hold on to its windows.
		active := &activeRule{example: &example{rule: c.active.rule, coverage: c.active.coverage}, age: c.active.age, foretold: c.active.foretold, record: c.active.record}
		options = append(options, Option{Edits: c.fileEdits(), offer: c.offer(), candidate: candidate{
			match: match{certainty: c.certainty}, active: active, position: c.position, skipped: c.skipped, edits: c.edits, features: c.features,
		}})
	}
	return options
}

// Fit makes weights from the options of many requests in commits, and of a few in cases that were written to show
// plain repetitions, of which commits have few. The weights have no thresholds yet.
func Fit(requests, cases [][]Option) fit.Weights {
	var samples []fit.Sample
	const thinning = 5
	var scoped, changed float32
	unlikely := 0
	for _, options := range requests {
		for i := range options {
			o := &options[i]
			// Most options are old or far down the list, and wrong. One in a few stands for the others.
			if c := &o.candidate; o.Right || c.active.age == 0 && c.position.order == 0 && !c.position.above {
				samples = append(samples, fit.Sample{Features: c.features[:], Right: o.Right})
			} else if unlikely++; unlikely%thinning == 0 {
				samples = append(samples, fit.Sample{Features: c.features[:], Weight: thinning})
			}
			if o.candidate.isScoped() && o.candidate.position.order == 0 && o.candidate.active.age == 0 && !o.candidate.position.above {
				scoped, changed = scoped+1, changed+float32(indicator(o.Changed))
			}
		}
	}
	for _, o := range slices.Concat(cases...) {
		for range caseCopies {
			samples = append(samples, fit.Sample{Features: o.candidate.features[:], Right: o.Right})
		}
	}
	return fit.Weights{
		Models:  map[string]*fit.Model{modelName: fit.Logistic(featureNames[:], samples, training)},
		Numbers: map[string]float32{scopedName: changed / scoped},
	}
}

// SetThresholds sets the least chance of an offer that the user did not ask for, and of one that they did.
func SetThresholds(weights fit.Weights, automatic, manual float32) {
	weights.Numbers[thresholdName], weights.Numbers[manualThresholdName] = automatic, manual
}

// Choose returns a function that gives, for the requests of a replay in turn, the option that some weights would offer,
// or nil. As in an editor, an offer that is not taken counts as ignored.
func Choose(weights fit.Weights, manual bool) func([]Option) *Option {
	s := search{scorer: scorerOf(weights), Request: predict.Request{Manual: manual}}
	return func(options []Option) *Option {
		all := make([]*candidate, len(options))
		for i, o := range options {
			all[i] = &o.candidate
			all[i].active.misses = countMisses(s.refused, o.offer.rule, o.offer.examples)
			all[i].noteRefusals(o.offer, s.refused)
			s.score(all[i])
		}
		best := slices.Index(all, s.choose(all))
		if best < 0 {
			return nil
		}
		if refused := options[best].offer; !options[best].Right {
			refused.outcome = predict.Ignored
			s.refused = append(s.refused[max(0, len(s.refused)+1-maxAge):], refused)
		}
		return &options[best]
	}
}
