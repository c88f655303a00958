package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
)

// A Token is a word, an operator or one other character. White space is only the gap between tokens.
type Token struct {
	Text string
	At   int
}

// End returns the offset after the token.
func (t Token) End() int { return t.At + len(t.Text) }

// Tokenize cuts s, which starts at offset base, in the same way in code, strings and comments.
func Tokenize(s string, base int) []Token {
	tokens := make([]Token, 0, len(s)/3+1)
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if text.IsWordRune(r) {
			size = WordEnd(s, at) - at
		}
		for isOperator(s[at]) && at+size < len(s) && isOperator(s[at+size]) {
			size++
		}
		if !unicode.IsSpace(r) {
			tokens = append(tokens, Token{s[at : at+size], base + at})
		}
		at += size
	}
	return tokens
}

// Tokens returns the tokens of the code between two offsets. A string is one token, and comments are left out.
func (s *Source) Tokens(start, end int) (tokens []Token) {
	for _, t := range Tokenize(s.Code[start:end], start) {
		if t.Text == `"` {
			if last := len(tokens) - 1; last >= 0 && t.At < tokens[last].End() {
				continue
			}
			t.Text = s.Text[t.At:min(max(s.RegionAt(t.At).End, t.End()), end)]
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func isOperator(b byte) bool { return strings.IndexByte("=!<>&|+:", b) >= 0 }

func isOneOf(s, characters string) bool {
	return len(s) == 1 && strings.IndexByte(characters, s[0]) >= 0
}

// IsSpace reports whether a byte is a space, a tab or a newline.
func IsSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }

// SkipSpace returns the end of the white space that starts at an offset.
func SkipSpace(s string, at int) int {
	for at < len(s) && IsSpace(s[at]) {
		at++
	}
	return at
}

// SkipSpaceBack returns the start of the white space that ends at an offset.
func SkipSpaceBack(s string, at int) int {
	for at > 0 && IsSpace(s[at-1]) {
		at--
	}
	return at
}

// WordStart returns the start of the word that reaches an offset, or the offset.
func WordStart(s string, at int) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(s[:at])
		if !text.IsWordRune(r) {
			break
		}
		at -= size
	}
	return at
}

// WordEnd returns the end of the word that goes on at an offset, or the offset.
func WordEnd(s string, at int) int {
	for at < len(s) {
		r, size := utf8.DecodeRuneInString(s[at:])
		if !text.IsWordRune(r) {
			break
		}
		at += size
	}
	return at
}

// IsWord reports whether s starts with a word.
func IsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return s != "" && text.IsWordRune(r)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// LastToken returns the token that ends s, and the text before it.
func LastToken(s string) (last, before string) {
	s = strings.TrimRight(s, " \t")
	at := WordStart(s, len(s))
	if at == len(s) {
		_, size := utf8.DecodeLastRuneInString(s)
		at -= size
	}
	return s[at:], s[:at]
}

// FirstToken returns the token that starts s, and the text after it.
func FirstToken(s string) (first, after string) {
	s = strings.TrimLeft(s, " \t")
	at := WordEnd(s, 0)
	if at == 0 {
		_, at = utf8.DecodeRuneInString(s)
	}
	return s[:at], s[at:]
}

// IndexWord returns the first place at or after from where word stands whole in s, or -1.
func IndexWord(s, word string, from int) int {
	for {
		found := strings.Index(s[from:], word)
		if found < 0 {
			return -1
		}
		if from += found; IsWholeToken(s, from, word) {
			return from
		}
		from += len(word)
	}
}

// IsWholeToken reports whether the piece of s at an offset cuts no word and no operator.
func IsWholeToken(s string, at int, piece string) bool {
	return IsTokenBoundary(s, at) && IsTokenBoundary(s, at+len(piece))
}

// IsTokenBoundary reports whether an offset is not inside a word or an operator.
func IsTokenBoundary(s string, at int) bool {
	if at == 0 || at == len(s) {
		return true
	}
	previous, _ := utf8.DecodeLastRuneInString(s[:at])
	return (!IsWord(s[at:]) || !text.IsWordRune(previous)) && (!isOperator(s[at]) || !isOperator(s[at-1]))
}
