package ghost

import (
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/text"
)

// A guess is a suggestion before it is judged worth showing.
type guess struct {
	text string
	// useful is the least of text that is worth a key: its first word, or else all of it.
	useful string
	// chance is that of useful being right, and worth the keys it is expected to save.
	chance, worth float32
}

// firstWord returns the first word or run of punctuation in s. Unlike text.FirstWord it ends a
// word before Chinese or Japanese, as the cuts that it is matched against do.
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

// What a guess's outcomes are worth, in keys.
const (
	// laterShare is for a character past the first word. It is less than one, since a later guess may still supply it.
	laterShare = 0.6
	// missCost is for the attention that a wrong guess takes.
	missCost = 5
	// tailCost is for a guess that starts right and goes wrong, and so must be taken by the word.
	tailCost = 0.5
	// unclosedCost is for leaving a block for the user to close.
	unclosedCost = 2
)

// bestCut picks the length that is expected to save most keys. Accepting costs
// one, and a guess that goes wrong later still gives its first word.
func bestCut(cuts []cut, fewestKeys int) (best guess) {
	for i, whole := range cuts {
		keys := text.NonBlankCount(whole.text)
		if keys < fewestKeys {
			continue
		}
		g := guess{text: whole.text, useful: whole.text, chance: whole.chance}
		word := firstWord(whole.text)
		wordKeys := text.NonBlankCount(word)
		if wordKeys > 1 {
			for _, part := range cuts[:i+1] {
				if part.text == word {
					g.useful, g.chance = word, part.chance
				}
			}
		}
		if g.useful == word {
			g.worth = g.chance*float32(wordKeys-1) + whole.chance*laterShare*float32(keys-wordKeys)
		} else {
			g.worth = whole.chance * (1 + laterShare*float32(keys-2))
		}
		g.worth += whole.chance * float32(strings.Count(whole.text, "\n"))
		g.worth -= missCost*(1-g.chance) + tailCost*(g.chance-whole.chance) + unclosedCost*indicator(whole.unclosed)
		if best.text == "" || g.worth > best.worth {
			best = g
		}
	}
	return best
}

// An opening below rivalChance is followed only on request.
const rivalChance = 0.15

// guess returns the nth best guess that does not bring back the refused text.
func (c *composer) guess(nth int, asked bool, refused string) guess {
	fewestKeys := 2
	if asked {
		fewestKeys = 1
	}
	bringsBack := func(s string) bool {
		s = firstWord(strings.TrimSpace(s))
		return refused != "" && s != "" && (strings.HasPrefix(refused, s) || strings.HasPrefix(s, refused))
	}
	var guesses []guess
	for _, o := range c.openings() {
		if bringsBack(o.text) {
			continue
		}
		if o.chance < rivalChance && (!asked || len(guesses) > nth) {
			break
		}
		g := bestCut(c.extend(o), fewestKeys)
		if g.text == "" || bringsBack(g.text) || slices.ContainsFunc(guesses, func(other guess) bool { return other.text == g.text }) {
			continue
		}
		guesses = append(guesses, g)
		if last := len(guesses) - 1; o.chance >= rivalChance && g.worth > guesses[0].worth {
			guesses[0], guesses[last] = g, guesses[0]
		}
	}
	if nth >= len(guesses) {
		return guess{}
	}
	return guesses[nth]
}
