package ghost

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/ghost/ngram"
)

// collectSubwords adds candidates that are not in the corpus, by completing the last subword of
// word from a known one: "maxHe" and line_height give maxHeight.
func (col *collector) collectSubwords(c *corpus, word string) {
	const maxNewWords, reach = 32, 3000 // reach counts tokens
	typed := word[lastSubword(word):]
	if typed == "" || len(word) < 2 {
		return
	}
	first, size := utf8.DecodeRuneInString(typed)
	limit := len(c.vocabulary) + maxNewWords
	endings := map[symbol]symbol{}
	for i := len(c.tokens) - 1; i > 0 && i > len(c.tokens)-reach && len(c.vocabulary) < limit; i-- {
		t := &c.tokens[i]
		if t.shape != anyWord || t.symbol < firstInterned {
			continue
		}
		known := c.vocabulary[t.symbol].text
		for at := 0; at+len(typed) <= len(known); at += subwordLength(known[at:]) {
			r, n := utf8.DecodeRuneInString(known[at:])
			if unicode.ToLower(r) != unicode.ToLower(first) || !strings.HasPrefix(known[at+n:], typed[size:]) {
				continue
			}
			whole, ok := endings[t.symbol]
			if !ok {
				whole = c.intern(word + known[at+n+len(typed)-size:])
				endings[t.symbol] = whole
			}
			if whole != boundary {
				col.candidate(whole, false).add(1<<subword, 1, t.proximity)
			}
			break
		}
	}
}

// subwordCounts proposes endings for the last subword of a name from the words of a background model's comments: "maxHe"
// and height give maxHeight. It returns a function that gives a candidate's share among those words, and its count.
func (col *collector) subwordCounts(c *corpus, word string, model *ngram.Model) func(token string) (share float32, count int) {
	at := lastSubword(word)
	typed := strings.ToLower(word[at:])
	if at == 0 || len(typed) < 2 || len(typed) != len(word)-at {
		return func(string) (float32, int) { return 0, 0 }
	}
	upper := word[at:] == strings.ToUpper(typed)
	query := ngram.Query{Prefix: typed}
	query.Keys[ngram.Unigram] = new(ngram.Context).Keys(lex.Comment)[ngram.Unigram]
	followers := model.Lookup(query, func(token string, _ bool, share float32) {
		ending := token[len(typed):]
		if upper {
			ending = strings.ToUpper(ending)
		}
		if whole := c.intern(word + ending); whole != boundary && subwordLength(token) == len(token) {
			col.candidate(whole, false).proposed += share
		}
	})
	return func(token string) (float32, int) {
		count := followers.Counts(strings.ToLower(token[at:]), false)[ngram.Unigram]
		return float32(count) / float32(followers.Totals[ngram.Unigram]+1), count
	}
}

// subwordLength returns the size of the first subword of a name in snake_case or camelCase.
func subwordLength(word string) int {
	for i := 1; i < len(word); i++ {
		if word[i-1] == '_' || 'A' <= word[i] && word[i] <= 'Z' && word[i-1] >= 'a' {
			return i
		}
	}
	return len(word)
}

// lastSubword returns the offset of a word's last subword.
func lastSubword(word string) (at int) {
	for n := subwordLength(word); at+n < len(word); n = subwordLength(word[at:]) {
		at += n
	}
	if strings.HasSuffix(word, "_") {
		return len(word)
	}
	return at
}
