package decode

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxReach is how far before the end of a text its last tokens are looked for.
	maxReach = 96
	// maxBranches bounds the token lists that one byte's probabilities are made from.
	maxBranches = 12
	// byteFactor guesses the probability of a byte that no list has been matched against yet. It only orders the search.
	byteFactor = 0.1
	// A list is worth a request if it could add this share to the probability found so far.
	worthRequest = 0.3
	// listSize is how many tokens a request asks for, which costs the server almost nothing.
	// For a rare word it asks again for longListSize, which takes about as long as two requests.
	listSize, longListSize = 256, 4096
)

// A boundary is a place between two tokens of a text. Its prompt is the text up to offset sent, then the tokens ids,
// which end at offset end. White space goes as tokens since a tokenizer splits it by what follows, which a prompt lacks.
type boundary struct {
	sent, end int
	ids       []int
}

func (b boundary) after(token Token) boundary {
	end := b.end + len(token.Text)
	if isBlank(token.Text) {
		return boundary{b.sent, end, append(slices.Clip(b.ids), token.ID)}
	}
	return boundary{sent: end, end: end}
}

// A tokenSource returns the model's list of size tokens at a boundary, if it has it. With wanted set, it may ask for it.
type tokenSource func(at boundary, size int, wanted bool) (tokens []Token, ok bool)

// A forecast is what the model expects after a text. The zero forecast says that it is not known.
type forecast struct {
	bytes byteProbabilities
	// evidence compares the probability of the tokens that match the text with that of the lists' last tokens.
	// Near 1, tokens that are not listed may well be likelier.
	evidence float32
	// missing is the share of the probability that follows a token whose own list was not to be had.
	missing float32
	// surprise is the negative logarithm of the probability of the text since its last sure boundary.
	surprise float32
	// misaligned is set when the prompt had to end where a token may not.
	misaligned bool
}

func (f *forecast) known() bool { return f.evidence > 0 }

// forecastAfter gives the probabilities of the byte after s. It starts from the last place that is sure to be between
// two tokens, and narrows the list there to the tokens that agree with s. So a key inside a token needs no new list.
func forecastAfter(s string, source tokenSource) forecast {
	for i, start := range starts(s) {
		f, searched := forecastFrom(start, s, source)
		if f.known() {
			f.misaligned = i > 0
			return f
		}
		if !searched {
			break
		}
	}
	return forecast{}
}

// starts lists the offsets from which to follow the tokens of s: the last that tokenizers
// are sure to split at, and then, for text that no listed token matches, likely ones nearer the end.
func starts(s string) []int {
	end := len(s)
	for end > 0 && !endsRune(s[:end]) {
		end--
	}
	sure, likely := -1, -1
	if len(s) < maxReach {
		sure = 0
	}
	from := max(end-maxReach, 0)
	var previous rune
	for i, r := range s[from:end] {
		switch {
		case i == 0 || previous == utf8.RuneError:
		case splits(previous, r):
			sure, likely = from+i, -1
		case unicode.IsSpace(r) && !unicode.IsSpace(previous), unicode.IsLetter(r) && !unicode.IsLetter(previous) && previous != ' ':
			likely = from + i
		}
		previous = r
	}
	return slices.Compact(slices.DeleteFunc([]int{sure, likely, end}, func(at int) bool { return at < 0 }))
}

func endsRune(s string) bool {
	r, size := utf8.DecodeLastRuneInString(s)
	return r != utf8.RuneError || size > 1
}

// splits reports whether a token ends between two characters in the usual tokenizers,
// which first cut a text into runs of letters, of digits and of punctuation.
func splits(before, after rune) bool {
	switch {
	case unicode.IsLetter(before):
		return !unicode.IsLetter(after) || unicode.IsLower(before) && unicode.IsUpper(after)
	case unicode.IsDigit(before):
		return !unicode.IsDigit(after)
	}
	return after == ' ' && !unicode.IsSpace(before)
}

// A branch is one way to cut the text into tokens up to a boundary, with the probability of those tokens.
type branch struct {
	boundary
	probability float64
	// below, if not 0, limits the branch to the tokens that are less likely than this, which only a long list has.
	below float32
}

// promise guesses how much probability the branch will give to all of a text.
func (b branch) promise(length int) float64 {
	if b.below > 0 {
		return b.probability * float64(b.below)
	}
	return b.probability * math.Pow(byteFactor, float64(length-b.end))
}

// tokens returns the branch's tokens, the likeliest first.
func (b branch) tokens(source tokenSource, wanted bool) ([]Token, bool) {
	if b.below == 0 {
		return source(b.boundary, listSize, wanted)
	}
	tokens, ok := source(b.boundary, longListSize, wanted)
	return tokens[sort.Search(len(tokens), func(i int) bool { return tokens[i].Probability < b.below }):], ok
}

// forecastFrom follows the branches from an offset, the most promising first. It also reports whether no list was lacking.
func forecastFrom(start int, s string, source tokenSource) (f forecast, searched bool) {
	var masses [256]float64
	var found, missing, unlisted float64
	branches, searched := []branch{{boundary: boundary{sent: start, end: start}, probability: 1}}, true
	for taken := 0; len(branches) > 0 && taken < maxBranches; taken++ {
		slices.SortFunc(branches, func(a, b branch) int { return cmp.Compare(b.promise(len(s)), a.promise(len(s))) })
		b := branches[0]
		branches = branches[1:]
		rest := s[b.end:]
		tokens, ok := b.tokens(source, b.promise(len(s)) > worthRequest*found)
		if len(tokens) == 0 { // Without the long list, the short one's last token stands for the unlisted ones.
			unlisted += b.probability * float64(b.below)
		}
		if !ok {
			if searched = searched && b.below > 0; rest == "" {
				missing += b.probability
			}
			continue
		}
		matched, listed := 0.0, 0.0
		for _, token := range tokens {
			listed += float64(token.Probability)
			if len(token.Text) > len(rest) && strings.HasPrefix(token.Text, rest) {
				masses[token.Text[len(rest)]] += b.probability * float64(token.Probability)
				matched += float64(token.Probability)
			}
		}
		if rest == "" {
			matched = max(listed, 1) // The end of the reply and the unlisted tokens may come here too.
		}
		found += b.probability * matched
		switch {
		case len(tokens) == 0:
		// A list lacks the tokens that are not text, but one that lacks half is the whole vocabulary, or all that the server gives.
		case b.below == 0 && len(tokens) > listSize/2 && mayStartToken(rest, tokens):
			branches = append(branches, branch{b.boundary, b.probability, tokens[len(tokens)-1].Probability})
		case matched > 0 || b.below > 0:
			unlisted += b.probability * float64(tokens[len(tokens)-1].Probability)
		}
		for _, token := range completed(tokens, rest) {
			branches = append(branches, branch{boundary: b.after(token), probability: b.probability * float64(token.Probability)})
		}
	}
	if found <= missing || unlisted == 0 {
		return forecast{}, searched
	}
	for b, mass := range masses {
		f.bytes[b] = float32(mass / (found + missing))
	}
	f.evidence, f.missing, f.surprise = float32(found/unlisted), float32(missing/(found+missing)), float32(-math.Log(found+missing))
	return f, searched
}

// mayStartToken reports whether s ends in letters, and the vocabulary joins letters to what is before those, to judge by some of its tokens.
func mayStartToken(s string, tokens []Token) bool {
	lead := strings.TrimRightFunc(s, unicode.IsLetter)
	return lead != s && slices.ContainsFunc(tokens, func(t Token) bool {
		return t.Text != lead && strings.TrimRightFunc(t.Text, unicode.IsLetter) == lead
	})
}

// completed returns the tokens that s may start with: the best by length and probability and, if
// that is white space, the second best too, since the last blank of a run often joins what follows.
func completed(tokens []Token, s string) []Token {
	var starting []Token
	for _, token := range tokens {
		if strings.HasPrefix(s, token.Text) {
			starting = append(starting, token)
		}
	}
	promise := func(t Token) float64 {
		return branch{boundary: boundary{end: len(t.Text)}, probability: float64(t.Probability)}.promise(len(s))
	}
	slices.SortFunc(starting, func(a, b Token) int { return cmp.Compare(promise(b), promise(a)) })
	if len(starting) > 1 && isBlank(starting[0].Text) {
		return starting[:2]
	}
	return starting[:min(len(starting), 1)]
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
