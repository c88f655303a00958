package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

var (
	// anyLanguage reserves the words that most languages do. It judges tokens that are compared across files.
	anyLanguage = syntax.ByID("")
	// plainText has no strings or comments.
	plainText = syntax.ByID("plaintext")
)

func isName(token string) bool { return anyLanguage.IsName(token) }

func texts(tokens []syntax.Token) []string {
	all := make([]string, len(tokens))
	for i, t := range tokens {
		all[i] = t.Text
	}
	return all
}

func sameTokens(a, b []syntax.Token) bool {
	return slices.EqualFunc(a, b, func(x, y syntax.Token) bool { return x.Text == y.Text })
}

func isOneOf(s, characters string) bool {
	return len(s) == 1 && strings.IndexByte(characters, s[0]) >= 0
}
