// Package typo tells a slip of the fingers from another name.
package typo

import (
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
)

// A name needs shortName letters to be told from others by one slip, and longName by two.
const (
	shortName = 4
	longName  = 9
)

// Slips returns how many letters were dropped, added, swapped or replaced if written was meant to be name.
// Letter case does not count. It reports false when written is more likely a name of its own.
func Slips(written, name string) (slips int, ok bool) {
	a, b := []rune(strings.ToLower(written)), []rune(strings.ToLower(name))
	length, allowed := max(len(a), len(b)), 1
	if length >= longName {
		allowed = 2
	}
	if written == name || min(len(a), len(b)) < shortName-1 || length-min(len(a), len(b)) > allowed || digits(written) != digits(name) {
		return 0, false
	}
	slips = edlib.OSADamerauLevenshteinDistance(string(a), string(b))
	// Names such as getSize and setSize, or min and max, differ by replaced letters on purpose.
	replaced := len(a) == len(b) && slips == edlib.LevenshteinDistance(string(a), string(b)) && slips > 0
	if replaced && (a[0] != b[0] || length < shortName || slips > 1) || slips > 1 && (a[0] != b[0] || len(a)-len(b) == 2 || len(b)-len(a) == 2) {
		return 0, false
	}
	return slips, slips <= allowed
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}
