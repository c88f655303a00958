package ghost

import (
	"strings"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/predict/ghost/ngram"
)

// collectSubwords adds candidates that complete the last subword of word from a nearby name, in the letter case
// that is typed. "maxHe" and LINE_HEIGHT_PX give maxHeight, and "maxHe" and lineHeightPx give maxHeightPx too.
func (col *collector) collectSubwords(c *corpus, word string) {
	const maxNewWords, reach = 48, 3000 // reach counts tokens
	at := lastSubword(word)
	typed, previous := word[at:], finalSubword(word[:at])
	if at == 0 {
		previous = finalSubword(c.vocabulary[c.last().symbol].text)
	}
	limit := len(c.vocabulary) + maxNewWords
	add := func(ending string, set uint32, proximity float32) {
		if whole := c.intern(word + ending); whole != boundary {
			col.candidate(whole, false).add(set, 1, proximity)
		}
	}
	for i := len(c.tokens) - 1; i > 0 && i > len(c.tokens)-reach && len(c.vocabulary) < limit; i-- {
		t := &c.tokens[i]
		if t.shape != anyWord || t.symbol < firstInterned || t.proximity == 0 {
			continue
		}
		known, before := c.vocabulary[t.symbol].text, c.vocabulary[c.tokens[i-1].symbol].text
		for rest := known; rest != "" && len(rest) >= len(typed); {
			part := rest[:subwordLength(rest)]
			if len(part) >= len(typed) && (typed == "" || part[0]|0x20 == typed[0]|0x20) && strings.EqualFold(part[:len(typed)], typed) {
				var set uint32
				if lex.WordLength(previous) > 0 && strings.EqualFold(finalSubword(before), previous) {
					set = 1 << subwordInContext
				}
				// Several subwords that begin a known name are likelier to be that name than a new, shorter one.
				if (set != 0 || typed != "") && (at == 0 || !strings.HasPrefix(known, word)) {
					add(inCaseOf(word, strings.TrimSuffix(part[len(typed):], "_")), set|1<<oneSubword, t.proximity)
				}
				if set != 0 || len(word) > 1 && typed != "" {
					add(rest[len(typed):], set|1<<subword, t.proximity)
				}
			}
			before, rest = part, rest[len(part):]
		}
	}
}

// inCaseOf returns the ending of a word in capitals if the word is so, and else in small letters.
func inCaseOf(word, ending string) string {
	if len(word) > 1 && word == strings.ToUpper(word) {
		return strings.ToUpper(ending)
	}
	return strings.ToLower(ending)
}

// subwordCounts proposes endings for the last subword of a name from the words of a background model's comments: "maxHe"
// and height give maxHeight. It returns a function that gives a candidate's share among those words, and its count.
func (col *collector) subwordCounts(c *corpus, word string, model *ngram.Model) func(token string) (share float32, count int) {
	at := lastSubword(word)
	typed := strings.ToLower(word[at:])
	if typed == "" || len(typed) != len(word)-at {
		return func(string) (float32, int) { return 0, 0 }
	}
	query := ngram.Query{Prefix: typed}
	query.Keys[ngram.Unigram] = new(ngram.Context).Keys(lex.Comment)[ngram.Unigram]
	followers := model.Lookup(query, func(token string, _ bool, share float32) {
		if whole := c.intern(word + inCaseOf(word, token[len(typed):])); whole != boundary && subwordLength(token) == len(token) {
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

// finalSubword returns the last subword of a whole name, without the underscores that end it.
func finalSubword(name string) string {
	name = strings.TrimRight(name, "_")
	return name[lastSubword(name):]
}
