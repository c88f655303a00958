package ghost

import (
	"strings"

	"snek/server/internal/text"
)

// The signs that bear on whether a guess will be of use.
const (
	always = iota
	ownOdds
	ownChance
	textFollows
	notTyping
	blankLine
	addsIndent
	spansLines
	midWord
	afterOneLetter
	usefulLength
	punctuationFirst
	signs
)

type signVector [signs]float32

// signsOf describes a guess that follows run bytes of unbroken typing.
func signsOf(g guess, l layout, run int) signVector {
	chance := min(max(g.chance, 0.01), 0.99)
	blank, inWord := l.line == l.gap, l.word != "" && wordLength(g.text) > 0
	return signVector{
		always:           1,
		ownOdds:          log(chance / (1 - chance)),
		ownChance:        log(chance),
		textFollows:      indicator(l.rest != ""),
		notTyping:        indicator(run == 0),
		blankLine:        indicator(blank),
		addsIndent:       indicator(blank && blankLength(g.text) > 0),
		spansLines:       indicator(strings.Contains(g.useful, "\n")),
		midWord:          indicator(inWord),
		afterOneLetter:   indicator(inWord && len(l.word) == 1),
		usefulLength:     log(float32(1+text.NonBlankCount(g.useful))) / 2,
		punctuationFirst: indicator(wordLength(strings.TrimSpace(g.text)) == 0),
	}
}

// confidence is a logistic regression over the signs, with w as its weights.
func (w *signVector) confidence(v *signVector) float32 {
	var sum float32
	for i := range v {
		sum += v[i] * w[i]
	}
	return 1 / (1 + exp(-sum))
}
