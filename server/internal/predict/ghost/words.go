package ghost

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
)

// isWordRune is false for Chinese and Japanese. They are written without spaces, so each character is a token.
func isWordRune(r rune) bool {
	return text.IsWordRune(r) && (r < 0x2E80 || unicode.Is(unicode.Hangul, r))
}

// asciiWord holds the bytes that can be part of a word, and asciiPunctuation those that are a token each.
var asciiWord, asciiPunctuation = func() (word, mark [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		word[r] = isWordRune(r)
		mark[r] = !word[r] && (r == '\n' || unicode.IsGraphic(r))
	}
	return word, mark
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
