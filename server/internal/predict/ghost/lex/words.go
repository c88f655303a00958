package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
)

// MaxWord is the size of the longest word that is suggested.
const MaxWord = 80

// IsWordRune is false for Chinese and Japanese. They are written without spaces, so each character is a token.
func IsWordRune(r rune) bool {
	return text.IsWordRune(r) && (r < 0x2E80 || unicode.Is(unicode.Hangul, r))
}

var asciiWord = func() (word [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		word[r] = IsWordRune(r)
	}
	return word
}()

// WordLength returns the size of the word that starts s, or 0.
func WordLength(s string) int {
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
		if !IsWordRune(r) {
			break
		}
		n += size
	}
	return n
}

// TokenLength returns the size of the token that starts s.
func TokenLength(s string) int {
	if n := WordLength(s); n > 0 {
		return n
	}
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// CanSuggest reports whether a token is printable and not too long.
func CanSuggest(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '\n' || len(token) <= MaxWord && first != utf8.RuneError && unicode.IsGraphic(first)
}

// TrimLastWord returns s without the word that ends it.
func TrimLastWord(s string) string { return strings.TrimRightFunc(s, IsWordRune) }

// BlankLength returns the size of the spaces and tabs that start s.
func BlankLength(s string) int {
	n := 0
	for n < len(s) && (s[n] == ' ' || s[n] == '\t') {
		n++
	}
	return n
}
