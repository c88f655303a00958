package ghost

import (
	"math/bits"
	"strings"

	"snek/server/internal/predict/ghost/lex"
)

// A contextFeature is one way in which the context of an occurrence in the corpus resembles the cursor's.
type contextFeature int

const (
	anywhere contextFeature = iota
	last1                   // the last token is the same
	last2
	last3
	last6
	similarContext   // weighted by how many of the preceding tokens are the same
	skipOne          // the two tokens before the last are the same
	sameShape        // the last four tokens differ only in their words
	sameScope        // it is inside the same call, index or block
	sameColumn       // it is as far into a line that starts the same way
	samePattern      // it repeats a word of its context, as in to.x = from.x; the candidate is the matching word here
	subword          // one of its subwords begins like the last subword typed; the candidate has the rest of the name
	oneSubword       // likewise, but the candidate ends with that subword
	subwordInContext // the subwords before those two are the same
	recentlyTyped    // it was typed a short while ago
	typedInContext   // it was typed a short while ago, after the same token
	recentlyDeleted
	deletedInContext
	sameLineStart // its line starts the same way
	sameBracket   // it follows the same token inside the same kind of bracket
	beforeSame    // it is followed by what follows the cursor
	sameRole      // it is in code, a string or a comment, as the cursor is
	otherFile     // it is a search hit
	numContextFeatures
)

var contextFeatureNames = [numContextFeatures]string{
	"anywhere", "last1", "last2", "last3", "last6", "similarContext", "skipOne", "sameShape", "sameScope", "sameColumn", "samePattern",
	"subword", "oneSubword", "subwordInContext", "recentlyTyped", "typedInContext", "recentlyDeleted", "deletedInContext", "sameLineStart", "sameBracket", "beforeSame",
	"sameRole", "otherFile",
}

// matchCounts counts occurrences for each context feature: plainly, and weighted by proximity.
type matchCounts struct{ count, weighted [numContextFeatures]float32 }

func (t *matchCounts) add(set uint32, count, weighted float32) {
	for ; set != 0; set &= set - 1 {
		c := bits.TrailingZeros32(set)
		t.count[c] += count
		t.weighted[c] += weighted
	}
}

// A candidate is a token that may come next.
type candidate struct {
	symbol symbol
	spaced bool
	matchCounts
	// indentChange is taken from the occurrence whose context is most like the cursor's, and best is that similarity.
	indentChange int8
	best         float32
	// nearest is the proximity of its nearest occurrence, and longestRun the most tokens of context that one shares with the cursor.
	nearest    float32
	longestRun int
	// proposed is the sum of its shares in the tables of the background models that proposed it.
	proposed float32
	// fits is set when it was seen, in code, after a token like the cursor's last.
	fits bool
}

// A tokenQuery holds what is known of the next token.
type tokenQuery struct {
	// word is the part of the token that is already typed.
	word string
	// spaced is set when white space is already typed before the token.
	spaced bool
	// following is the first token after the cursor.
	following symbol
}

// A collector finds the candidates for one query. Its buffers are reused.
type collector struct {
	candidates []candidate
	slots      []int32 // by symbol and spacing: the candidate's index, plus 1
	matching   []bool  // by symbol: whether it starts with the query's word
	work       int     // spent on this prediction, in calls of match
}

func (col *collector) candidate(s symbol, spaced bool) *candidate {
	key := 2 * int(s)
	if spaced {
		key++
	}
	for key >= len(col.slots) {
		col.slots = append(col.slots, 0)
	}
	if col.slots[key] == 0 {
		col.candidates = append(col.candidates, candidate{symbol: s, spaced: spaced})
		col.slots[key] = int32(len(col.candidates))
	}
	return &col.candidates[col.slots[key]-1]
}

const (
	// minProximity is the proximity from which a token is a candidate whatever its context.
	minProximity = 0.3
	// maxMatched bounds the occurrences in the current file that one query compares with the cursor's context.
	maxMatched = 1024
	// tokensPerMatch is how many tokens can be skipped in the time that one call of match takes.
	tokensPerMatch = 32
)

func (col *collector) collect(c *corpus, q tokenQuery) {
	clear(col.slots)
	col.candidates, col.matching = col.candidates[:0], col.matching[:0]
	inWord := q.word != ""
	if inWord {
		for i := range c.vocabulary {
			t := c.vocabulary[i].text
			col.matching = append(col.matching, t[0] == q.word[0] && strings.HasPrefix(t, q.word))
		}
	}
	tokens := c.tokens
	context := (*[contextTokens]token)(tokens[len(tokens)-contextTokens:])
	last, second := context[contextTokens-1].symbol, context[contextTokens-2].symbol
	matched, inCall := 0, !inWord && c.role == lex.Code && c.innermost().closer == ')'
	for i := len(tokens) - 1; i >= contextTokens; i-- {
		t := &tokens[i]
		if inWord {
			if !col.matching[t.symbol] {
				continue
			}
		} else if tokens[i-1].symbol != last && tokens[i-2].symbol != second && t.proximity < minProximity || q.spaced && !t.spaced {
			continue
		}
		if inCall && c.onlyDeclares(i) {
			continue
		}
		if t.proximity > 0 && (matched < maxMatched || t.origin != fromFile) {
			matched++
			col.match(c, q, context, i)
		}
	}
	col.work += matched + len(tokens)/tokensPerMatch
	if inWord {
		col.collectSubwords(c, q.word)
		// A word that is known nowhere may be complete too.
		col.candidate(c.intern(q.word), false).proposed++
	} else if closer := c.innermost().closer; closer != boundary {
		col.candidate(closer, false)
	}
}

// onlyDeclares reports whether the token at i is a part of a declaration that a call does not have:
// anything in a list of parameters but their names and commas, or what follows the list.
func (c *corpus) onlyDeclares(i int) bool {
	t, previous := &c.tokens[i], &c.tokens[i-1]
	if t.role != lex.Parameters {
		return previous.shape == endParameters
	}
	return t.symbol != ',' && t.symbol != newline && previous.symbol != '(' && previous.symbol != ',' && previous.symbol != newline
}

// sameTokenFactor multiplies an occurrence's similarity for each equal token of context, nearest first.
var sameTokenFactor = [contextTokens]float32{6, 4, 3, 2.5, 2, 2, 1.7, 1.7, 1.5, 1.5, 1.3, 1.3}

// sameShapeFactor does so where both contexts have a word, but not the same one.
const sameShapeFactor = 1.3

// match compares the context of the token at i with the cursor's, and adds the result to its candidate's counts.
func (col *collector) match(c *corpus, q tokenQuery, context *[contextTokens]token, i int) {
	t, there := &c.tokens[i], (*[contextTokens]token)(c.tokens[i-contextTokens:])
	var same, shaped uint32
	similarity, patternWord := float32(1), boundary
	for back := range contextTokens {
		ours, theirs := &context[contextTokens-1-back], &there[contextTokens-1-back]
		if ours.shape != theirs.shape || ours.symbol == boundary {
			if back > 3 {
				break
			}
			continue
		}
		shaped |= 1 << back
		if ours.symbol == theirs.symbol {
			same |= 1 << back
			similarity *= sameTokenFactor[back]
			continue
		}
		similarity *= sameShapeFactor
		if theirs.symbol == t.symbol && shaped == 2<<back-1 {
			patternWord = ours.symbol
		}
	}

	set := uint32(1) << anywhere
	mark := func(c contextFeature, holds bool) {
		if holds {
			set |= 1 << c
		}
	}
	run := bits.TrailingZeros32(^same)
	spaced := t.spaced && q.word == "" && !q.spaced
	found := col.candidate(t.symbol, spaced)
	switch t.origin {
	case fromTyping:
		set = 1 << recentlyTyped
		mark(typedInContext, run >= 1)
	case fromDeletion:
		set = 1 << recentlyDeleted
		mark(deletedInContext, run >= 2)
	case fromFile, fromSearch:
		mark(last1, run >= 1)
		mark(last2, run >= 2)
		mark(last3, run >= 3)
		mark(last6, run >= 6)
		mark(sameRole, t.role == c.role)
		mark(otherFile, t.origin == fromSearch)
		mark(skipOne, same&0b110 == 0b110)
		mark(sameShape, shaped&0b1111 == 0b1111)
		mark(sameScope, t.scope == c.scope() && shaped&1 != 0)
		mark(sameColumn, t.lineStart == c.lineStart && t.column == c.column && shaped&1 != 0)
		mark(sameLineStart, t.lineStart == c.lineStart)
		mark(sameBracket, byte(t.scope) == byte(c.scope()) && run >= 1)
		mark(beforeSame, i+1 < len(c.tokens) && c.tokens[i+1].symbol == q.following && q.following != newline)
	}
	found.add(set, 1, t.proximity)
	found.nearest, found.longestRun = max(found.nearest, t.proximity), max(found.longestRun, run)
	if !found.fits && t.role.IsCode() && c.vocabulary[t.symbol].keyword {
		found.fits = run >= 1 || c.isName(&there[contextTokens-1]) && c.isName(c.last()) &&
			(t.lineStart == c.lineStart || !c.language.StartsStatement(c.vocabulary[t.symbol].text))
	}
	if score := similarity * t.proximity; run >= 2 && score > found.best {
		found.best, found.indentChange = score, t.indentChange
	}
	if patternWord != boundary && (q.word == "" || col.matching[patternWord]) {
		// The occurrence also supports the word that has the same role in the cursor's context.
		found = col.candidate(patternWord, spaced)
		found.add(set|1<<samePattern, 1, t.proximity)
	}
	found.add(1<<similarContext, similarity/16, similarity*t.proximity)
}
