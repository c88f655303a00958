package trim_test

import (
	"strings"
	"testing"

	"snek/server/internal/text"
	"snek/server/internal/trim"
)

func TestNoCutLeavesAStringOrCommentOpen(t *testing.T) {
	const long = "a\nb\nc\nd\ne\nf\n"
	for language, group := range map[string][]example{
		"python": {
			{"def f():‸", "\n    x = 1\n    '''" + strings.ReplaceAll(long, "\n", "\n    ") + "'''", "\n    x = 1"},
			{"x = ‸", "\"\"\"a\nb\"\"\"\ny = 1", "\"\"\"a\nb\"\"\"\ny = 1"},
			{"f(‸)", "\"\"\"a\nb\"\"\"", ""},
			{"\"\"\"Start ‸\n\"\"\"", long, "a\nb\nc\nd\ne\nf"},
			{"x = ‸", "1  # not a \"\"\"\ny = '\"\"\"'", "1  # not a \"\"\"\ny = '\"\"\"'"},
		},
		"go": {
			{"\tq := ‸", "`\nSELECT 1\n`", ""},
			{"x := ‸", "1\n/*\n" + long + "*/", "1"},
			{"x := ‸", "\"/*\" + '`' // `\ny := 2", "\"/*\" + '`' // `\ny := 2"},
			{"‸\n * b\n */", "/* a", "/* a"},
		},
		"rust":       {{"let q = ‸", "'\"';\nlet s = \"" + long + "\";", "'\"';"}},
		"lua":        {{"x = ‸", "1\n--[[\n" + long + "]]", "1"}},
		"html":       {{"‸", "<p>it's</p>\n<!--\n" + long + "-->", "<p>it's</p>"}},
		"typescript": {{"const s = ‸", "`a\\`\n" + long + "`", ""}},
	} {
		for _, e := range group {
			s := site(e.file, false)
			s.Language = language
			check(t, s, e)
		}
	}
}

func TestClosers(t *testing.T) {
	for _, e := range []example{
		{"func f() ‸", "error {", "}"},
		{"func f() error {\n\t‸\n}", `if name == "" {`, "}"},
		{"func f() ‸\n\treturn nil\n}", "error {", ""},
		{"\tif ‸\n\t}", "ok {", ""},
		{"\t‸\n}", "if ok {\n\t\treturn", "\n\t}"},
		{"go ‸", "run(func() {", "})"},
		{"f(‸)", "g(1", ")"},
		{"f(‸)", "g(1)", ""},
		{"‸)", "g(1", ""},
		{"f(‸", "a, b", ""},
		{"fmt.‸", `Println("a (`, `")`},
		{"x := ‸", `"{" + '('`, ""},
		{"// ‸", "see (this", ""},
		{"\t‸\n}", "} else {", "}"},
	} {
		before, after, _ := strings.Cut(e.file, "‸")
		file := text.File{Language: "go", Doc: text.New(before + after)}
		if got := trim.Closers(file, len(before), e.reply); got != e.want {
			t.Errorf("%q + %q: got %q, want %q", e.file, e.reply, got, e.want)
		}
	}
}

func FuzzClosers(f *testing.F) {
	f.Add("go", "f(", "g(\"a", ")\n}")
	f.Fuzz(func(t *testing.T, language, before, ghost, after string) {
		got := trim.Closers(text.File{Language: language, Doc: text.New(before + after)}, len(before), ghost)
		if strings.Trim(got, ")]}\"' \t\n") != "" {
			t.Fatalf("got %q", got)
		}
	})
}
