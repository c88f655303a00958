package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/index"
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
	// scope identifies the enclosing bracket with the token before it, and head the line's first token.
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

// isWordRune leaves out the East Asian scripts, where each character is a token, for lack of spaces.
func isWordRune(r rune) bool {
	return index.IsWordRune(r) && (r < 0x2E80 || unicode.Is(unicode.Hangul, r))
}

var asciiWord = func() (table [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		table[r] = isWordRune(r)
	}
	return table
}()

// wordLength returns the size of the word that starts s, or 0.
func wordLength(s string) int {
	n := 0
	for n < len(s) {
		if asciiWord[s[n]] {
			n++
			continue
		}
		if s[n] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if !isWordRune(r) {
			break
		}
		n += size
	}
	return n
}

// tokenLength returns the size of the token that starts s.
func tokenLength(s string) int {
	if n := wordLength(s); n > 0 {
		return n
	}
	_, size := utf8.DecodeRuneInString(s)
	return size
}

func trimLastWord(s string) string { return strings.TrimRightFunc(s, isWordRune) }

func blankLength(s string) int {
	n := 0
	for n < len(s) && (s[n] == ' ' || s[n] == '\t') {
		n++
	}
	return n
}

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
	c.tokens = append(c.tokens[:0], make([]token, lookBack)...)
}

func (c *corpus) intern(s string) symbol {
	if len(s) == 1 {
		if (s[0] < ' ' || s[0] > '~') && s[0] != '\n' {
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
		size := tokenLength(p.text[at:])
		t := c.push(c.intern(p.text[at:at+size]), gap)
		if at += size; at > p.lead && t.symbol != boundary {
			t.nearness, t.origin = p.nearness(at), p.origin
			c.terms[t.symbol].count++
		}
	}
}

// push appends a token that follows the white space gap. It is no evidence until given a nearness.
func (c *corpus) push(s symbol, gap string) *token {
	t := token{symbol: s, shape: c.terms[s].shape, scope: c.scope(), head: c.head, column: c.column}
	switch {
	case s == newline:
		c.head, c.column = boundary, 0
	case c.column == 0:
		t.shift = int8(min(max(len(gap)-len(c.indent), -1), 1))
		c.head, c.column, c.indent = s, 1, gap
	default:
		t.spaced = gap != ""
		c.column = min(c.column, 254) + 1
	}
	if s < firstInterned && closers[s] != boundary {
		scope := c.tokens[len(c.tokens)-1].symbol<<8 | s
		c.brackets = append(c.brackets, bracket{closers[s], scope, c.indent, len(c.tokens)})
	} else if isCloser(s) && s == c.innermost().closer {
		c.brackets = c.brackets[:len(c.brackets)-1]
	}
	c.tokens = append(c.tokens, t)
	return &c.tokens[len(c.tokens)-1]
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
