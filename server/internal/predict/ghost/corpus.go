package ghost

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/ghost/names"
	"snek/server/internal/predict/ghost/ngram"
	"snek/server/internal/syntax"
)

// A symbol identifies a token's text within one corpus. An ASCII character's symbol is its code.
type symbol int32

const (
	// boundary separates passages, and replaces any token that must not be suggested.
	boundary symbol = 0
	// anyWord is the shape of every word. The next two are the shapes of a quote that closes a string,
	// and of a parenthesis that closes a list of parameters.
	anyWord       symbol = 1
	endString     symbol = 2
	endParameters symbol = 3
	newline       symbol = '\n'
	// firstInterned is the first symbol that is not an ASCII character.
	firstInterned = utf8.RuneSelf

	// contextTokens is how many preceding tokens are compared between two places.
	contextTokens = 12
)

// A token is one occurrence of a symbol.
type token struct {
	symbol symbol
	shape  symbol // the symbol, unless it has one of the special shapes
	// scope holds the enclosing bracket in its low byte, and the token before that bracket in
	// the other bytes. lineStart is the first token of the line.
	scope, lineStart symbol
	// proximity weights the token's matches, from 0 to 1. It falls with the distance from the cursor.
	proximity    float32
	column       uint8 // tokens before it on its line
	indentChange int8  // for a line's first token, the sign of the change in indentation
	spaced       bool  // there is white space between it and the previous token on its line
	origin       origin
	role         lex.Role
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
	text    string
	shape   symbol
	count   int32
	keyword bool
}

// A corpus holds the tokens that one prediction draws on. The text before the
// cursor comes last, so that decoded tokens can be appended to it.
type corpus struct {
	language   *syntax.Language
	tokens     []token
	vocabulary []vocabularyEntry // by symbol
	symbols    map[string]symbol
	// firstLevel is one level of indentation: the last that was seen directly below an unindented line.
	firstLevel string
	scanState
	// base is what the next prediction on the same line starts from.
	base base
}

// A scanState describes the position after the last token.
type scanState struct {
	brackets  []bracket
	lineStart symbol
	column    uint8
	indent    string // of the last line that is not blank
	// The fields below are kept for the text before the cursor only. role is that of the next token, and closer
	// what would end its string or comment. recent is the text that decides both, and context is the background models'.
	role           lex.Role
	closer, recent string
	context        ngram.Context
}

// A bracket is an opening bracket that has not been closed yet.
type bracket struct {
	closer, scope symbol
	indent        string // of its line
	position      int    // among the tokens
	// quoted is set for one in a string or a comment, with which it ends.
	quoted bool
}

// A base is the state of a corpus that holds only the lines around the cursor's. Reading them
// is most of a prediction's work, and they stay the same while one line is typed.
type base struct {
	above, below string
	tokens       int
	vocabulary   []vocabularyEntry
	firstLevel   string
	scanned      lex.Text // the lines above
	names        *names.Resolver
	scanState
}

var closers = [firstInterned]symbol{'(': ')', '[': ']', '{': '}'}

func isCloser(s symbol) bool { return s == ')' || s == ']' || s == '}' }

// load fills the corpus with a window and other passages. It ends with the cursor's line, less the partly typed word.
func (c *corpus) load(language *syntax.Language, w window, word string, passages []passage) {
	above, below := w.before[:w.lineStart], w.after[w.lineEnd:]
	if c.language != language || c.base.above != above || c.base.below != below {
		c.readBase(language, above, below, w.start)
	}
	for _, added := range c.vocabulary[len(c.base.vocabulary):] {
		delete(c.symbols, added.text)
	}
	c.tokens, c.vocabulary = c.tokens[:c.base.tokens], append(c.vocabulary[:0], c.base.vocabulary...)
	for _, p := range append(passages, passage{text: w.after[:w.lineEnd], distance: halfDistance}) {
		c.read(p, lex.Scan(language, p.text, 0))
	}

	// The last tokens above are repeated, to serve as the line's context.
	c.tokens = append(c.tokens, token{})
	for _, t := range c.tokens[c.base.tokens-contextTokens : c.base.tokens] {
		t.proximity = 0
		c.tokens = append(c.tokens, t)
	}
	c.scanState, c.firstLevel = c.base.scanState, cmp.Or(c.base.firstLevel, c.firstLevel)
	c.brackets = slices.Clone(c.brackets)
	for i := range c.brackets {
		c.brackets[i].position += len(c.tokens) - c.base.tokens
	}
	line := passage{text: w.before[w.lineStart : len(w.before)-len(word)], precedes: true}
	if c.recent == "" {
		c.recent = c.base.scanned.TypeHeader(lex.BlankLength(line.text))
	}
	start := len(c.tokens)
	for i, end := range c.append(line.text) {
		c.makeCandidate(&c.tokens[start+i], line, end)
	}
}

// contextBytes is how much of the text above the cursor's line makes the background models' context.
const contextBytes = 2 << 10

// readBase reads the lines below and above the cursor's, of which those above start at an offset of the file.
func (c *corpus) readBase(language *syntax.Language, above, below string, start int) {
	c.reset(language)
	scanned, scannedBelow := lex.Scan(language, above, start), lex.Scan(language, below, start+len(above)+1)
	c.read(passage{text: below, distance: halfDistance}, scannedBelow)
	c.read(passage{text: above, precedes: true, distance: lineDistance}, scanned)
	from := 0
	if len(above) > contextBytes {
		from = len(above) - contextBytes
		from += strings.IndexByte(above[from:], '\n') + 1
	}
	for t := range scanned.Tokens(from) {
		c.context.Push(language, t)
	}
	c.recent = scanned.Opening()
	c.base = base{
		above: above, below: below, tokens: len(c.tokens), vocabulary: append(c.base.vocabulary[:0], c.vocabulary...),
		firstLevel: c.firstLevel, scanned: scanned, names: names.New(scanned.Source(), scannedBelow.Source()), scanState: c.scanState,
	}
	c.base.brackets = slices.Clone(c.brackets)
}

func (c *corpus) reset(language *syntax.Language) {
	if c.symbols == nil {
		c.symbols = map[string]symbol{}
	}
	clear(c.symbols)
	c.language, c.vocabulary, c.firstLevel = language, c.vocabulary[:0], ""
	for s := range symbol(firstInterned) {
		entry := vocabularyEntry{text: string(rune(s)), shape: s}
		if lex.IsWordRune(rune(s)) {
			entry.shape = anyWord
		}
		c.vocabulary = append(c.vocabulary, entry)
	}
	c.tokens = append(c.tokens[:0], make([]token, contextTokens)...)
}

func (c *corpus) intern(s string) symbol {
	if len(s) == 1 && (s[0] == '\n' || ' ' < s[0] && s[0] <= '~') {
		return symbol(s[0])
	}
	if known, ok := c.symbols[s]; ok {
		return known
	}
	if !lex.CanSuggest(s) {
		return boundary
	}
	next := vocabularyEntry{text: s, shape: anyWord, keyword: c.language.IsKeyword(s)}
	if lex.WordLength(s) == 0 {
		next.shape = symbol(len(c.vocabulary))
	}
	c.symbols[s] = symbol(len(c.vocabulary))
	c.vocabulary = append(c.vocabulary, next)
	return symbol(len(c.vocabulary) - 1)
}

// read appends a passage's tokens.
func (c *corpus) read(p passage, scanned lex.Text) {
	c.tokens = append(c.tokens, token{})
	c.scanState = scanState{brackets: c.brackets[:0]}
	for t := range scanned.Tokens(0) {
		if pushed := c.push(t); t.End > p.lead {
			c.makeCandidate(pushed, p, t.End)
		}
	}
}

// makeCandidate lets a token that ends at an offset of its passage be suggested.
func (c *corpus) makeCandidate(t *token, p passage, end int) {
	if t.symbol != boundary {
		t.proximity, t.origin = p.proximity(end), p.origin
		c.vocabulary[t.symbol].count++
	}
}

// append adds text at the cursor's end of the corpus, and returns where each of its tokens ends in it.
func (c *corpus) append(s string) (ends []int) {
	from := len(c.recent)
	c.recent += s
	scanned := lex.Scan(c.language, c.recent, 0)
	for t := range scanned.Tokens(from) {
		c.push(t)
		c.context.Push(c.language, t)
		ends = append(ends, t.End-from)
	}
	c.role, c.closer = scanned.RoleAt(len(c.recent)), scanned.Closer()
	c.recent = strings.TrimRight(c.recent, " \t")
	return ends
}

// push appends a token. Its proximity is 0, so it serves as context but is not a candidate.
func (c *corpus) push(next lex.Token) *token {
	at, s, gap := len(c.tokens), c.intern(next.Text), next.Gap
	c.tokens = append(c.tokens, token{})
	t := &c.tokens[at]
	t.symbol, t.shape, t.scope, t.lineStart, t.column, t.role = s, c.vocabulary[s].shape, c.scope(), c.lineStart, c.column, next.Role
	if next.Closes() {
		if t.shape = endString; next.Role == lex.Parameters {
			t.shape = endParameters
		}
	}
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
	quoted := !next.Role.IsCode()
	if s < firstInterned && closers[s] != boundary {
		c.brackets = append(c.brackets, bracket{closers[s], c.tokens[at-1].symbol<<8 | s, c.indent, at, quoted})
	} else if isCloser(s) && s == c.innermost().closer && quoted == c.innermost().quoted {
		c.brackets = c.brackets[:len(c.brackets)-1]
	}
	for quoted && next.After.IsCode() && c.innermost().quoted {
		c.brackets = c.brackets[:len(c.brackets)-1]
	}
	return t
}

func (c *corpus) last() *token { return &c.tokens[len(c.tokens)-1] }

// nearbyWords yields the words of several letters in the lines around the cursor's.
func (c *corpus) nearbyWords(yield func(string) bool) {
	for _, entry := range c.base.vocabulary[firstInterned:] {
		if entry.shape == anyWord && !yield(entry.text) {
			return
		}
	}
}

// isName reports whether a token is a word and no keyword.
func (c *corpus) isName(t *token) bool { return t.shape == anyWord && !c.vocabulary[t.symbol].keyword }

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
