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

// IsSpaced reports whether a token would count as following a space. Indentation and trailing spaces do not count.
func (c *Context) IsSpaced(t lex.Token) bool { return t.Gap != "" && c.column > 0 && t.Text != "\n" }

// Push moves past a token.
func (c *Context) Push(language *syntax.Language, t lex.Token) {
	hash := uint32(2166136261)
	for _, b := range []byte(t.Text) {
		hash = (hash ^ uint32(b)) * 16777619
	}
	if t.Closes() {
		hash++
	}
	shape := hash
	if lex.WordLength(t.Text) > 0 {
		c.words = [...]uint32{hash, c.words[0]}
		if t.Role.IsCode() && !language.IsKeyword(t.Text) || t.Role == lex.String || t.Role == lex.Comment && len(t.Text) > maxFunctionWord {
			shape = anyName
		}
	}
	switch {
	case t.Text == "\n":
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
	if t.Role.IsCode() {
		switch t.Text {
		case "(", "[":
			c.open(mix(hash, c.tokens[0]))
		case "{":
			c.open(mix(c.firstShape, c.shapes[0]))
		case ")", "]", "}":
			c.depth = max(c.depth, 1) - 1
		}
	}
	c.tokens = [...]uint32{hash, c.tokens[0], c.tokens[1], c.tokens[2], c.tokens[3], c.tokens[4]}
	c.shapes = [...]uint32{shape, c.shapes[0], c.shapes[1], c.shapes[2]}
}

func (c *Context) open(bracket uint32) {
	c.depth++
	c.brackets[c.depth%maxDepth] = bracket
}

// Keys returns the keys under which the next token is counted, given its role.
func (c *Context) Keys(role lex.Role) (keys Keys) {
	own := mix(0, uint32(role))
	// A long context means the same in prose and in code, but not in a declaration and in a call.
	long := own
	if role != lex.Parameters {
		long = 0
	}
	var bracket, punctuation uint32
	if c.depth > 0 {
		bracket = c.brackets[c.depth%maxDepth]
	}
	if role != lex.Comment {
		punctuation = c.tokens[0] // In a comment, words go on across the marks that start its lines.
	}
	lastTwo := mix(c.tokens[0], c.tokens[1])
	keys[Unigram] = own
	keys[Last1] = mix(own, c.tokens[0])
	keys[Last2] = mix(long, lastTwo)
	keys[Last3] = mix(keys[Last2], c.tokens[2])
	keys[Last6] = mix(mix(mix(keys[Last3], c.tokens[3]), c.tokens[4]), c.tokens[5])
	keys[Shape] = mix(mix(mix(mix(own, c.shapes[0]), c.shapes[1]), c.shapes[2]), c.shapes[3])
	keys[Enclosing] = mix(mix(mix(own, bracket), c.firstShape), c.shapes[0])
	keys[Words] = mix(mix(mix(long, c.words[0]), c.words[1]), punctuation)
	keys[LineAbove] = mix(mix(own, c.lineAbove), lastTwo)
	return keys
}
