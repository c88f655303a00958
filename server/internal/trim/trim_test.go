package trim_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
	"snek/server/internal/trim"
)

type example struct{ file, reply, want string }

func site(file string, chat bool) trim.Site {
	before, after, _ := strings.Cut(file, "‸")
	return trim.Site{Before: before, After: after, Indent: text.New(before + after).IndentNear(len(before)), MaxLines: 6, Chat: chat}
}

var examples = map[string][]example{
	"overlap": {
		{"max(‸)", "a, b)", "a, b"},
		{"f(‸)", "g(1)", "g(1)"},
		{"f(‸);", "g(1));\nnext()", "g(1)"},
		{"f(g(‸)", "1))", "1)"},
		{"f(‸)", `")"`, `")"`},
		{`t = "‸"`, `hello"`, "hello"},
		{`print("‸")`, `it's (a) test")`, "it's (a) test"},
		{`f(‸"a")`, `"b"`, `"b"`},
		{`f(‸"a")`, `"b", `, `"b", `},
		{"if ‸ {", "x > 1 {", "x > 1"},
		{"x = ‸count + 1", "base + count + 1", "base + "},
		{"Off ‸=> write!(f, a),", "{ why } => write!(f, why),", "{ why } "},
		{"eq(‸config.server.port)", "config.server.host, ", "config.server.host, "},
		{"‸s", "status", "status"},
		{"f(‸)", "a\nb", "a"},
		{"f(‸)", "func() {\n\tx()\n}", ""},
		{"f(‸)", "\nx", ""},
		{`t = "‸"`, strings.Repeat("x", 2000), strings.Repeat("x", 2000)},
	},
	"repeated suffix": {
		{"func f() {‸\n}", "\n\treturn\n}\n\nfunc g() {}", "\n\treturn"},
		{"func f() {\n\t‸\n}", "if a {\n\t\tb()\n\t}\n}", "if a {\n\t\tb()\n\t}"},
		{"func f() {‸\n\tb()\n}", "\n\ta()\n}", "\n\ta()"},
		{"‸\n}", "f {\n\tx\n}", "f {\n\tx\n}"},
		{"a = ‸\n\nprint(a)\n", "1\nb = 2\nprint(a)\nc = 3", "1\nb = 2"},
		{"def f():\n    ‸\n    return x", "if a:\n        return x", "if a:\n        return x"},
		{"pri‸\nprint(a)", "nt(a)", ""},
	},
	"echo": {
		{"len(‸", "len(xs)<fim_middle>", "xs)"},
		{"n = len(‸", "len(xs)", "xs)"},
		{"x = Some(‸)", "Some(1)", "Some(1)"},
		{"\ttotal = ‸", "\ttotal = a + b", "a + b"},
		{"\treturn ‸", "\n\treturn err", "err"},
		{"x = cou‸", "count", "nt"},
		{"xs = [0, 0, ‸", "0, 0]", "0, 0]"},
		{"// ‸", "// Adds one.", "Adds one."},
		{"x = ‸", " 1", "1"},
		{"x =‸", " 1", " 1"},
		{"func add() {\n\tsum := ‸", "func add() {\n\tsum := 1", "1"},
		{"if a {\n\t‸", "\tb()", "b()"},
		{"\tif a {\n\t‸", "\tb()", "\tb()"},
	},
	"block": {
		{"a = 1‸", "\nb = 2", "\nb = 2"},
		{"a = ‸  ", "1\r\nb = 2\r\n\r\n", "1\nb = 2"},
		{"def f():\n    ‸", "return 1\n\ndef g():\n    pass", "return 1"},
		{"\tif a {\n\t\t‸\n\tnext()", "b()\n\t}\n\tc()", "b()\n\t}"},
		{"‸", "a\nb\nc\nd\ne\nf\ng", "a\nb\nc\nd\ne\nf"},
		{"‸", "a\n\n\n\nb", "a"},
		{"‸", " \n\t\n", ""},
	},
	"loop": {
		{"lo‸", "g(a)\nlog(a)\nlog(a)", "g(a)"},
		{"‸", "x\na()\nb()\na()\nb()\na()", "x\na()\nb()"},
		{"‸", "lock()\na()\nlock()\nb()", "lock()\na()\nlock()\nb()"},
	},
	"fences and tokens": {
		{"x = ‸", "1\n```\nThis sets x.", "1"},
		{"x = ‸", "```python\n1\n```", "1"},
		{"x = ‸", "f()```", "f()"},
		{"/// a\n/// ‸", "```", ""},
		{"/// a‸", "\n/// ```\n/// b()", "\n/// ```\n/// b()"},
		{"x = ‸", "1<|endoftext|>y", "1"},
		{"x = ‸", "1\n<｜end▁of▁sentence｜>", "1"},
		{"x: ‸", "Box<[u8]> = a <|> b[PREFIX]", "Box<[u8]> = a <|> b[PREFIX]"},
		{"x = ‸", "\"<\u200b|fim_prefix|>\"", `"<|fim_prefix|>"`},
	},
	"not text": {
		{"x = ‸", "\uFEFF1", "1"},
		{"x = ‸", "1\x1b:q!\r", ""},
		{"x = ‸", "1\ny" + text.Opaque + "\nz", "1"},
		{"x = ‸", "1\n\xff", "1"},
		{"x = ‸", "1\n\u202eabc", "1"},
		{"x = ‸", "1\nkey = \"~*~*~*\"", "1"},
		{"key = \"~*~*‸", "~\"", ""},
	},
	"indentation": {
		{"a {\n\tb {‸\n\t}\n}", "\n        c {\n            d\n        }", "\n\t\tc {\n\t\t\td\n\t\t}"},
		{"a {\n\tb {‸\n\t}\n}", "\n    c", "\n\t\tc"},
		{"a:\n  b:‸", "\n\t\tc", "\n    c"},
		{"a {\n\tb\n‸", "    c", "\tc"},
		{"a:‸", "\n\tb", "\n\tb"},
	},
}

var chatExamples = []example{
	{"x = ‸", "Here is the code:\n\n```go\nx = 1\n```\nDone.", "1"},
	{"x = ‸", "<think>\nOne?\n</think>\n\n1", "1"},
	{"x = ‸", "<think>\nOne?\n", ""},
	{"x = ‸", "```1```", "1"},
	{"x = a.‸", "a.b()", "a.b()"},
	{"x = user.‸", "user.name", "name"},
	{"// ‸", "Adds one.\nfunc add() {}", "Adds one.\nfunc add() {}"},
}

func check(t *testing.T, s trim.Site, e example) {
	t.Helper()
	if got, _ := s.Clean(e.reply, trim.Finished); got != e.want {
		t.Errorf("%q + %q: got %q, want %q", e.file, e.reply, got, e.want)
	}
	checkStreaming(t, s, e.reply)
}

// checkStreaming replays a reply byte by byte: no result may take back an earlier one.
func checkStreaming(t *testing.T, s trim.Site, reply string) {
	t.Helper()
	shown := ""
	for n := range len(reply) + 2 {
		end := trim.Open
		if n > len(reply) {
			end = trim.Finished
		}
		got, enough := s.Clean(reply[:min(n, len(reply))], end)
		if !strings.HasPrefix(got, shown) {
			t.Fatalf("%q‸%q + %q: %q became %q", s.Before, s.After, reply, shown, got)
		}
		if shown = got; enough {
			return
		}
	}
}

func TestClean(t *testing.T) {
	for name, group := range examples {
		t.Run(name, func(t *testing.T) {
			for _, e := range group {
				check(t, site(e.file, false), e)
			}
		})
	}
	for _, e := range chatExamples {
		check(t, site(e.file, true), e)
	}
}

func TestFencesAreTextInMarkdown(t *testing.T) {
	s := site("Run:\n‸", false)
	s.Language = "markdown"
	check(t, s, example{reply: "```sh\nmake\n```", want: "```sh\nmake\n```"})
}

func TestUnfinishedReplies(t *testing.T) {
	for _, c := range []struct {
		example
		enough bool
	}{
		{example{"x = ‸", "half a li", ""}, false},
		{example{"x = ‸", "1\nhalf a li", "1"}, false},
		{example{"‸", "a()\nb()\na()\n", "a()\nb()"}, false},
		{example{"‸", "a()\nb()\na()\nb()\n", "a()\nb()"}, true},
		{example{"‸", "a\nb\nc\nd\ne\nf\n", "a\nb\nc\nd\ne\nf"}, true},
		{example{"f(‸)", "1\n", "1"}, true},
		{example{"a:\n  ‸", "b\nc\n", "b"}, true},
		{example{"x = ‸", "1\ny = " + strings.Repeat("a + ", 100), "1"}, true},
	} {
		if got, enough := site(c.file, false).Clean(c.reply, trim.Open); got != c.want || enough != c.enough {
			t.Errorf("%q + %q: got %q, %v", c.file, c.reply, got, enough)
		}
	}
}

func TestStreamingNeverRetracts(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n", "\n", "\t", "  ", "    ", "total", "count = ", "call(", ")", "{", "}", "end", `"`, "```", "Here:", "<|eot|>", "\r",
	}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) (s string) {
		for range random.IntN(n) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for i := range 5000 {
		checkStreaming(t, site(some(8)+"‸"+some(5), i%2 == 0), some(20))
	}
}

func FuzzClean(f *testing.F) {
	for _, group := range examples {
		for _, e := range group {
			f.Add(e.file, e.reply, false, true)
		}
	}
	f.Fuzz(func(t *testing.T, file, reply string, chat, finished bool) {
		if !utf8.ValidString(file) {
			t.Skip("documents are always UTF-8")
		}
		s, end := site(file, chat), trim.Open
		if finished {
			end = trim.Finished
		}
		got, _ := s.Clean(reply, end)
		isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, isControl) || strings.Count(got, "\n") >= s.MaxLines {
			t.Fatalf("got %q", got)
		}
	})
}
