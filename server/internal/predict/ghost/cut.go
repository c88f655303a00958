package ghost

import (
	"strings"
	"unicode"

	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/text"
)

// A cut is a prefix of decoded text that may be suggested.
type cut struct {
	text string
	// decoded is the product of its tokens' probabilities, and least the lowest of them.
	decoded, least float32
	tokens         int
	// unclosed is set when it spans lines and leaves a bracket of its own open.
	unclosed bool
	// partial is set when it ends between the subwords of a name.
	partial bool
	// endsLine is set when a line end is the likeliest token after it.
	endsLine bool

	// The fields below are set by describeCuts.
	features cutFeatures
	// keys counts its characters that are not blank, and lines its line ends.
	keys, lines int
	// firstAccept is the place, among the cuts of its text, of the shortest one that saves a key when
	// accepted from this one: its first word, or else itself.
	firstAccept int
	// probability is that of all of it being right. It is set by rate.
	probability float32
}

// The features from which a cut's probability is estimated.
const (
	cutBias = iota
	cutLogOdds
	cutLogProbability
	cutLeast
	cutTokens
	cutKeys
	cutSpansLines
	cutEndsLine
	cutIsPartial
	cutEndsInWord
	cutStartsWithMark
	cutAddsIndent
	cutMidWord
	cutAfterOneLetter
	cutOnBlankLine
	cutBeforeText
	cutInString
	cutInComment
	numCutFeatures
)

var cutFeatureNames = []string{
	"bias", "logOdds", "logProbability", "least", "tokens", "keys", "spansLines", "endsLine", "isPartial", "endsInWord", "startsWithMark",
	"addsIndent", "midWord", "afterOneLetter", "onBlankLine", "beforeText", "inString", "inComment",
}

type cutFeatures [numCutFeatures]float32

// describeCuts completes the cuts of one decoded text, which are in the order of their lengths. role is the cursor's.
func describeCuts(cuts []cut, around *surroundings, role lex.Role) {
	for i := range cuts {
		c := &cuts[i]
		c.keys, c.lines, c.firstAccept = text.NonBlankCount(c.text), strings.Count(c.text, "\n"), i
		word := firstWord(c.text)
		for j := 0; j < i && len(cuts[j].text) <= len(word); j++ {
			if cuts[j].text == word && cuts[j].keys > 1 {
				c.firstAccept = j
			}
		}
		probability := min(max(c.decoded, 0.01), 0.995)
		blank, midWord := around.line == around.gap, around.word != "" && lex.WordLength(c.text) > 0
		c.features = cutFeatures{
			cutBias:           1,
			cutLogOdds:        log(probability / (1 - probability)),
			cutLogProbability: log(probability),
			cutLeast:          c.least,
			cutTokens:         2 * logCount(c.tokens),
			cutKeys:           2 * logCount(c.keys),
			cutSpansLines:     indicator(c.lines > 0),
			cutEndsLine:       indicator(c.endsLine),
			cutIsPartial:      indicator(c.partial),
			cutEndsInWord:     indicator(lex.TrimLastWord(c.text) != c.text),
			cutStartsWithMark: indicator(lex.WordLength(strings.TrimSpace(c.text)) == 0),
			cutAddsIndent:     indicator(blank && lex.BlankLength(c.text) > 0),
			cutMidWord:        indicator(midWord),
			cutAfterOneLetter: indicator(midWord && len(around.word) == 1),
			cutOnBlankLine:    indicator(blank),
			cutBeforeText:     indicator(around.rest != ""),
			cutInString:       indicator(role == lex.String),
			cutInComment:      indicator(role == lex.Comment),
		}
	}
}

// rate gives the cuts of one decoded text their probabilities. A longer one is never likelier.
func rate(cuts []cut, confidence *fit.Model) {
	limit := float32(1)
	for i := range cuts {
		limit = min(limit, confidence.Probability(cuts[i].features[:]))
		cuts[i].probability = limit
	}
}

// firstWord returns the first word or run of punctuation in s. Unlike text.FirstWord it ends
// a word before a Chinese or Japanese character, as the tokeniser does.
func firstWord(s string) string {
	rest := strings.TrimLeftFunc(s, unicode.IsSpace)
	if n := lex.WordLength(rest); n > 0 {
		return s[:len(s)-len(rest)+n]
	}
	if n := strings.IndexFunc(rest, func(r rune) bool { return lex.IsWordRune(r) || unicode.IsSpace(r) }); n >= 0 {
		return s[:len(s)-len(rest)+n]
	}
	return s
}
