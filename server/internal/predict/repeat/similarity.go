package repeat

import (
	"strings"

	"snek/server/internal/syntax"
)

const (
	// maxWordWeight is the length beyond which a longer word counts no more.
	maxWordWeight = 8
	// maxContextTokens bounds the tokens that are compared on each side of a match.
	maxContextTokens = 8
	// maxComparedTokens bounds the tokens of a line that are compared.
	maxComparedTokens = 48
)

// similarity is 1 for equal lines and 0 for lines with nothing in common. It is a longest common subsequence in which
// long words count most, and a word in the place of another counts half.
func similarity(a, b []syntax.Token) float64 {
	a, b = a[:min(len(a), maxComparedTokens)], b[:min(len(b), maxComparedTokens)]
	weight := func(t syntax.Token) int { return 1 + min(len(t.Text), maxWordWeight)/2 }
	var row [maxComparedTokens + 1]int
	var words [maxComparedTokens]bool
	total := 0
	for j, y := range b {
		total, words[j] = total+weight(y), syntax.IsWord(y.Text)
	}
	for _, x := range a {
		diagonal, word := 0, syntax.IsWord(x.Text)
		total += weight(x)
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x.Text[0] == y.Text[0] && x.Text == y.Text {
				best = max(best, diagonal+2*weight(x))
			} else if word && words[j] {
				best = max(best, diagonal+min(weight(x), weight(y)))
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	if total == 0 {
		return 1
	}
	return float64(row[len(b)]) / float64(total)
}

// areSimilarLines reports whether two lines open as many brackets, and are either very similar or fairly similar with
// the same first token.
func areSimilarLines(a, b []syntax.Token) bool {
	if len(a) == 0 || len(b) == 0 || nesting(a) != nesting(b) {
		return len(a)+len(b) == 0
	}
	like := similarity(a, b)
	return like >= 0.75 || like >= 0.4 && a[0].Text == b[0].Text
}

// nesting returns how many brackets a line leaves open.
func nesting(line []syntax.Token) (depth int) {
	for _, t := range line {
		switch t.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	return depth
}

// sharedAfter counts the tokens that start both texts, and sharedBefore those that end both.
func sharedAfter(a, b string) int { return shared(a, b, syntax.FirstToken, strings.TrimLeft) }

func sharedBefore(a, b string) int { return shared(a, b, syntax.LastToken, strings.TrimRight) }

func shared(a, b string, take func(string) (string, string), trim func(s, cutset string) string) int {
	var x, y string
	for count := range maxContextTokens {
		x, a = take(trim(a, " \t\n"))
		if y, b = take(trim(b, " \t\n")); x != y {
			return count
		}
	}
	return maxContextTokens
}
