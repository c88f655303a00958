package replay

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/git"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// Past these limits a change is seldom made by hand.
const (
	maxFiles     = 12
	maxChanges   = 40
	maxFileBytes = 100_000
)

// A Revision is what a commit did to one file.
type Revision struct {
	Path, Before string
	// Changes are of whole lines, in order.
	Changes []text.Edit
	// First marks a commit's first file, whose first change nothing could foretell.
	First bool
}

// ReadCommits returns the changes of the last commits up to a revision, without those of excluded files.
func ReadCommits(ctx context.Context, root, revision string, count int, rules config.Privacy) ([]Revision, error) {
	commits, err := git.Commits(ctx, root, revision, count)
	if err != nil {
		return nil, err
	}
	gate, filter := privacy.NewGate(root), privacy.NewFilter(rules.Exclude, rules.Allow)
	var revisions []Revision
	for _, commit := range commits {
		paths, err := git.Modified(ctx, root, commit)
		if err != nil {
			return nil, err
		}
		first := len(revisions)
		for _, path := range paths[:min(len(paths), maxFiles)] {
			if gate.Check(ctx, filepath.Join(root, path), filter).Excluded != "" {
				continue
			}
			before, readable := readStored(ctx, root, commit+"^", path)
			after, stillReadable := readStored(ctx, root, commit, path)
			if changes := LineChanges(before, after); readable && stillReadable && len(changes) > 0 && len(changes) <= maxChanges {
				revisions = append(revisions, Revision{Path: path, Before: before, Changes: changes, First: len(revisions) == first})
			}
		}
	}
	if len(revisions) == 0 {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("the last %d commits change no text file in place", len(commits)))
	}
	return revisions, nil
}

// readStored passes over submodules, and binary and large files.
func readStored(ctx context.Context, root, revision, path string) (string, bool) {
	raw, err := git.Content(ctx, root, revision, path)
	if err != nil || len(raw) > maxFileBytes {
		return "", false
	}
	return text.Decode(raw)
}

// LineChanges takes a block that keeps its number of lines as one change for each line.
func LineChanges(before, after string) (changes []text.Edit) {
	for _, block := range text.DiffPieces(0, text.SplitLines(before), text.SplitLines(after)) {
		old, updated := text.SplitLines(before[block.Start:block.End]), text.SplitLines(block.Text)
		if len(old) != len(updated) {
			changes = append(changes, block)
			continue
		}
		at := block.Start
		for i, line := range old {
			if line != updated[i] {
				changes = append(changes, text.Edit{Start: at, End: at + len(line), Text: updated[i]})
			}
			at += len(line)
		}
	}
	return changes
}

// An EditScore says how well next edits foretold the rest of each commit.
type EditScore struct {
	// Recall is the share of changes that were predicted exactly, and Precision that of offers which were right.
	Recall    float64 `json:"recall"`
	Precision float64 `json:"precision"`
	Changes   int     `json:"changes"`
	Offered   int     `json:"offered"`
	Latency
}

// Commits makes the changes one by one, and asks for the next edit after each.
func (e *Editor) Commits(ctx context.Context, revisions []Revision, progress Progress) (EditScore, error) {
	var changes, predicted, offered, right int
	for i, revision := range revisions {
		progress(i, len(revisions))
		e.Open(revision.Path, revision.Before)
		left := slices.Clone(revision.Changes)
		if revision.First {
			left = e.make(left, 0, false)
		}
		for changes += len(left); ; {
			offer, err := e.Suggest(ctx, engine.Request{Kind: engine.NextEdit})
			if err != nil {
				return EditScore{}, err
			}
			from, count := 0, 0
			if len(offer.Stages) > 0 {
				offered++
				from, count = MadeBy(e.view.File.Doc, offer.Stages[0], left)
			}
			if len(left) == 0 {
				break
			}
			right, predicted = right+min(count, 1), predicted+count
			for range max(count, 1) {
				left = e.make(left, from, count > 0)
			}
		}
	}
	return EditScore{share(predicted, changes), share(right, offered), changes, offered, e.Latency()}, nil
}

// make applies one of the changes that are left, and returns the others.
func (e *Editor) make(left []text.Edit, index int, accepted bool) []text.Edit {
	change := left[index]
	e.Apply(change.Minimal(e.view.File.Doc), accepted)
	for i := index + 1; i < len(left); i++ {
		left[i] = left[i].Moved(change.Growth())
	}
	return slices.Delete(left, index, index+1)
}

// MadeBy finds the neighbouring changes that together do exactly what some edits do.
func MadeBy(doc text.Doc, edits, left []text.Edit) (from, count int) {
	offered := text.Combine(doc, edits)
	for from := range left {
		for to, growth := from, 0; to < len(left); to++ {
			if growth += left[to].Growth(); growth != offered.Growth() {
				continue
			}
			start, end := min(offered.Start, left[from].Start), max(offered.End, left[to].End)+growth
			if doc.Apply(left[from:to+1]...).Slice(start, end) == doc.Apply(offered).Slice(start, end) {
				return from, to + 1 - from
			}
		}
	}
	return 0, 0
}
