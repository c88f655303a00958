package index

import (
	"slices"
	"sort"
	"strings"

	"snek/server/internal/text"
)

// sortDepth is how many bytes of text order the words of a table.
const sortDepth = 32

// A source is one file's text on its way into a table.
type source struct{ path, text string }

// A table is an immutable suffix array over the identifiers of some files.
// Its bulk holds no pointers, so the garbage collector does not scan it.
type table struct {
	text    string   // the files, each followed by a zero byte
	paths   []string // sorted
	starts  []uint32 // where each file begins in text, and then text's length
	words   []uint32 // where each identifier begins, ordered by the text from there on
	defined []span   // the names that definitions give, sorted
}

// newTable calls pause, unless it is nil, about every 100 µs.
func newTable(sources []source, pause func()) *table {
	step := every(2048, pause)
	slices.SortFunc(sources, func(a, b source) int { return strings.Compare(a.path, b.path) })
	size := 0
	for _, s := range sources {
		size += len(s.text) + 1
	}
	t := &table{}
	var all strings.Builder
	all.Grow(size)
	for _, s := range sources {
		t.paths, t.starts = append(t.paths, s.path), append(t.starts, uint32(all.Len()))
		all.WriteString(s.text)
		all.WriteByte(0)
	}
	t.text, t.starts = all.String(), append(t.starts, uint32(size))

	count := 0
	eachIdentifier(t.text, func(int) { count++; step() })
	t.words = make([]uint32, 0, count)
	eachIdentifier(t.text, func(at int) { t.words = append(t.words, uint32(at)); step() })
	slices.SortFunc(t.words, func(a, b uint32) int {
		step()
		return strings.Compare(t.from(a, sortDepth), t.from(b, sortDepth))
	})
	return t
}

// eachIdentifier visits the start of every word that does not begin with a digit.
func eachIdentifier(s string, visit func(at int)) {
	inWord := false
	for at, r := range s {
		isWord := text.IsWordRune(r)
		if isWord && !inWord && (r < '0' || r > '9') {
			visit(at)
		}
		inWord = isWord
	}
}

func (t *table) from(at uint32, length int) string {
	return t.text[at:min(int(at)+length, len(t.text))]
}

func (t *table) file(i int) string { return t.text[t.starts[i] : t.starts[i+1]-1] }

func (t *table) fileAt(at uint32) int {
	i, _ := slices.BinarySearch(t.starts, at+1)
	return i - 1
}

// starting returns the identifiers where the text goes on like the first sortDepth bytes of prefix.
func (t *table) starting(prefix string) []uint32 {
	prefix = prefix[:min(len(prefix), sortDepth)]
	rest := t.words[sort.Search(len(t.words), func(i int) bool { return t.from(t.words[i], len(prefix)) >= prefix }):]
	differs := func(i int) bool { return t.from(rest[i], len(prefix)) != prefix }
	// Most runs are short, so gallop: each probe is a cache miss.
	bound := 0
	for bound < len(rest) && !differs(bound) {
		bound = 4*bound + 1
	}
	return rest[:sort.Search(min(bound, len(rest)), differs)]
}
