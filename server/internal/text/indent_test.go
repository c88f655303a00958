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

func TestTheEditorsSettingChoosesTabsOrSpaces(t *testing.T) {
	tabs, spaces := text.IndentSetting{TabSize: 8}, text.IndentSetting{InsertSpaces: true, TabSize: 4}
	for _, c := range []struct {
		source  string
		setting text.IndentSetting
		want    text.Indent
	}{
		{"all:", tabs, text.Indent{Tabs: true}},
		{"FILES = a \\\n    b\nall:", tabs, text.Indent{Tabs: true}},
		{"a {\n\tb\n}", spaces, text.Indent{Width: 4}},
		{"a:\n  b", spaces, text.Indent{Width: 2}},
		{"a:\n  b", text.IndentSetting{}, text.Indent{Width: 2}},
		{"a:\n  b", text.IndentSetting{TabSize: 8, Default: true}, text.Indent{Width: 2}},
		{"a:", text.IndentSetting{TabSize: 8, Default: true}, text.Indent{Tabs: true}},
		{"a:", text.IndentSetting{InsertSpaces: true, TabSize: 1 << 30}, text.Indent{Width: 16}},
	} {
		file := text.File{Doc: text.New(c.source), Indent: c.setting}
		if got := file.IndentAt(len(c.source)); got != c.want {
			t.Errorf("%q with %+v: got %+v, want %+v", c.source, c.setting, got, c.want)
		}
	}
}
