package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"

	"snek/server/internal/git"
	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/text"
)

func init() {
	fitters = append(fitters, fitter{"ghost", "server/internal/predict/ghost/weights.json", fitGhost})
}

const (
	// The policy is fitted to a repository's last policyCommits and to policyOpenings of its files. The networks are fitted to
	// the networkCommits before those and to other files, at one key in keysPerExample.
	policyCommits, policyOpenings   = 80, 10
	networkCommits, networkOpenings = 200, 20
	networkMiddles                  = 32
	keysPerExample                  = 2
	// A replay of commits ends after this much typing, so that no repository outweighs the others.
	policyBytes, networkBytes = 12_000, 50_000
	// commitsPerIndex is how many commits are typed before the workspace is indexed again, which takes longer than typing one.
	commitsPerIndex = 4
	// For the networks, changed lines are typed again in one commit in commitsPerRetyping, which teaches what deleted text is worth.
	commitsPerRetyping = 3
)

// A writer plays repositories to the ghost predictor.
type writer struct {
	ctx context.Context
	// predictor makes the predictor of one editor.
	predictor func(*index.Index, *ghost.Background) *ghost.Predictor
	scratch   string
	// backgrounds holds one with the installed libraries, and one without.
	backgrounds [2]*ghost.Background
	retypes     bool
}

func newWriter(ctx context.Context, scratch string, predictor func(*index.Index, *ghost.Background) *ghost.Predictor) writer {
	return writer{ctx, predictor, scratch, [...]*ghost.Background{
		ghost.NewBackground(ctx, ghost.BackgroundOptions{Root: scratch, MaxBytes: 1 << 30}),
		ghost.NewBackground(ctx, ghost.BackgroundOptions{Root: scratch}),
	}, false}
}

// A recorder is told of each block of typed text, and returns what is to be told of each key in it.
type recorder func(typed string) func(p *ghost.Predictor, req predict.Request, offset int)

func fitGhost(ctx context.Context, run fit.Run) (fit.Weights, error) {
	scratch, err := os.MkdirTemp("", "snek-fit")
	if err != nil {
		return fit.Weights{}, err
	}
	defer os.RemoveAll(scratch)
	trainer := ghost.NewTrainer()
	w := newWriter(ctx, scratch, trainer.Predictor)

	var examples ghost.TokenExamples
	for _, r := range run.Tuning {
		if err := w.recordTokens(r, &examples); err != nil {
			return fit.Weights{}, err
		}
		fmt.Fprintf(run.Report, "%s: %d examples so far at the start of a token, %d inside a word\n", r.Name, len(examples[0]), len(examples[1]))
	}
	trainer.FitNetworks(&examples)
	between, inside := trainer.Loss(&examples)
	fmt.Fprintf(run.Report, "log loss: %.3f at the start of a token, %.3f inside a word\n", between, inside)

	var replays []ghost.Replay
	all := append(slices.Clone(run.Tuning), run.HeldOut)
	for _, r := range all {
		commits, empty, err := w.recordCuts(r)
		if err != nil {
			return fit.Weights{}, err
		}
		replays = append(replays, commits, empty)
	}
	trainer.FitPolicy(replays[:2*len(run.Tuning)])
	all[len(all)-1].Name += " (held out)"
	fmt.Fprintln(run.Report, "saved / useful / right in full / characters for each accept:")
	for i, replay := range replays {
		fmt.Fprintf(run.Report, "%-24s %-13s", all[i/2].Name, [...]string{"commits", "empty project"}[i%2])
		for level := predict.Quiet; level <= predict.Eager; level++ {
			s := trainer.Score(replay, level)
			fmt.Fprintf(run.Report, "  %s %.3f / %.3f / %.3f / %.1f", level, s.Saved, s.Useful, s.Whole, s.PerAccept)
		}
		fmt.Fprintln(run.Report)
	}
	return trainer.Weights(), ctx.Err()
}

func (w writer) recordTokens(r fit.Repository, examples *ghost.TokenExamples) error {
	rng := rand.New(rand.NewPCG(1, 1))
	w.retypes = true
	record := func(typed string) func(*ghost.Predictor, predict.Request, int) {
		return func(p *ghost.Predictor, req predict.Request, offset int) {
			if rng.IntN(keysPerExample) == 0 {
				examples.Record(p, req, typed[offset:], 1+rng.IntN(3))
			}
		}
	}
	// The networks must also do without a library, and without any counts, as they do while those are made.
	background := func() *ghost.Background {
		return [...]*ghost.Background{nil, w.backgrounds[1], w.backgrounds[0]}[min(rng.IntN(12), 2)]
	}
	if err := w.writeCommits(r, policyCommits, networkCommits, networkBytes, background, record); err != nil {
		return err
	}
	files, middles, err := openings(w.ctx, r, filepath.Join(w.scratch, r.Name))
	files = files[min(len(files), policyOpenings):min(len(files), policyOpenings+networkOpenings)]
	for _, file := range slices.Concat(files, middles[:min(len(middles), networkMiddles)]) {
		w.write(index.New(index.Options{}), background(), []writtenFile{file}, record)
	}
	return err
}

func (w writer) recordCuts(r fit.Repository) (commits, empty ghost.Replay, err error) {
	var session ghost.Session
	record := func(typed string) func(*ghost.Predictor, predict.Request, int) {
		session = append(session, ghost.NewBlock(typed))
		return session[len(session)-1].Record
	}
	if err := w.writeCommits(r, 0, policyCommits, policyBytes, func() *ghost.Background { return w.backgrounds[0] }, record); err != nil {
		return nil, nil, err
	}
	commits = ghost.Replay{session}
	files, _, err := openings(w.ctx, r, filepath.Join(w.scratch, r.Name))
	for _, file := range files[:min(len(files), policyOpenings)] {
		session = nil
		w.write(index.New(index.Options{}), w.backgrounds[0], []writtenFile{file}, record)
		empty = append(empty, session)
	}
	return commits, empty, err
}

// writeCommits plays count commits, the oldest first, that end skip commits before the repository's revision, until maxTyped bytes are typed.
func (w writer) writeCommits(r fit.Repository, skip, count, maxTyped int, background func() *ghost.Background, record recorder) error {
	commits, err := git.Commits(w.ctx, r.Root, r.Revision, skip+count)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	var ix *index.Index
	played, typed := 0, 0
	for _, commit := range commits[:max(0, len(commits)-skip)] {
		files, err := writtenIn(w.ctx, r.Root, commit, w.retypes && played%commitsPerRetyping == 0)
		if err == nil && len(files) > 0 && played%commitsPerIndex == 0 {
			ix, err = indexAt(w.ctx, r.Root, commit+"^", filepath.Join(w.scratch, r.Name))
		}
		if err != nil {
			return err
		}
		if len(files) > 0 {
			played, typed = played+1, typed+w.write(ix, background(), files, record)
		}
		if typed >= maxTyped {
			break
		}
	}
	return nil
}

// write makes the files' edits in a new editor, and returns how many bytes were typed.
func (w writer) write(ix *index.Index, background *ghost.Background, files []writtenFile, record recorder) (typed int) {
	p := w.predictor(ix, background)
	var req predict.Request
	apply := func(edit text.Edit) {
		before := req.File
		req.File.Doc, req.Cursor = before.Doc.Apply(edit), edit.Start+len(edit.Text)
		p.Changed(text.Change{Before: before, After: req.File, Edit: edit})
	}
	for _, file := range files {
		if req.File.URI != "" {
			req.Open = append([]text.File{req.File}, req.Open...)
		}
		req.File = text.File{URI: "file://" + path.Join("/", file.path), Path: file.path, Doc: text.New(file.before)}
		if p.Opened(req.File); background != nil {
			background.Wait()
		}
		for _, edit := range file.edits {
			if !edit.typed {
				apply(edit.Edit)
				continue
			}
			req.Cursor, typed = edit.Start, typed+len(edit.Text)
			beforeKey := record(edit.Text)
			for at := 0; at < len(edit.Text) && w.ctx.Err() == nil; at = req.Cursor - edit.Start {
				beforeKey(p, req, at)
				apply(text.Insert(req.Cursor, ghost.NextKey(edit.Text[at:])))
			}
		}
	}
	return typed
}
