package decode

import (
	"slices"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// byteProbabilities holds a probability for each byte. What they leave of 1 is not assigned.
type byteProbabilities [256]float32

// firstBytesOf adds up the continuations that start with each byte.
func firstBytesOf(continuations []predict.Continuation) (bytes byteProbabilities) {
	for _, c := range continuations {
		if c.Text != "" {
			bytes[c.Text[0]] += c.Probability
		}
	}
	return bytes
}

func (bytes *byteProbabilities) likeliest() byte {
	return byte(slices.Index(bytes[:], slices.Max(bytes[:])))
}

// summary returns the two highest probabilities, and the sum of all.
func (bytes *byteProbabilities) summary() (best, second, total float32) {
	for _, p := range bytes {
		if total += p; p > second {
			best, second = max(best, p), min(best, p)
		}
	}
	return best, second, total
}

// sum adds up the probabilities of the bytes that belong in words, or else of the others.
func (bytes *byteProbabilities) sum(inWord bool) (sum float32) {
	for b, p := range bytes {
		if p > 0 && isWordByte(byte(b)) == inWord {
			sum += p
		}
	}
	return sum
}

func isWordByte(b byte) bool { return b >= utf8.RuneSelf || text.IsWordRune(rune(b)) }
