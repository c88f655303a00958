package text

import (
	"regexp"
	"unicode"
	"unicode/utf8"
)

// IsWordRune reports whether r can be part of an identifier, in any language.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

var firstWord = regexp.MustCompile(`^\s*(?:[\pL\pM\p{Nd}_]+|[^\pL\pM\p{Nd}_\s]+)`)

// FirstWord returns the first name or run of punctuation in s, with the white space before it.
func FirstWord(s string) string { return firstWord.FindString(s) }
