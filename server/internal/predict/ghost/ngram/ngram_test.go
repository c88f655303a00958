package ngram

import (
	"maps"
	"strings"
	"testing"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/syntax"
)

func TestFollowers(t *testing.T) {
	language := syntax.ByPath("a.go")
	var counter Counter
	for _, file := range []string{"x = load(path)\n", "y = load(path)\n", strings.Repeat("z = load(port)\n", 9), "w = load( name)\n"} {
		counter.Add(language, file, 0)
	}
	counter.Add(language, "v = load(private)\n", len("v = load(private"))
	var context Context
	for token := range lex.Scan(language, "u = load(", 0).Tokens(0) {
		context.Push(language, token)
	}
	//nolint:gocritic // A token holds the space before it.
	for prefix, want := range map[string]map[string]int{"": {"path": 2, "port": 3, " name": 1}, "pa": {"path": 2}, "pr": {}} {
		var proposed []string
		followers := counter.Model().Lookup(Query{Keys: context.Keys(lex.Code), Prefix: prefix}, func(token string, spaced bool, _ float32) {
			if spaced {
				token = " " + token
			}
			proposed = append(proposed, token)
		})
		got := map[string]int{}
		for _, token := range proposed {
			if count := followers.Counts(strings.TrimSpace(token), token[0] == ' ')[Last3]; count > 0 {
				got[token] = count
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("after %q got %v, want %v", prefix, got, want)
		}
	}
}
