package ghost

import (
	"math/bits"
	"strings"
)

// A clue is one way in which an earlier token's context is like the cursor's.
type clue int

const (
	anywhere clue = iota
	last1         // the last token is the same
	last2
	last3
	alike       // the more of the last tokens are the same, the more it counts
	skipOne     // the two tokens before the last are the same
	sameShape   // the last four tokens differ only in their words
	sameScope   // it is inside the same call, index or block
	sameColumn  // it is as far into a line that starts the same way
	echo        // a word came twice there, and this is the word in the first one's place here
	wordPart    // it ends a word with a part that starts like the last part typed
	typedLately // it was typed a short while ago
	typedAfter  // and after the same token
	deletedLately
	deletedAfter
	sameHead    // its line starts the same way
	sameBracket // it follows the same token inside the same kind of bracket
	beforeSame  // it is followed by what follows the cursor
	clues
)

// A tally sums occurrences by clue: once plainly, and once by their nearness.
type tally struct{ count, near [clues]float32 }

func (t *tally) add(set uint32, count, near float32) {
	for ; set != 0; set &= set - 1 {
		c := bits.TrailingZeros32(set)
		t.count[c] += count
		t.near[c] += near
	}
}

// A candidate is a token that may come next.
type candidate struct {
	symbol symbol
	spaced bool
	tally
	// shift is the change of indentation at the occurrence most like the cursor, and best is that likeness.
	shift int8
	best  float32
}

// A question asks for the next token.
type question struct {
	// word is the start of it that is already typed.
	word string
	// spaced is set when white space is already typed before it.
	spaced bool
	// following is the first token after the cursor.
	following symbol
}

// evidence collects the candidates for one question.
type evidence struct {
	candidates []candidate
	slots      []int32 // by symbol and spacing: the candidate's index, plus 1
	matching   []bool  // by symbol: it starts with the question's word
	work       int     // spent on this prediction, in occurrences weighed
}

func (e *evidence) candidate(s symbol, spaced bool) *candidate {
	key := 2 * int(s)
	if spaced {
		key++
	}
	for key >= len(e.slots) {
		e.slots = append(e.slots, 0)
	}
	if e.slots[key] == 0 {
		e.candidates = append(e.candidates, candidate{symbol: s, spaced: spaced})
		e.slots[key] = int32(len(e.candidates))
	}
	return &e.candidates[e.slots[key]-1]
}

const (
	// nearby is the nearness from which a token is a candidate whatever its context.
	nearby = 0.3
	// maxWeighed bounds the file's occurrences that one question looks into.
	maxWeighed = 1024
	// tokensPerWeighing is how many tokens are passed over in the time of one weighing.
	tokensPerWeighing = 32
)

func (e *evidence) collect(c *corpus, q question) {
	clear(e.slots)
	e.candidates, e.matching = e.candidates[:0], e.matching[:0]
	inWord := q.word != ""
	if inWord {
		for i := range c.terms {
			t := c.terms[i].text
			e.matching = append(e.matching, t[0] == q.word[0] && strings.HasPrefix(t, q.word))
		}
	}
	tokens := c.tokens
	context := (*[lookBack]token)(tokens[len(tokens)-lookBack:])
	last, second := context[lookBack-1].symbol, context[lookBack-2].symbol
	weighed := 0
	for i := len(tokens) - 1; i >= lookBack; i-- {
		t := &tokens[i]
		if inWord {
			if !e.matching[t.symbol] {
				continue
			}
		} else if tokens[i-1].symbol != last && tokens[i-2].symbol != second && t.nearness < nearby || q.spaced && !t.spaced {
			continue
		}
		if t.nearness > 0 && (weighed < maxWeighed || t.origin != fromFile) {
			weighed++
			e.weigh(c, q, context, i)
		}
	}
	e.work += weighed + len(tokens)/tokensPerWeighing
	if inWord {
		e.collectParts(c, q.word)
	} else if closer := c.innermost().closer; closer != boundary {
		e.candidate(closer, false)
	}
}

// likeness is how much more an occurrence counts for each token of context that is the same, the last one first.
var likeness = [lookBack]float32{6, 4, 3, 2.5, 2, 2, 1.7, 1.7, 1.5, 1.5, 1.3, 1.3}

// shapeLikeness is the same for a word that stands where another does.
const shapeLikeness = 1.3

// weigh counts the token at i as evidence.
func (e *evidence) weigh(c *corpus, q question, context *[lookBack]token, i int) {
	t, there := &c.tokens[i], (*[lookBack]token)(c.tokens[i-lookBack:])
	var same, shaped uint32
	similarity, echoed := float32(1), boundary
	for back := range lookBack {
		ours, theirs := &context[lookBack-1-back], &there[lookBack-1-back]
		if ours.shape != theirs.shape || ours.symbol == boundary {
			if back > 3 {
				break
			}
			continue
		}
		shaped |= 1 << back
		if ours.symbol == theirs.symbol {
			same |= 1 << back
			similarity *= likeness[back]
			continue
		}
		similarity *= shapeLikeness
		if theirs.symbol == t.symbol && shaped == 2<<back-1 {
			echoed = ours.symbol
		}
	}

	set := uint32(1) << anywhere
	mark := func(c clue, holds bool) {
		if holds {
			set |= 1 << c
		}
	}
	run := bits.TrailingZeros32(^same)
	spaced := t.spaced && q.word == "" && !q.spaced
	found := e.candidate(t.symbol, spaced)
	switch t.origin {
	case fromTyping:
		set = 1 << typedLately
		mark(typedAfter, run >= 1)
	case fromDeletion:
		set = 1 << deletedLately
		mark(deletedAfter, run >= 2)
	case fromFile, fromElsewhere:
		mark(last1, run >= 1)
		mark(last2, run >= 2)
		mark(last3, run >= 3)
		mark(skipOne, same&0b110 == 0b110)
		mark(sameShape, shaped&0b1111 == 0b1111)
		mark(sameScope, t.scope == c.scope() && shaped&1 != 0)
		mark(sameColumn, t.head == c.head && t.column == c.column && shaped&1 != 0)
		mark(sameHead, t.head == c.head)
		mark(sameBracket, byte(t.scope) == byte(c.scope()) && run >= 1)
		mark(beforeSame, i+1 < len(c.tokens) && c.tokens[i+1].symbol == q.following && q.following != newline)
	}
	found.add(set, 1, t.nearness)
	if score := similarity * t.nearness; run >= 2 && score > found.best {
		found.best, found.shift = score, t.shift
	}
	if echoed != boundary && (q.word == "" || e.matching[echoed]) {
		// The pattern speaks for the word that plays the same part here.
		found = e.candidate(echoed, spaced)
		found.add(set|1<<echo, 1, t.nearness)
	}
	found.add(1<<alike, similarity/16, similarity*t.nearness)
}
