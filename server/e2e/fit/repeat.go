package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/eval/replay"
	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/repeat"
	"snek/server/internal/text"
)

const (
	editCommits = 1200
	// The thresholds are the lowest at which so many offers are right, in repositories that were not fitted to.
	automaticPrecision = 0.68
	manualPrecision    = 0.25
)

func init() {
	fitters = append(fitters, fitter{"repeat", "server/internal/predict/repeat/weights.json", fitRepeat})
}

// An editReplay holds what the predictor had to choose from after each change of a repository's commits.
type editReplay struct {
	requests [][]repeat.Option
	changes  int
}

func fitRepeat(ctx context.Context, run fit.Run) (fit.Weights, error) {
	repositories := append(slices.Clone(run.Tuning), run.HeldOut)
	replays := make([]editReplay, len(repositories))
	for i, r := range repositories {
		revisions, err := cachedCommits(ctx, r, run.Cache)
		if err != nil {
			return fit.Weights{}, err
		}
		replays[i] = replayEdits(revisions)
	}
	cases, err := replayCases()
	if err != nil {
		return fit.Weights{}, err
	}
	// Each repository is scored by weights that have not seen it. The last ones are fitted to all the tuning repositories.
	tuning, weights := replays[:len(run.Tuning)], make([]fit.Weights, len(replays))
	for i := range replays {
		var requests [][]repeat.Option
		for j, other := range tuning {
			if j != i {
				requests = append(requests, other.requests...)
			}
		}
		weights[i] = repeat.Fit(requests, cases)
	}
	automatic, manual := lowestThreshold(tuning, weights, false, automaticPrecision), lowestThreshold(tuning, weights, true, manualPrecision)
	fmt.Fprintf(run.Report, "threshold %.2f, on request %.2f\n", automatic, manual)
	for i, r := range repositories {
		repeat.SetThresholds(weights[i], automatic, manual)
		right, offered := replays[i].score(weights[i], false)
		fmt.Fprintf(run.Report, "%-20s not fitted to: recall %.3f, precision %.3f of %d offers\n",
			r.Name, float64(right)/float64(replays[i].changes), float64(right)/float64(offered), offered)
	}
	return weights[len(weights)-1], ctx.Err()
}

// lowestThreshold returns the lowest threshold at which the replays' mean precision reaches a target.
func lowestThreshold(replays []editReplay, weights []fit.Weights, manual bool, target float64) float32 {
	const steps = 100
	thresholds := make([]float32, steps)
	for i := range thresholds {
		thresholds[i] = float32(i) / steps
	}
	at, _ := slices.BinarySearchFunc(thresholds, target, func(threshold float32, target float64) int {
		precision := 0.0
		for i, r := range replays {
			if repeat.SetThresholds(weights[i], threshold, threshold); manual {
				repeat.SetThresholds(weights[i], 1, threshold)
			}
			right, offered := r.score(weights[i], manual)
			precision += float64(right) / float64(max(offered, 1)) / float64(len(replays))
		}
		if precision < target {
			return -1
		}
		return 1
	})
	return float32(at) / steps
}

func (r editReplay) score(weights fit.Weights, manual bool) (right, offered int) {
	choose := repeat.Choose(weights, manual)
	for _, options := range r.requests {
		if chosen := choose(options); chosen != nil {
			if offered++; chosen.Right {
				right++
			}
		}
	}
	return right, offered
}

// cachedCommits returns the changes that a repository's last commits made to source files.
func cachedCommits(ctx context.Context, r fit.Repository, cache string) (revisions []replay.Revision, err error) {
	path := filepath.Join(cache, fmt.Sprintf("commits-%s-%d.json", r.Revision, editCommits))
	if content, err := os.ReadFile(path); err == nil && json.Unmarshal(content, &revisions) == nil {
		return revisions, nil
	}
	if revisions, err = replay.ReadCommits(ctx, r.Root, r.Revision, editCommits, config.Privacy{}); err != nil {
		return nil, err
	}
	content, err := json.Marshal(revisions)
	if err != nil {
		return nil, err
	}
	return revisions, os.WriteFile(path, content, 0o644)
}

// replayEdits makes each file's changes from top to bottom, but takes the first one that is an option before the others.
func replayEdits(revisions []replay.Revision) (r editReplay) {
	predictor, req := repeat.New(index.New(index.Options{}), "/", nil), predict.Request{ThisFileOnly: true}
	startsCommit := false
	for _, revision := range revisions {
		startsCommit = startsCommit || revision.First
		if !isSource(revision.Path) {
			continue
		}
		req.File, req.Cursor = text.File{URI: "file:///" + revision.Path, Path: revision.Path, Doc: text.New(revision.Before)}, 0
		left := slices.Clone(revision.Changes)
		if startsCommit {
			left, startsCommit = makeChange(&req, left, 0), false
		}
		r.changes += len(left)
		r.requests = append(r.requests, finishFile(predictor, &req, left)...)
	}
	return r
}

// finishFile makes the changes that are left, and returns the options before each and after the last.
func finishFile(predictor *repeat.Predictor, req *predict.Request, left []text.Edit) (requests [][]repeat.Option) {
	for {
		options := predictor.Options(*req)
		next, count := label(options, req.File.Doc, left)
		if requests = append(requests, options); len(left) == 0 {
			return requests
		}
		for range count {
			left = makeChange(req, left, next)
		}
	}
}

// label marks the options that the changes bear out, and returns the run of changes to make next.
func label(options []repeat.Option, doc text.Doc, left []text.Edit) (next, count int) {
	for i := range options {
		o := &options[i]
		from, made := replay.MadeBy(doc, o.Edits, left)
		if o.Right = made > 0; o.Right && (count == 0 || from < next) {
			next, count = from, made
		}
		o.Changed = o.Right || slices.ContainsFunc(left, func(change text.Edit) bool {
			return change.Start <= o.Edits[0].Start && o.Edits[0].Start < change.End
		})
	}
	return next, max(count, 1)
}

// makeChange applies one of the changes that are left, and returns the others.
func makeChange(req *predict.Request, left []text.Edit, at int) []text.Edit {
	change := text.Change{Before: req.File, Edit: left[at].Minimal(req.File.Doc)}
	req.File.Doc, req.Cursor = req.File.Doc.Apply(change.Edit), change.Edit.Start+len(change.Edit.Text)
	change.After = req.File
	req.History = req.History.Record(change)
	for i := at + 1; i < len(left); i++ {
		left[i] = left[i].Moved(change.Edit.Growth())
	}
	return slices.Delete(left, at, at+1)
}
