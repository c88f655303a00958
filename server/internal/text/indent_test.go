package text_test

import (
	"strings"
	"testing"

	"snek/server/internal/text"
)

func TestIndentNear(t *testing.T) {
	for source, want := range map[string]text.Indent{
		"":                                 {},
		"a\n   \nb":                        {},
		"a {\n\tb\n}":                      {Tabs: true},
		"/*\n * a\n * b\n */\nc {\n\td\n}": {Tabs: true},
		"a:\n  b:\n    c\n  d":             {Width: 2},
		"a:\n    b:\n        c\nd":         {Width: 4},
		"a(b,\n  c)\nd:\n    e\nf":         {Width: 4},
		strings.Repeat("a\n\tb\n", 5000) + strings.Repeat("a\n  b\n", 500): {Width: 2},
	} {
		if got := text.New(source).IndentNear(len(source)); got != want {
			t.Errorf("%.40q: got %+v, want %+v", source, got, want)
		}
	}
}
