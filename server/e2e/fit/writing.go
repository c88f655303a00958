package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/git"
	"snek/server/internal/index"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost/installed"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// At most blockLines of an inserted block are typed, and commitBytes of a commit. The rest is pasted.
	blockLines   = 30
	commitBytes  = 1500
	retypedLines = 3
	// A new file is the first openingLines of one, or middleLines from further down.
	openingLines, middleLines = 60, 30
	// Past maxFileBytes a file is seldom written by hand.
	maxFileBytes = 100_000
)

// A writtenFile is a file's text and the edits that its author made to it, in order, each against the text so far.
type writtenFile struct {
	path, before string
	edits        []writtenEdit
}

type writtenEdit struct {
	text.Edit
	typed bool
}

func isSource(path string) bool {
	return slices.Contains(installed.Families, syntax.ByPath(path).Family)
}

// readSource returns nothing for a file that is missing, large or not text.
func readSource(ctx context.Context, root, revision, path string) string {
	raw, err := git.Content(ctx, root, revision, path)
	if content, ok := text.Decode(raw); err == nil && ok && len(raw) <= maxFileBytes {
		return content
	}
	return ""
}

// writtenIn returns the source files to which a commit adds lines. Those lines count as typed, unless most of them were moved.
// With retype, a few lines that were moved or changed count as deleted and typed again.
func writtenIn(ctx context.Context, root, commit string, retype bool) (files []writtenFile, err error) {
	listing, err := git.Run(ctx, root, nil, "diff", "--no-renames", "--name-only", "-z", commit+"^", commit)
	if err != nil {
		return nil, err
	}
	var changed []writtenFile
	deleted := map[string]bool{}
	for path := range strings.SplitSeq(string(listing), "\x00") {
		if !isSource(path) {
			continue
		}
		file := writtenFile{path: path, before: readSource(ctx, root, commit+"^", path)}
		for _, edit := range text.DiffPieces(0, text.SplitLines(file.before), text.SplitLines(readSource(ctx, root, commit, path))) {
			file.edits = append(file.edits, writtenEdit{Edit: edit})
			for line := range strings.Lines(file.before[edit.Start:edit.End]) {
				deleted[strings.TrimSpace(line)] = true
			}
		}
		changed = append(changed, file)
	}
	budget := commitBytes
	for _, file := range changed {
		edits, growth, before := file.edits, 0, budget
		file.edits = nil
		for _, edit := range edits {
			moved := edit.Moved(growth)
			growth += edit.Growth()
			rewrites := edit.Start < edit.End || isMoved(edit.Text, deleted)
			retyped := retype && strings.Count(edit.Text, "\n") <= retypedLines && strings.TrimSpace(edit.Text) != ""
			if rewrites && !retyped || budget <= 0 || !strings.HasSuffix(edit.Text, "\n") {
				file.edits = append(file.edits, writtenEdit{Edit: moved})
				continue
			}
			// The user opens a line, types the head of the block there, and pastes the rest.
			head := firstLines(edit.Text, blockLines)
			indent := len(head) - len(strings.TrimLeft(head, " \t\n"))
			file.edits = append(file.edits,
				writtenEdit{text.Edit{Start: moved.Start, End: moved.End, Text: head[:indent] + "\n"}, false},
				writtenEdit{text.Insert(moved.Start+indent, head[indent:]), true},
				writtenEdit{text.Insert(moved.Start+len(head), edit.Text[len(head):len(edit.Text)-1]), false})
			budget -= len(head)
		}
		if budget < before {
			files = append(files, file)
		}
	}
	return files, nil
}

func isMoved(inserted string, deleted map[string]bool) bool {
	balance := 0
	for line := range strings.Lines(inserted) {
		if line = strings.TrimSpace(line); line != "" && deleted[line] {
			balance++
		} else if line != "" {
			balance--
		}
	}
	return balance >= 0
}

// firstLines returns up to count lines, without the last one's newline.
func firstLines(s string, count int) string {
	lines := text.SplitLines(s)
	return strings.TrimSuffix(strings.Join(lines[:min(len(lines), count)], ""), "\n")
}

// indexAt returns an index of a repository's files at a revision, which it checks out in scratch.
func indexAt(ctx context.Context, root, revision, scratch string) (*index.Index, error) {
	tree := filepath.Join(scratch, "tree")
	if err := os.MkdirAll(tree, 0o700); err != nil {
		return nil, err
	}
	checkOut := exec.CommandContext(ctx, "git", "-C", root, "--work-tree", tree, "read-tree", "--reset", "-u", revision)
	checkOut.Env = append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if out, err := checkOut.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cannot check out %s of %s: %w: %s", revision, root, err, out)
	}
	ix := index.New(index.Options{Root: tree})
	ix.Build(ctx)
	return ix, nil
}

var outerParagraph = regexp.MustCompile(`\n\n\w`)

// openings returns the starts of a repository's source files, as typed into empty files, in a shuffled order.
// A start is mostly imports and comments, so middles holds the same files from a later paragraph on.
func openings(ctx context.Context, r fit.Repository, scratch string) (files, middles []writtenFile, err error) {
	ix, err := indexAt(ctx, r.Root, r.Revision, scratch)
	if err != nil {
		return nil, nil, err
	}
	for path, content := range ix.Snapshot().Files() {
		if isSource(path) && strings.Count(content, "\n") >= openingLines {
			opening := firstLines(content, openingLines)
			from := installed.OwnHeaderLength(opening)
			files = append(files, writtenFile{path, opening[:from], []writtenEdit{{text.Insert(from, opening[from:]), true}}})
		}
	}
	slices.SortFunc(files, func(a, b writtenFile) int { return strings.Compare(a.path, b.path) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	for _, file := range files {
		content, _ := ix.Snapshot().Text(file.path)
		rest := content[len(content)/3:]
		if at := outerParagraph.FindStringIndex(rest); at != nil {
			middles = append(middles, writtenFile{path: file.path, edits: []writtenEdit{{text.Insert(0, firstLines(rest[at[1]-1:], middleLines)), true}}})
		}
	}
	return files, middles, nil
}
