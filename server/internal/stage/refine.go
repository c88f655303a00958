// Package stage cuts a predicted change into steps that a person can read and accept one by one.
package stage

import (
	"strings"

	"snek/server/internal/text"
)

const (
	// maxPairings bounds the work of matching a hunk's old lines to its new ones.
	maxPairings = 2500
	// minLikeness is how much two lines must share to be shown as one modified line.
	minLikeness = 0.4
)

// Refine turns sorted edits into the smallest ones that read well. Each result
// is a modification inside one line, or adds or deletes whole lines.
func Refine(doc text.Doc, edits []text.Edit) []text.Edit {
	var refined []text.Edit
	for len(edits) > 0 {
		// Edits that share a line must be diffed together.
		n := 1
		for n < len(edits) && doc.LineAt(edits[n].Start) <= doc.LineAt(edits[n-1].End) {
			n++
		}
		for _, hunk := range text.Combine(doc, edits[:n]).Hunks(doc) {
			refined = append(refined, refineHunk(doc, hunk)...)
		}
		edits = edits[n:]
	}
	return refined
}

func refineHunk(doc text.Doc, hunk text.Edit) []text.Edit {
	old, updated := text.SplitLines(doc.Slice(hunk.Start, hunk.End)), text.SplitLines(hunk.Text)
	var edits []text.Edit
	offset, i, j := hunk.Start, 0, 0
	replaceLinesUpTo := func(to pair) {
		size := len(strings.Join(old[i:to.old], ""))
		if edit := (text.Edit{Start: offset, End: offset + size, Text: strings.Join(updated[j:to.updated], "")}); !edit.IsEmpty() {
			edits = append(edits, edit)
		}
		offset += size
	}
	for _, match := range pairLines(old, updated) {
		replaceLinesUpTo(match)
		edits = append(edits, diffWords(offset, old[match.old], updated[match.updated])...)
		offset += len(old[match.old])
		i, j = match.old+1, match.updated+1
	}
	replaceLinesUpTo(pair{len(old), len(updated)})
	return edits
}

type pair struct{ old, updated int }

// pairLines matches, in order, the old and new lines that are most alike.
func pairLines(old, updated []string) []pair {
	if len(old)*len(updated) > maxPairings {
		return nil
	}
	if len(old) == 1 && len(updated) == 1 {
		return []pair{{0, 0}}
	}
	oldWords, newWords := countWords(old), countWords(updated)
	// best[i][j] is the greatest total likeness of old[i:] and updated[j:].
	best := make([][]float64, len(old)+1)
	for i := range best {
		best[i] = make([]float64, len(updated)+1)
	}
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(updated) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1])
			if score := likeness(oldWords[i], newWords[j]); score >= minLikeness {
				best[i][j] = max(best[i][j], best[i+1][j+1]+score)
			}
		}
	}
	var pairs []pair
	for i, j := 0, 0; i < len(old) && j < len(updated); {
		switch best[i][j] {
		case best[i+1][j]:
			i++
		case best[i][j+1]:
			j++
		default:
			pairs = append(pairs, pair{i, j})
			i, j = i+1, j+1
		}
	}
	return pairs
}

func countWords(lines []string) []map[string]int {
	counts := make([]map[string]int, len(lines))
	for i, line := range lines {
		counts[i] = map[string]int{}
		for _, word := range splitWords(line) {
			if strings.TrimSpace(word) != "" {
				counts[i][word]++
			}
		}
	}
	return counts
}

// likeness is the share of both lines' bytes that lie in common words.
func likeness(a, b map[string]int) float64 {
	shared, total := 0, 0
	for word, n := range a {
		shared += min(n, b[word]) * len(word)
		total += n * len(word)
	}
	for word, n := range b {
		total += n * len(word)
	}
	if total == 0 {
		return 1
	}
	return 2 * float64(shared) / float64(total)
}
