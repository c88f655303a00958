package syntax_test

import (
	"strings"
	"testing"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// marked puts each string between ‹ and ›, and each comment between « and ».
func marked(s *syntax.Source) string {
	var out strings.Builder
	at := 0
	for _, r := range s.Regions {
		marks := map[syntax.Kind][2]string{syntax.String: {"‹", "›"}, syntax.Comment: {"«", "»"}}[r.Kind]
		out.WriteString(s.Text[at:r.Start] + marks[0] + s.Text[r.Start:r.End] + marks[1])
		at = r.End
	}
	return out.String() + s.Text[at:]
}

var unmark = strings.NewReplacer("‹", "", "›", "", "«", "", "»", "")

var scanCases = []struct{ file, want string }{
	{"a.go", "x := ‹`a\\`› + ‹'\"'› «// it's»\n«/* a\nb */» y"},
	{"a.py", "total // count «# c»\nf‹\"a ›{b[‹'k'›]}‹ {{c}}\"›\n‹'''\n# no\n'''›"},
	{"a.rs", "fn f<'a>(x: &'a str) { r#‹\"a\"b\"#›; ‹'{'›; «/* /* */ */» }"},
	{"a.mts", "a / b / c; x = ‹/[/\"]/›; ‹`a $›{f(‹`b`›)}‹ c`›"},
	{"a.hh", "R‹\"x(a)\")x\"› + 1'000 «// c»"},
	{"A.java", "s = ‹\"\"\"\n  \"a\"\n  \"\"\"›;"},
	{"a.lua", "n = #t // 2 «--[==[ ]]\n]==]» ‹[[a\nb]]› «-- c»"},
	{"a.rb", "a = ‹%w(b (c))› «# d»\n‹\"e #›{f}‹\"›"},
	{"a.rb", "a = ‹<<~TEXT›\n‹  it's # text\nTEXT›\nb << c"},
	{"a.sh", "echo $# ${#a} ‹'b\\'› «# c»\ncat ‹<<END› | wc\n‹it's\nEND›\nls"},
	{"a.md", "It's ‹`a`› # b\n‹```go\nx\n```›\n«<!-- c -->»"},
	{"a.go", "x := ‹\"half›\ny := 1"},
}

func TestStringsAndComments(t *testing.T) {
	for _, c := range scanCases {
		if got := marked(syntax.ByPath(c.file).Scan(unmark.Replace(c.want))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.file, got, c.want)
		}
	}
}

func TestLanguageOfAFile(t *testing.T) {
	for _, c := range []struct{ path, language, id, family string }{
		{"a.HH", "", "cpp", "c"},
		{"a.mts", "", "typescript", "javascript"},
		{"a.h", "cpp", "cpp", "c"},
		{"build", "sh", "shellscript", "shellscript"},
		{"a.py", "plaintext", "python", "python"},
		{"a.zig", "", "zig", "zig"},
	} {
		if l := syntax.Of(text.File{Path: c.path, Language: c.language}); l.ID != c.id || l.Family != c.family {
			t.Errorf("%s as %q is %s of the family %s", c.path, c.language, l.ID, l.Family)
		}
	}
}

func TestBalance(t *testing.T) {
	for code, want := range map[string]syntax.Balance{
		`f(a, ")") // (`: {},
		`f([]int{"a`:     {Missing: "})", Closer: `"`},
		`) /* a`:         {Stray: 1, Closer: "*/"},
		``:               {},
	} {
		if got := syntax.ByID("go").Balance(code); got != want {
			t.Errorf("%s leaves %+v, want %+v", code, got, want)
		}
	}
}
