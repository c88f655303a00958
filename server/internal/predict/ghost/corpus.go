package ghost

import (
	"unicode"
	"unicode/utf8"
)

// A symbol numbers a token's text. An ASCII character is its own number.
type symbol int32

const (
	// boundary stands between passages, and for anything that must not be suggested.
	boundary symbol = 0
	// anyWord is the shape of every word.
	anyWord symbol = 1
	newline symbol = '\n'
	// firstInterned is the first symbol that is not an ASCII character.
	firstInterned = utf8.RuneSelf

	// lookBack is how many tokens of context are compared.
	lookBack = 12
	maxWord  = 80
)

// A token is a word, a line end or any other single character.
type token struct {
	symbol symbol
	shape  symbol // anyWord for a word, else the symbol
	// scope is the enclosing bracket in its low byte, and the token before that above it. head is the line's first token.
	scope, head symbol
	// nearness is how much the token counts as evidence, from 0 to 1.
	nearness float32
	column   uint8 // tokens before it on its line
	shift    int8  // for a line's first token, the sign of the change in indentation
	spaced   bool  // white space parts it from the token before on its line
	origin   origin
}

// An origin is the kind of passage that a token is from.
type origin uint8

const (
	fromFile origin = iota
	fromElsewhere
	fromTyping
	fromDeletion
)

// A term is what a corpus knows of one symbol.
type term struct {
	text  string
	shape symbol
	count int32
}

// A corpus is the tokens that one prediction draws on. The text before the
// cursor comes last, so that a guess can be appended to it.
type corpus struct {
	tokens  []token
	terms   []term // by symbol
	symbols map[string]symbol
	// firstLevel is the last indentation seen below a line that has none.
	firstLevel string
	reading
}

// A reading is the state at the end of the tokens.
type reading struct {
	brackets []bracket
	head     symbol
	column   uint8
	indent   string // of the last line that is not blank
}

// A bracket is one that is still open.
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
		c.terms = make([]term, firstInterned)
	}
	clear(c.symbols)
	clear(c.terms[firstInterned:])
	c.terms = c.terms[:firstInterned]
	for s := range symbol(firstInterned) {
		if c.terms[s].text == "" {
			c.terms[s] = term{text: string(rune(s)), shape: s}
			if asciiWord[s] {
				c.terms[s].shape = anyWord
			}
		}
		c.terms[s].count = 0
	}
	c.firstLevel = ""
	c.tokens = append(c.tokens[:0], make([]token, lookBack)...)
}

func (c *corpus) intern(s string) symbol {
	if len(s) == 1 {
		if !asciiWord[s[0]] && !asciiMark[s[0]] {
			return boundary
		}
		return symbol(s[0])
	}
	if known, ok := c.symbols[s]; ok {
		return known
	}
	next := term{text: s, shape: anyWord}
	if first, _ := utf8.DecodeRuneInString(s); len(s) > maxWord || !unicode.IsGraphic(first) || first == utf8.RuneError {
		return boundary
	} else if !isWordRune(first) {
		next.shape = symbol(len(c.terms))
	}
	c.symbols[s] = symbol(len(c.terms))
	c.terms = append(c.terms, next)
	return symbol(len(c.terms) - 1)
}

// read appends a passage's tokens.
func (c *corpus) read(p passage) {
	c.tokens = append(c.tokens, token{})
	c.reading = reading{brackets: c.brackets[:0]}
	for at := 0; ; {
		gap := p.text[at : at+blankLength(p.text[at:])]
		if at += len(gap); at == len(p.text) {
			return
		}
		s, size := symbol(p.text[at]), 1
		if !asciiMark[p.text[at]] {
			size = tokenLength(p.text[at:])
			s = c.intern(p.text[at : at+size])
		}
		t := c.push(s, gap)
		if at += size; at > p.lead && t.symbol != boundary {
			t.nearness, t.origin = p.nearness(at), p.origin
			c.terms[t.symbol].count++
		}
	}
}

// push appends a token that follows the white space gap. It is no evidence until given a nearness.
func (c *corpus) push(s symbol, gap string) *token {
	at := len(c.tokens)
	c.tokens = append(c.tokens, token{})
	t := &c.tokens[at]
	t.symbol, t.shape, t.scope, t.head, t.column = s, c.terms[s].shape, c.scope(), c.head, c.column
	switch {
	case s == newline:
		c.head, c.column = boundary, 0
	case c.column == 0:
		t.shift = int8(min(max(len(gap)-len(c.indent), -1), 1))
		if c.indent == "" && gap != "" && gap != " " && c.tokens[at-1].symbol == newline {
			c.firstLevel = gap
		}
		c.head, c.column, c.indent = s, 1, gap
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

func (r *reading) innermost() bracket {
	if len(r.brackets) == 0 {
		return bracket{}
	}
	return r.brackets[len(r.brackets)-1]
}

func (r *reading) scope() symbol {
	if len(r.brackets) == 0 {
		return boundary
	}
	return r.brackets[len(r.brackets)-1].scope
}
