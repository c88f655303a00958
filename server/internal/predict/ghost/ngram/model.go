// Package ngram counts which tokens follow which contexts in a set of files. It keeps single
// tokens and hashes of contexts, and no running text.
package ngram

import (
	"slices"
	"sort"
	"strings"
)

// An entry holds, from its highest bit, a context's key, the next token and their count. Entries
// sort in that order. A token is twice its place in the vocabulary, plus 1 if it follows a space.
type entry uint64

const (
	countBits = 16
	tokenBits = 20
	keyBits   = 28
)

func entryOf(key uint32, token int) entry {
	return entry(key>>(32-keyBits))<<(tokenBits+countBits) + entry(token)<<countBits
}

func (e entry) token() int { return int(e >> countBits & (1<<tokenBits - 1)) }
func (e entry) count() int { return int(e & (1<<countBits - 1)) }

// A Model is immutable. The nil Model has counted nothing.
type Model struct {
	vocabulary []string // sorted
	tables     [Tables][]entry
}

// A Query says what is known of the next token.
type Query struct {
	Keys Keys
	// Prefix is the part of it that is typed.
	Prefix string
	// Spaced is set when it must follow a space.
	Spaced bool
}

// Followers holds, for each table, the tokens that fit a query.
type Followers struct {
	model *Model
	query Query
	runs  [Tables][]entry
	// Totals holds the sum of their counts.
	Totals [Tables]int
}

// proposals is how many of its commonest tokens each table proposes.
const proposals = 3

// Lookup finds the tokens that fit a query, and proposes the commonest of each table with their shares.
// When the query tells whether a space comes first, or has a prefix, none of them is called spaced.
func (m *Model) Lookup(q Query, propose func(token string, spaced bool, share float32)) Followers {
	f := Followers{model: m, query: q}
	if m == nil {
		return f
	}
	first, end := 0, len(m.vocabulary)
	if q.Prefix != "" {
		first, _ = slices.BinarySearch(m.vocabulary, q.Prefix)
		end = first + sort.Search(end-first, func(i int) bool { return !strings.HasPrefix(m.vocabulary[first+i], q.Prefix) })
	}
	for table, entries := range m.tables {
		if Table(table) == Unigram && q.Prefix == "" {
			continue // It would take long, and say little.
		}
		start, _ := slices.BinarySearch(entries, entryOf(q.Keys[table], 2*first))
		limit, at, total := entryOf(q.Keys[table], 2*end), start, 0
		var top [proposals]entry
		for ; at < len(entries) && entries[at] < limit; at++ {
			e := entries[at]
			if q.Spaced && e.token()%2 == 0 {
				continue
			}
			total += e.count()
			for i := proposals - 1; i >= 0 && e.count() > top[i].count(); i-- {
				if i+1 < proposals {
					top[i+1] = top[i]
				}
				top[i] = e
			}
		}
		f.runs[table], f.Totals[table] = entries[start:at], total
		for _, e := range top {
			if e.count() > 0 {
				propose(m.vocabulary[e.token()/2], e.token()%2 == 1 && q.Prefix == "" && !q.Spaced, float32(e.count())/float32(total+1))
			}
		}
	}
	return f
}

// Counts returns how often a token that fits the query was counted in each table.
func (f *Followers) Counts(token string, spaced bool) (counts [Tables]int) {
	if f.model == nil {
		return counts
	}
	word, known := slices.BinarySearch(f.model.vocabulary, token)
	if !known {
		return counts
	}
	first, last := 2*word, 2*word+1
	if spaced || f.query.Spaced {
		first++
	} else if f.query.Prefix == "" {
		last--
	}
	for table, run := range f.runs {
		at, _ := slices.BinarySearch(run, entryOf(f.query.Keys[table], first))
		for ; at < len(run) && run[at].token() <= last; at++ {
			counts[table] += run[at].count()
		}
	}
	return counts
}

// backoffOrder lists the tables from the shortest context to the longest.
var backoffOrder = [...]Table{Unigram, Last1, Enclosing, Shape, Last2, Words, LineAbove, Last3, Last6}

// priorCount is how many occurrences the shorter contexts' estimate counts as, in each table.
const priorCount = 6

// Smoothed returns the probability of a token with these counts. A longer context decides as far as it has been seen.
func (f *Followers) Smoothed(counts [Tables]int) (probability float32) {
	for _, table := range backoffOrder {
		probability = (float32(counts[table]) + priorCount*probability) / float32(f.Totals[table]+priorCount)
	}
	return probability
}
