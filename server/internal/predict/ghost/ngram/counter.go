package ngram

import (
	"math"
	"slices"
	"strings"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/syntax"
)

const (
	// WorkingBytes is about how much memory counting takes for each byte of text.
	WorkingBytes = 9
	// maxEntries bounds each table. The rarest entries go first.
	maxEntries    = 100_000
	maxVocabulary = 1<<(tokenBits-1) - 1
	maxFiles      = 1 << countBits
)

// An occurrence is one token of a file. Its token is numbered as an entry's, but in the order of first sight, and is negative if it is not counted.
type occurrence struct {
	summary
	token int32
}

// A Counter collects files for a Model. The zero Counter is ready.
type Counter struct {
	// Pause, if set, is called between pieces of work, and may delay the next.
	Pause func()

	numbers map[string]int32
	tokens  []string
	files   [][]occurrence
	buffer  []occurrence
}

// Add counts the tokens of a file from an offset on. The text before that is only context.
func (c *Counter) Add(language *syntax.Language, text string, from int) {
	if len(c.files) == maxFiles {
		return
	}
	c.pause()
	c.buffer = c.buffer[:0]
	startsLine := true
	for t := range lex.Scan(language, text, 0).Tokens(0) {
		token := 2 * c.number(t.Text)
		if t.End <= from {
			token = -1
		} else if t.Gap != "" && !startsLine && t.Text != "\n" {
			token++
		}
		c.buffer, startsLine = append(c.buffer, occurrence{summarise(language, t), token}), t.Text == "\n"
	}
	c.files = append(c.files, slices.Clone(c.buffer))
}

func (c *Counter) pause() {
	if c.Pause != nil {
		c.Pause()
	}
}

// number returns -1 for a token that is not counted.
func (c *Counter) number(token string) int32 {
	if number, ok := c.numbers[token]; ok {
		return number
	}
	if len(c.tokens) == maxVocabulary || !lex.CanSuggest(token) {
		return -1
	}
	if c.numbers == nil {
		c.numbers = map[string]int32{}
	}
	token = strings.Clone(token)
	c.numbers[token], c.tokens = int32(len(c.tokens)), append(c.tokens, token)
	return c.numbers[token]
}

// Model returns the counts of the files so far, or nil if they have no token.
func (c *Counter) Model() *Model {
	if len(c.tokens) == 0 {
		return nil
	}
	m := &Model{vocabulary: slices.Sorted(slices.Values(c.tokens))}
	places := make([]int32, len(c.tokens))
	for place, token := range m.vocabulary {
		places[c.numbers[token]] = int32(place)
	}
	size := 0
	for _, file := range c.files {
		size += len(file)
	}
	entries, spare := make([]entry, 0, size), make([]entry, size)
	for table := range Tables {
		c.pause()
		entries = entries[:0]
		for number, file := range c.files {
			var context Context
			for _, o := range file {
				if o.token >= 0 {
					// Until they are counted, entries hold the file's number in place of a count.
					entries = append(entries, entryOf(context.key(table, o.role), int(2*places[o.token/2]+o.token%2))+entry(number))
				}
				context.push(o.summary)
			}
		}
		c.radixSort(entries, spare[:len(entries)])
		m.tables[table] = slices.Clone(prune(count(entries)))
	}
	return m
}

// radixSort orders entries by key and token, and keeps the order of equal ones. It is several times as fast as slices.Sort.
func (c *Counter) radixSort(entries, spare []entry) {
	const digitBits = (keyBits + tokenBits) / 4 // an even number of passes ends in entries
	for shift := countBits; shift < 64; shift += digitBits {
		c.pause()
		var starts [1 << digitBits]int32
		for _, e := range entries {
			starts[e>>shift%(1<<digitBits)]++
		}
		var sum int32
		for digit, n := range starts {
			starts[digit], sum = sum, sum+n
		}
		for _, e := range entries {
			start := &starts[e>>shift%(1<<digitBits)]
			spare[*start] = e
			*start++
		}
		entries, spare = spare, entries
	}
}

// count merges the sorted occurrences of each context and token, in place. A file adds the square
// root of its occurrences, so that what many files do outweighs what one file repeats.
func count(occurrences []entry) []entry {
	counted := occurrences[:0]
	for at := 0; at < len(occurrences); {
		pair, sum := occurrences[at]>>countBits, 0.0
		for at < len(occurrences) && occurrences[at]>>countBits == pair {
			start := at
			for at < len(occurrences) && occurrences[at] == occurrences[start] {
				at++
			}
			sum += math.Sqrt(float64(at - start))
		}
		counted = append(counted, pair<<countBits+entry(min(sum+0.5, 1<<countBits-1)))
	}
	return counted
}

// prune drops the entries of the lowest counts, in place, until at most maxEntries are left.
func prune(entries []entry) []entry {
	for least := 1; len(entries) > maxEntries; least++ {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.count() <= least })
	}
	return entries
}
