package repeat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
)

// A token is a word, an operator or one other character. White space is only the gap between tokens.
type token struct {
	text string
	at   int
}

func (t token) end() int { return t.at + len(t.text) }

// tokenize cuts s, which starts at offset base.
func tokenize(s string, base int) []token {
	tokens := make([]token, 0, len(s)/3+1)
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if text.IsWordRune(r) {
			size = wordEnd(s, at) - at
		}
		for isOperator(s[at]) && at+size < len(s) && isOperator(s[at+size]) {
			size++
		}
		if !unicode.IsSpace(r) {
			tokens = append(tokens, token{s[at : at+size], base + at})
		}
		at += size
	}
	return tokens
}

func texts(tokens []token) []string {
	all := make([]string, len(tokens))
	for i, t := range tokens {
		all[i] = t.text
	}
	return all
}

func sameTokens(a, b []token) bool {
	return slices.EqualFunc(a, b, func(x, y token) bool { return x.text == y.text })
}

func isOperator(b byte) bool { return strings.IndexByte("=!<>&|+:", b) >= 0 }

func isOneOf(s, characters string) bool {
	return len(s) == 1 && strings.IndexByte(characters, s[0]) >= 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }

func skipSpace(s string, at int) int {
	for at < len(s) && isSpace(s[at]) {
		at++
	}
	return at
}

func skipSpaceBack(s string, at int) int {
	for at > 0 && isSpace(s[at-1]) {
		at--
	}
	return at
}

func wordStart(s string, at int) int {
	for at > 0 {
		r, size := utf8.DecodeLastRuneInString(s[:at])
		if !text.IsWordRune(r) {
			break
		}
		at -= size
	}
	return at
}

func wordEnd(s string, at int) int {
	for at < len(s) {
		r, size := utf8.DecodeRuneInString(s[at:])
		if !text.IsWordRune(r) {
			break
		}
		at += size
	}
	return at
}

func isWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return s != "" && text.IsWordRune(r)
}

// isName reports whether a token can name something.
func isName(s string) bool { return isWord(s) && (s[0] < '0' || s[0] > '9') && !reserved[s] }

// lastToken returns the token that ends s, and the text before it.
func lastToken(s string) (last, before string) {
	s = strings.TrimRight(s, " \t")
	at := wordStart(s, len(s))
	if at == len(s) {
		_, size := utf8.DecodeLastRuneInString(s)
		at -= size
	}
	return s[at:], s[:at]
}

// firstToken returns the token that starts s, and the text after it.
func firstToken(s string) (first, after string) {
	s = strings.TrimLeft(s, " \t")
	at := wordEnd(s, 0)
	if at == 0 {
		_, at = utf8.DecodeRuneInString(s)
	}
	return s[:at], s[at:]
}

// indexWord returns the first place at or after from where word stands whole in s, or -1.
func indexWord(s, word string, from int) int {
	for {
		found := strings.Index(s[from:], word)
		if found < 0 {
			return -1
		}
		if from += found; isWholeToken(s, from, word) {
			return from
		}
		from += len(word)
	}
}

// isWholeToken reports whether the piece of s at an offset cuts no word and no operator.
func isWholeToken(s string, at int, piece string) bool {
	return isTokenBoundary(s, at) && isTokenBoundary(s, at+len(piece))
}

func isTokenBoundary(s string, at int) bool {
	if at == 0 || at == len(s) {
		return true
	}
	previous, _ := utf8.DecodeLastRuneInString(s[:at])
	return (!isWord(s[at:]) || !text.IsWordRune(previous)) && (!isOperator(s[at]) || !isOperator(s[at-1]))
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
