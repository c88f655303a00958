package ghost

import (
	"unicode"
	"unicode/utf8"
)

// A symbol identifies a token's text within one corpus. An ASCII character's symbol is its code.
type symbol int32

const (
	// boundary separates passages, and replaces any token that must not be suggested.
	boundary symbol = 0
	// anyWord is the shape of every word.
	anyWord symbol = 1
	newline symbol = '\n'
	// firstInterned is the first symbol that is not an ASCII character.
	firstInterned = utf8.RuneSelf

	// contextTokens is how many preceding tokens are compared between two places.
	contextTokens = 12
	maxWord       = 80
)

// A token is a word, a line end or any other single character.
type token struct {
	symbol symbol
	shape  symbol // anyWord for a word, else the symbol
	// scope holds the enclosing bracket in its low byte, and the token before that bracket in
	// the other bytes. lineStart is the first token of the line.
	scope, lineStart symbol
	// proximity weights the token's matches, from 0 to 1. It falls with the distance from the cursor.
	proximity    float32
	column       uint8 // tokens before it on its line
	indentChange int8  // for a line's first token, the sign of the change in indentation
	spaced       bool  // there is white space between it and the previous token on its line
	origin       origin
}

// An origin is the kind of passage that a token is from.
type origin uint8

const (
	fromFile origin = iota
	fromSearch
	fromTyping
	fromDeletion
)

// A vocabularyEntry describes one symbol. count is how often it occurs in the corpus.
type vocabularyEntry struct {
	text  string
	shape symbol
	count int32
}

// A corpus holds the tokens that one prediction draws on. The text before the
// cursor comes last, so that decoded tokens can be appended to it.
type corpus struct {
	tokens     []token
	vocabulary []vocabularyEntry // by symbol
	symbols    map[string]symbol
	// firstLevel is one level of indentation: the last that was seen directly below an unindented line.
	firstLevel string
	scanState
}

// A scanState describes the position after the last token.
type scanState struct {
	brackets  []bracket
	lineStart symbol
	column    uint8
	indent    string // of the last line that is not blank
}

// A bracket is an opening bracket that has not been closed yet.
type bracket struct {
	closer, scope symbol
	indent        string // of its line
	position      int    // among the tokens
}

var closers = [firstInterned]symbol{'(': ')', '[': ']', '{': '}'}

func isCloser(s symbol) bool { return s == ')' || s == ']' || s == '}' }

func (c *corpus) reset() {
	if c.symbols == nil {
		c.symbols = map[string]symbol{}
		c.vocabulary = make([]vocabularyEntry, firstInterned)
	}
	clear(c.symbols)
	clear(c.vocabulary[firstInterned:])
	c.vocabulary = c.vocabulary[:firstInterned]
	for s := range symbol(firstInterned) {
		if c.vocabulary[s].text == "" {
			c.vocabulary[s] = vocabularyEntry{text: string(rune(s)), shape: s}
			if asciiWord[s] {
				c.vocabulary[s].shape = anyWord
			}
		}
		c.vocabulary[s].count = 0
	}
	c.firstLevel = ""
	c.tokens = append(c.tokens[:0], make([]token, contextTokens)...)
}

func (c *corpus) intern(s string) symbol {
	if len(s) == 1 {
		if !asciiWord[s[0]] && !asciiPunctuation[s[0]] {
			return boundary
		}
		return symbol(s[0])
	}
	if known, ok := c.symbols[s]; ok {
		return known
	}
	next := vocabularyEntry{text: s, shape: anyWord}
	if first, _ := utf8.DecodeRuneInString(s); len(s) > maxWord || !unicode.IsGraphic(first) || first == utf8.RuneError {
		return boundary
	} else if !isWordRune(first) {
		next.shape = symbol(len(c.vocabulary))
	}
	c.symbols[s] = symbol(len(c.vocabulary))
	c.vocabulary = append(c.vocabulary, next)
	return symbol(len(c.vocabulary) - 1)
}

// read appends a passage's tokens.
func (c *corpus) read(p passage) {
	c.tokens = append(c.tokens, token{})
	c.scanState = scanState{brackets: c.brackets[:0]}
	for at := 0; ; {
		gap := p.text[at : at+blankLength(p.text[at:])]
		if at += len(gap); at == len(p.text) {
			return
		}
		s, size := symbol(p.text[at]), 1
		if !asciiPunctuation[p.text[at]] {
			size = tokenLength(p.text[at:])
			s = c.intern(p.text[at : at+size])
		}
		t := c.push(s, gap)
		if at += size; at > p.lead && t.symbol != boundary {
			t.proximity, t.origin = p.proximity(at), p.origin
			c.vocabulary[t.symbol].count++
		}
	}
}

// push appends a token that follows the white space gap. Its proximity is 0, so it serves
// as context but is not a candidate.
func (c *corpus) push(s symbol, gap string) *token {
	at := len(c.tokens)
	c.tokens = append(c.tokens, token{})
	t := &c.tokens[at]
	t.symbol, t.shape, t.scope, t.lineStart, t.column = s, c.vocabulary[s].shape, c.scope(), c.lineStart, c.column
	switch {
	case s == newline:
		c.lineStart, c.column = boundary, 0
	case c.column == 0:
		t.indentChange = int8(min(max(len(gap)-len(c.indent), -1), 1))
		if c.indent == "" && gap != "" && gap != " " && c.tokens[at-1].symbol == newline {
			c.firstLevel = gap
		}
		c.lineStart, c.column, c.indent = s, 1, gap
	default:
		t.spaced = gap != ""
		c.column = min(c.column, 254) + 1
	}
	if s < firstInterned && closers[s] != boundary {
		scope := c.tokens[at-1].symbol<<8 | s
		c.brackets = append(c.brackets, bracket{closers[s], scope, c.indent, at})
	} else if isCloser(s) && s == c.innermost().closer {
		c.brackets = c.brackets[:len(c.brackets)-1]
	}
	return t
}

func (r *scanState) innermost() bracket {
	if len(r.brackets) == 0 {
		return bracket{}
	}
	return r.brackets[len(r.brackets)-1]
}

func (r *scanState) scope() symbol {
	if len(r.brackets) == 0 {
		return boundary
	}
	return r.brackets[len(r.brackets)-1].scope
}
