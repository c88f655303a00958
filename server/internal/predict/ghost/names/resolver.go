// Package names tells, from declarations alone, which names cannot be meant at a cursor:
// a member that the receiver's type lacks, and a misspelling of a declared name.
package names

import (
	"iter"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/predict/semantic/typo"
	"snek/server/internal/syntax"
)

// maxOccurrences bounds the places of one word in the current file whose role is worked out.
const maxOccurrences = 16

// A Resolver answers for the cursor's line, and keeps its answers while that line is typed. It is for one goroutine at a time.
type Resolver struct {
	// elsewhere holds the other text that declarations are looked for in, and path is the current file's among it.
	elsewhere []*index.Snapshot
	path      string

	above, below *syntax.Source
	byLine       map[string]*Members
	byType       map[string]*Members
	typos, owned map[string]bool
}

// New returns a resolver for the line between two scanned texts.
func New(above, below *syntax.Source) *Resolver {
	return &Resolver{
		above: above, below: below,
		byLine: map[string]*Members{}, byType: map[string]*Members{}, typos: map[string]bool{}, owned: map[string]bool{},
	}
}

// LookIn gives the other text in which declarations are found, and the current file's path in it. Answers from older text are dropped.
func (r *Resolver) LookIn(elsewhere []*index.Snapshot, path string) {
	if path != r.path || !slices.Equal(elsewhere, r.elsewhere) {
		*r = *New(r.above, r.below)
		r.elsewhere, r.path = elsewhere, path
	}
}

// occurrences yields the places of a word in the code around the cursor's line.
func (r *Resolver) occurrences(word string) iter.Seq2[*syntax.Source, int] {
	return func(yield func(*syntax.Source, int) bool) {
		for _, s := range [...]*syntax.Source{r.above, r.below} {
			for at := syntax.IndexWord(s.Code, word, 0); at >= 0; at = syntax.IndexWord(s.Code, word, at+len(word)) {
				if !yield(s, at) {
					return
				}
			}
		}
	}
}

// anyOccurrence reports whether one of a word's first places passes a test.
func (r *Resolver) anyOccurrence(word string, test func(s *syntax.Source, at int) bool) bool {
	left := maxOccurrences
	for s, at := range r.occurrences(word) {
		if left--; left < 0 {
			break
		}
		if test(s, at) {
			return true
		}
	}
	return false
}

func declares(s *syntax.Source, at int) bool { return s.Bind(at).Declares || s.InImport(at) }

// IsTypo reports whether a word is used once, is declared nowhere, and is one slip from a declared name among known.
func (r *Resolver) IsTypo(word string, known iter.Seq[string]) bool {
	is, ok := r.typos[word]
	if !ok {
		is = r.resemblesDeclared(word, known) && r.isUnknown(word)
		r.typos[word] = is
	}
	return is
}

func (r *Resolver) resemblesDeclared(word string, known iter.Seq[string]) bool {
	for name := range known {
		// A name with an ending added, such as a plural, is one of its own.
		if name[0] != word[0] || max(len(name)-len(word), len(word)-len(name)) > 1 || strings.HasPrefix(name, word) || strings.HasPrefix(word, name) {
			continue
		}
		if slips, ok := typo.Slips(word, name); ok && slips == 1 && r.anyOccurrence(name, declares) {
			return true
		}
	}
	return false
}

func (r *Resolver) isUnknown(word string) bool {
	uses := 0
	for s, at := range r.occurrences(word) {
		if uses++; uses > 1 || declares(s, at) {
			return false
		}
	}
	for _, snapshot := range r.elsewhere {
		for place := range snapshot.Places(word) {
			if place.Path != r.path {
				return false
			}
		}
	}
	return uses == 1
}
