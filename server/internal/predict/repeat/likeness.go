package repeat

import "strings"

const (
	// longWord is the length past which a word is no more telling.
	longWord = 8
	// maxShared bounds the tokens that are compared on each side of a match.
	maxShared = 8
	// maxCompared bounds the tokens of a line that are compared.
	maxCompared = 48
)

// likeness is 1 for equal lines and 0 for lines with nothing in common. Long
// words count most, and a word in the place of another counts half.
func likeness(a, b []token) float64 {
	a, b = a[:min(len(a), maxCompared)], b[:min(len(b), maxCompared)]
	weight := func(t token) int { return 1 + min(len(t.text), longWord)/2 }
	var row [maxCompared + 1]int
	var words [maxCompared]bool
	total := 0
	for j, y := range b {
		total, words[j] = total+weight(y), isWord(y.text)
	}
	for _, x := range a {
		diagonal, word := 0, isWord(x.text)
		total += weight(x)
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x.text[0] == y.text[0] && x.text == y.text {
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

// areParallel reports whether two lines start alike or are much alike, and open as many brackets.
func areParallel(a, b []token) bool {
	if len(a) == 0 || len(b) == 0 || nesting(a) != nesting(b) {
		return len(a)+len(b) == 0
	}
	like := likeness(a, b)
	return like >= 0.75 || like >= 0.4 && a[0].text == b[0].text
}

// nesting returns how many brackets a line leaves open.
func nesting(line []token) (depth int) {
	for _, t := range line {
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	return depth
}

// sharedAfter counts the tokens that start both texts, and sharedBefore those that end both.
func sharedAfter(a, b string) float64 { return shared(a, b, firstToken, strings.TrimLeft) }

func sharedBefore(a, b string) float64 { return shared(a, b, lastToken, strings.TrimRight) }

func shared(a, b string, take func(string) (string, string), trim func(s, cutset string) string) float64 {
	var x, y string
	for count := range maxShared {
		x, a = take(trim(a, " \t\n"))
		if y, b = take(trim(b, " \t\n")); x != y {
			return float64(count)
		}
	}
	return maxShared
}
