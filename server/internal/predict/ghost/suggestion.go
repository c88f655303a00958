package ghost

import (
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/text"
)

// A suggestion is decoded text that has not yet been tested against the threshold.
type suggestion struct {
	text string
	// firstAccept is the shortest part of text that saves a key when accepted: its first word, or else all of it.
	firstAccept string
	// probability is that of firstAccept being right. saving is the expected number of keys saved.
	probability, saving float32
}

// firstWord returns the first word or run of punctuation in s. Unlike text.FirstWord it ends
// a word before a Chinese or Japanese character, as the tokeniser does.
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

// The values and costs, in keys, from which a suggestion's expected saving is computed.
const (
	// laterCharacterValue is for each character after the first word. It is below 1 because
	// a later suggestion could still supply that character.
	laterCharacterValue = 0.6
	// missCost is for the attention that a wrong suggestion takes.
	missCost = 5
	// partialAcceptCost is for a suggestion of which only the start is right, so that it must be accepted by the word.
	partialAcceptCost = 0.5
	// unclosedCost is for leaving a block for the user to close.
	unclosedCost = 2
)

// bestCut picks the length that is expected to save most keys. Accepting costs one
// key, and the first word can be accepted even when the rest is wrong.
func bestCut(cuts []cut, fewestKeys int) (best suggestion) {
	for i, whole := range cuts {
		keys := text.NonBlankCount(whole.text)
		if keys < fewestKeys {
			continue
		}
		sug := suggestion{text: whole.text, firstAccept: whole.text, probability: whole.probability}
		word := firstWord(whole.text)
		wordKeys := text.NonBlankCount(word)
		if wordKeys > 1 {
			for _, part := range cuts[:i+1] {
				if part.text == word {
					sug.firstAccept, sug.probability = word, part.probability
				}
			}
		}
		if sug.firstAccept == word {
			sug.saving = sug.probability*float32(wordKeys-1) + whole.probability*laterCharacterValue*float32(keys-wordKeys)
		} else {
			sug.saving = whole.probability * (1 + laterCharacterValue*float32(keys-2))
		}
		sug.saving += whole.probability * float32(strings.Count(whole.text, "\n"))
		sug.saving -= missCost*(1-sug.probability) + partialAcceptCost*(sug.probability-whole.probability) + unclosedCost*indicator(whole.unclosed)
		if best.text == "" || sug.saving > best.saving {
			best = sug
		}
	}
	return best
}

// A first token below minFirstProbability is extended only when the user asks for a suggestion.
const minFirstProbability = 0.15

// suggest returns the nth best suggestion, leaving out any that would restore refused,
// the text that the user has just deleted here.
func (d *decoder) suggest(nth int, asked bool, refused string) suggestion {
	fewestKeys := 2
	if asked {
		fewestKeys = 1
	}
	bringsBack := func(s string) bool {
		s = firstWord(strings.TrimSpace(s))
		return refused != "" && s != "" && (strings.HasPrefix(refused, s) || strings.HasPrefix(s, refused))
	}
	var suggestions []suggestion
	for _, first := range d.firstTokens() {
		if bringsBack(first.text) {
			continue
		}
		if first.probability < minFirstProbability && (!asked || len(suggestions) > nth) {
			break
		}
		sug := bestCut(d.extend(first), fewestKeys)
		if sug.text == "" || bringsBack(sug.text) || slices.ContainsFunc(suggestions, func(other suggestion) bool { return other.text == sug.text }) {
			continue
		}
		suggestions = append(suggestions, sug)
		if last := len(suggestions) - 1; first.probability >= minFirstProbability && sug.saving > suggestions[0].saving {
			suggestions[0], suggestions[last] = sug, suggestions[0]
		}
	}
	if nth >= len(suggestions) {
		return suggestion{}
	}
	return suggestions[nth]
}
