package ngram

import (
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/syntax"
)

// A Table is one way to summarise the text before a token. In a shape, all names are alike.
type Table int

// The tables.
const (
	Unigram Table = iota // only the role
	Last1
	Last2
	Last3
	Last6
	Shape     // of the last four tokens
	Enclosing // the innermost bracket and the token before it, with the shapes of the line's start and of the last token
	Words     // the last two words, whatever is between them
	LineAbove // the shapes of the ends of the line above, and the last two tokens
	Tables    // how many there are
)

// Names holds the tables' names.
var Names = [Tables]string{"unigram", "last1", "last2", "last3", "last6", "shape", "enclosing", "words", "lineAbove"}

// Keys holds a hash of one context for each table.
type Keys [Tables]uint32

const (
	maxDepth = 8
	// lineStartTokens is how many tokens make up the start of a line.
	lineStartTokens = 3
	// maxFunctionWord is the size up to which a word of prose is its own shape, as "the" and "of" are.
	maxFunctionWord = 3
	anyName         = 1
)

// A Context follows a text token by token. The zero Context is the start of a file, and a copy is independent.
type Context struct {
	// These hold hashes, the latest first.
	tokens [6]uint32
	shapes [4]uint32
	words  [2]uint32
	// brackets is a ring of the open brackets in code, depth of them in all.
	brackets              [maxDepth]uint32
	depth, column         uint
	firstShape, lineStart uint32
	lineAbove             uint32
}

func mix(hash, with uint32) uint32 {
	hash = (hash*31 + with + 1) * 0x9E3779B1
	return hash ^ hash>>15
}

// A summary is all that a Context needs of a token.
type summary struct {
	hash uint32
	// mark is the token's first byte, or 0 for a word.
	mark   byte
	role   lex.Role
	isName bool
}

func summarise(language *syntax.Language, t lex.Token) summary {
	s := summary{hash: 2166136261, mark: t.Text[0], role: t.Role}
	for _, b := range []byte(t.Text) {
		s.hash = (s.hash ^ uint32(b)) * 16777619
	}
	if t.Closes() {
		s.hash++
	}
	if lex.WordLength(t.Text) > 0 {
		s.mark = 0
		s.isName = t.Role.IsCode() && !language.IsKeyword(t.Text) || t.Role == lex.String || t.Role == lex.Comment && len(t.Text) > maxFunctionWord
	}
	return s
}

// Push moves past a token.
func (c *Context) Push(language *syntax.Language, t lex.Token) { c.push(summarise(language, t)) }

func (c *Context) push(s summary) {
	shape := s.hash
	if s.isName {
		shape = anyName
	}
	if s.mark == 0 {
		c.words = [...]uint32{s.hash, c.words[0]}
	}
	switch {
	case s.mark == '\n':
		if c.column > 0 {
			c.lineAbove = mix(c.lineStart, c.shapes[0])
		}
		c.column, c.firstShape, c.lineStart = 0, 0, 0
	case c.column == 0:
		c.column, c.firstShape, c.lineStart = 1, shape, shape
	default:
		if c.column++; c.column <= lineStartTokens {
			c.lineStart = mix(c.lineStart, shape)
		}
	}
	if s.role.IsCode() {
		switch s.mark {
		case '(', '[':
			c.open(mix(s.hash, c.tokens[0]))
		case '{':
			c.open(mix(c.firstShape, c.shapes[0]))
		case ')', ']', '}':
			c.depth = max(c.depth, 1) - 1
		}
	}
	t, h := &c.tokens, &c.shapes
	t[0], t[1], t[2], t[3], t[4], t[5] = s.hash, t[0], t[1], t[2], t[3], t[4]
	h[0], h[1], h[2], h[3] = shape, h[0], h[1], h[2]
}

func (c *Context) open(bracket uint32) {
	c.depth++
	c.brackets[c.depth%maxDepth] = bracket
}

// Keys returns the keys under which the next token is counted, given its role.
func (c *Context) Keys(role lex.Role) (keys Keys) {
	for table := range Tables {
		keys[table] = c.key(table, role)
	}
	return keys
}

func (c *Context) key(table Table, role lex.Role) uint32 {
	own := mix(0, uint32(role))
	// A long context means the same in prose and in code, but not in a declaration and in a call.
	long := own
	if role != lex.Parameters {
		long = 0
	}
	t, h := &c.tokens, &c.shapes
	switch lastTwo := mix(t[0], t[1]); table {
	case Last1:
		return mix(own, t[0])
	case Last2:
		return mix(long, lastTwo)
	case Last3:
		return mix(mix(long, lastTwo), t[2])
	case Last6:
		return mix(mix(mix(mix(mix(long, lastTwo), t[2]), t[3]), t[4]), t[5])
	case Shape:
		return mix(mix(mix(mix(own, h[0]), h[1]), h[2]), h[3])
	case Enclosing:
		var bracket uint32
		if c.depth > 0 {
			bracket = c.brackets[c.depth%maxDepth]
		}
		return mix(mix(mix(own, bracket), c.firstShape), h[0])
	case Words:
		var punctuation uint32
		if role != lex.Comment {
			punctuation = t[0] // In a comment, words go on across the marks that start its lines.
		}
		return mix(mix(mix(long, c.words[0]), c.words[1]), punctuation)
	case LineAbove:
		return mix(mix(own, c.lineAbove), lastTwo)
	default:
		return own
	}
}
