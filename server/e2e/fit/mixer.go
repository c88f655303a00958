package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"

	"snek/server/internal/decode"
	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost"
)

const mixerPath = "server/internal/decode/weights.json"

func init() { fitters = append(fitters, fitter{"mixer", mixerPath, fitMixer}) }

var serverURL = flag.String("server", "", "the `URL` of a llama-server with SmolLM2-135M, for the mixer; without it the mixer's weights are kept")

const (
	// The mixer is fitted to commits before a repository's last scoredCommits, which are left for the replays in the docs.
	// It goes back from there by up to mixerRuns runs of mixerCommits.
	scoredCommits, mixerRuns, mixerCommits = 80, 6, 60
	// A model's time is dear, so it decodes about mixerBytes of each repository: the first longestBlock
	// bytes of each block, and none of a block that is too short to be worth reading a prompt for.
	mixerBytes, shortestBlock, longestBlock = 6500, 80, 330
	// leastRight is how unlikely a path may get while it is recorded, and so the least that a rule may ask of a suggestion.
	leastRight = 0.28
	// usefulMargin makes a rule start out cautious, since text that neither predictor was fitted to is harder.
	usefulMargin = 0.02
)

var mixerOptions = fit.Options{Units: 16, L2: 1e-4, Epochs: 8}

// A tracedBlock is typed text, with the path that was decoded before each of its keys.
type tracedBlock struct {
	text string
	// paths is indexed by offset. Only its first longestBlock bytes are decoded and scored.
	paths []decode.Path
}

// fitMixer decodes the repositories twice. The first pass decodes one byte for each key, and gives a mixer that can choose
// whole paths. Those give the final mixer, and the rules that cut them. It uses the built-in predictor as it was compiled in.
func fitMixer(ctx context.Context, run fit.Run) (fit.Weights, error) {
	if *serverURL == "" {
		fmt.Fprintln(run.Report, "kept as it is: give -server to fit it")
		content, err := os.ReadFile(mixerPath)
		if err != nil {
			return fit.Weights{}, err
		}
		return fit.MustParse(content), nil
	}
	server, err := openRecording(ctx, *serverURL, run.Cache)
	if err != nil {
		return fit.Weights{}, err
	}
	defer server.Close()
	scratch, err := os.MkdirTemp("", "snek-fit")
	if err != nil {
		return fit.Weights{}, err
	}
	defer os.RemoveAll(scratch)
	w := newWriter(ctx, scratch, func(ix *index.Index, background *ghost.Background) *ghost.Predictor {
		return ghost.New(ix, background, nil)
	})

	all, tuned := append(slices.Clone(run.Tuning), run.HeldOut), len(run.Tuning)
	traces := make([][]tracedBlock, len(all))
	network := fit.Weights{}.Model(decode.MixerName, decode.Features)
	for _, pass := range []struct {
		repositories int
		least        float32
	}{{tuned, 1}, {len(all), leastRight}} {
		for i, r := range all[:pass.repositories] {
			limits := decode.Limits{FirstWord: pass.least, Whole: pass.least, Requests: 16}
			if traces[i], err = w.trace(r, server, decode.NewMixer(network, 0), limits); err != nil {
				return fit.Weights{}, err
			}
			fmt.Fprintf(run.Report, "%s: %d blocks decoded, %d requests so far\n", r.Name, len(traces[i]), server.requests)
		}
		network = trainMixer(traces[:tuned])
	}

	rate := fitRate(traces[:tuned])
	weights := fit.Weights{Models: map[string]*fit.Model{decode.MixerName: network}, Numbers: map[string]float32{decode.RateName: rate}}
	var cuts [][]cutBlock
	for _, blocks := range traces {
		cuts = append(cuts, cutsOf(blocks, decode.NewMixer(network, rate)))
	}
	all[tuned].Name += " (held out)"
	for level := predict.Quiet; level <= predict.Eager; level++ {
		rule := fitRule(slices.Concat(cuts[:tuned]...), float64(level.UsefulShare())+usefulMargin)
		for name, value := range rule.Parameters(level) {
			weights.Numbers[name] = *value
		}
		for i, r := range all {
			s := play(cuts[i], rule)
			fmt.Fprintf(run.Report, "%-9s %-24s saved %.3f, useful %.3f, %.1f characters for each accept, of %d\n",
				level, r.Name, s.Saved, s.Useful, s.PerAccept, s.Typed)
		}
	}
	return weights, ctx.Err()
}

// trace types a repository's commits, and decodes a path before each key.
func (w writer) trace(r fit.Repository, server decode.Server, mixer *decode.Mixer, limits decode.Limits) (blocks []tracedBlock, err error) {
	ctx, decoded := w.ctx, 0
	var stop context.CancelFunc
	w.ctx, stop = context.WithCancel(ctx)
	defer stop()
	record := func(typed string) func(*ghost.Predictor, predict.Request, int) {
		if decoded >= mixerBytes || err != nil {
			stop()
		}
		if w.ctx.Err() != nil || len(typed) < shortestBlock {
			return func(*ghost.Predictor, predict.Request, int) {}
		}
		// A new decoder for each block makes its prompts the same in every pass, so that the recording has them.
		decoder := decode.New(server, decode.Options{Format: decode.Plain, Mixer: mixer})
		block := tracedBlock{typed, make([]decode.Path, min(len(typed), longestBlock))}
		blocks, decoded = append(blocks, block), decoded+len(block.paths)
		return func(p *ghost.Predictor, req predict.Request, offset int) {
			if offset < len(block.paths) && err == nil {
				var done func()
				req.Builtin, done = p.Continuations(req)
				defer done()
				block.paths[offset], err = decoder.Trace(w.ctx, req, limits)
			}
		}
	}
	var failure error
	for skip := scoredCommits; skip < scoredCommits+mixerRuns*mixerCommits && failure == nil && w.ctx.Err() == nil; skip += mixerCommits {
		failure = w.writeCommits(r, skip, mixerCommits, math.MaxInt, func() *ghost.Background { return w.backgrounds[0] }, record)
	}
	if w.ctx.Err() != nil {
		failure = ctx.Err()
	}
	return blocks, errors.Join(err, failure)
}

// trainMixer fits a network to the steps of the paths, as far as each follows what was typed.
func trainMixer(traces [][]tracedBlock) *fit.Model {
	var choices []fit.Choice
	for _, block := range slices.Concat(traces...) {
		for offset, path := range block.paths {
			typed := block.text[offset:] + "\n"
			for i, step := range path.Steps[:min(len(path.Steps), len(typed))] {
				// A byte that is easy to predict lies on many paths, so only some of its later steps are taken.
				if i&(i-1) == 0 {
					choices = append(choices, step.Choice(typed[i]))
				}
				if path.Text[i] != typed[i] {
					break
				}
			}
		}
	}
	return fit.Softmax(decode.Features, choices, mixerOptions)
}

// fitRate returns the learning rate that does best on each repository, with a network that was fitted to the others.
func fitRate(traces [][]tracedBlock) float32 {
	rates := []float32{0.001, 0.003, 0.01, 0.03}
	losses := make([]float64, len(rates))
	for left, blocks := range traces {
		network := trainMixer(slices.Delete(slices.Clone(traces), left, left+1))
		for i, rate := range rates {
			mixer := decode.NewMixer(network, rate)
			for _, block := range blocks {
				for offset, path := range block.paths {
					if len(path.Steps) > 0 {
						losses[i] += mixer.Learn(path.Steps[0], block.text[offset])
					}
				}
			}
		}
	}
	return rates[slices.Index(losses, slices.Min(losses))]
}

// cutsOf gives the paths the probabilities of a mixer that learns from each key, and lists their cuts.
func cutsOf(blocks []tracedBlock, mixer *decode.Mixer) (cut []cutBlock) {
	for _, block := range blocks {
		cuts := make([][]decode.Cut, len(block.paths))
		for offset, path := range block.paths {
			right := float32(1)
			for i, step := range path.Steps {
				right *= mixer.Probabilities(step)[slices.Index(step.Candidates, path.Text[i])]
				path.Right[i] = right
			}
			if cuts[offset] = path.Cuts(); len(path.Steps) > 0 {
				mixer.Learn(path.Steps[0], block.text[offset])
			}
		}
		cut = append(cut, cutBlock{block, cuts})
	}
	return cut
}
