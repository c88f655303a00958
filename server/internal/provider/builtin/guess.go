package builtin

import (
	"strings"
	"unicode"
)

// A guess is a suggestion before it is judged worth showing.
type guess struct {
	text string
	// useful is the least of text that is worth a key: its first word, or else all of it.
	useful string
	// chance is that of useful being right, and worth the keys it is expected to save.
	chance, worth float32
}

// keys counts the characters that s spares typing. Editors supply most white space.
func keys(s string) (n int) {
	for _, r := range s {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}

// firstWord returns what accepting a word takes from s: a word, or a run of punctuation.
func firstWord(s string) string {
	rest := strings.TrimLeftFunc(s, unicode.IsSpace)
	if n := wordLength(rest); n > 0 {
		return s[:len(s)-len(rest)+n]
	}
	if n := strings.IndexFunc(rest, func(r rune) bool { return isWordRune(r) || unicode.IsSpace(r) }); n >= 0 {
		return s[:len(s)-len(rest)+n]
	}
	return s
}

// laterShare is what a character past the first word is worth. It is less than
// one key, since a later suggestion may still supply it.
var laterShare float32 = 0.4

// bestCut picks the length that is expected to save most keys. Accepting costs
// one, and a guess that goes wrong later still gives its first word.
func bestCut(cuts []cut, fewestKeys int) (best guess) {
	for i, whole := range cuts {
		if keys(whole.text) < fewestKeys {
			continue
		}
		g := guess{text: whole.text, useful: whole.text, chance: whole.chance}
		word := firstWord(whole.text)
		if keys(word) > 1 {
			for _, part := range cuts[:i+1] {
				if part.text == word {
					g.useful, g.chance = word, part.chance
				}
			}
		}
		g.worth = g.chance*float32(keys(g.useful)-1) + whole.chance*laterShare*float32(keys(whole.text)-keys(g.useful))
		if g.useful != word {
			g.worth = whole.chance * (1 + laterShare*float32(keys(whole.text)-2))
		}
		if best.text == "" || g.worth > best.worth {
			best = g
		}
	}
	return best
}
