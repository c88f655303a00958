package ghost

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// collectParts adds words that are new as a whole, such as maxHeight from "maxHe" and line_height.
func (e *evidence) collectParts(c *corpus, word string) {
	const maxNewWords, reach = 32, 3000 // reach counts tokens
	typed := word[lastPart(word):]
	if typed == "" || len(word) < 2 {
		return
	}
	first, size := utf8.DecodeRuneInString(typed)
	limit := len(c.terms) + maxNewWords
	endings := map[symbol]symbol{}
	for i := len(c.tokens) - 1; i > 0 && i > len(c.tokens)-reach && len(c.terms) < limit; i-- {
		t := &c.tokens[i]
		if t.shape != anyWord || t.symbol < firstInterned {
			continue
		}
		known := c.terms[t.symbol].text
		for at := 0; at+len(typed) <= len(known); at += partLength(known[at:]) {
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
				e.candidate(whole, false).add(1<<wordPart, 1, t.nearness)
			}
			break
		}
	}
}

// partLength returns the size of a word's first part, as in snake_case and camelCase.
func partLength(word string) int {
	for i := 1; i < len(word); i++ {
		if word[i-1] == '_' || 'A' <= word[i] && word[i] <= 'Z' && word[i-1] >= 'a' {
			return i
		}
	}
	return len(word)
}

// lastPart returns where a word's last part starts.
func lastPart(word string) (at int) {
	for n := partLength(word); at+n < len(word); n = partLength(word[at:]) {
		at += n
	}
	if strings.HasSuffix(word, "_") {
		return len(word)
	}
	return at
}
