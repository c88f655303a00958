package ghost

import (
	"strings"

	"snek/server/internal/text"
)

// The features from which the probability that a suggestion is useful is estimated.
const (
	bias = iota
	logOdds
	logProbability
	textFollows
	notTyping
	blankLine
	addsIndent
	spansLines
	midWord
	afterOneLetter
	firstAcceptLength
	punctuationFirst
	numConfidenceFeatures
)

type confidenceFeatures [numConfidenceFeatures]float32

// confidenceFeaturesOf describes a suggestion. run is how many bytes the user has just typed without moving.
func confidenceFeaturesOf(sug suggestion, around surroundings, run int) confidenceFeatures {
	probability := min(max(sug.probability, 0.01), 0.99)
	blank, inWord := around.line == around.gap, around.word != "" && wordLength(sug.text) > 0
	return confidenceFeatures{
		bias:              1,
		logOdds:           log(probability / (1 - probability)),
		logProbability:    log(probability),
		textFollows:       indicator(around.rest != ""),
		notTyping:         indicator(run == 0),
		blankLine:         indicator(blank),
		addsIndent:        indicator(blank && blankLength(sug.text) > 0),
		spansLines:        indicator(strings.Contains(sug.firstAccept, "\n")),
		midWord:           indicator(inWord),
		afterOneLetter:    indicator(inWord && len(around.word) == 1),
		firstAcceptLength: log(float32(1+text.NonBlankCount(sug.firstAccept))) / 2,
		punctuationFirst:  indicator(wordLength(strings.TrimSpace(sug.text)) == 0),
	}
}

// confidence is a logistic regression over the features v, with w as its weights.
func (w *confidenceFeatures) confidence(v *confidenceFeatures) float32 {
	var sum float32
	for i := range v {
		sum += v[i] * w[i]
	}
	return 1 / (1 + exp(-sum))
}
