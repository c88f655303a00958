package screen

import (
	"fmt"
	"strings"
	"testing"
)

func show(cols, rows int, stream string) *Screen {
	s := New(cols, rows, func(string) {})
	_, _ = s.Write([]byte(stream))
	return s
}

func TestVisibleText(t *testing.T) {
	for name, c := range map[string]struct{ stream, want string }{
		"colours":                  {"\x1b[1;38:2::1:2:3mred\x1b[m", "red"},
		"progress bar":             {"10%\r50%\r\x1b[Kok", "ok"},
		"two-line progress":        {"a 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2", "a 2\nb 2"},
		"wrapping":                 {"0123456789ab", "0123456789\nab"},
		"a full row":               {"0123456789\r\nab", "0123456789\nab"},
		"no wrapping":              {"\x1b[?7l0123456789ab", "012345678b"},
		"tabs":                     {"a\tb\t\tc", "a       bc"},
		"wide at the edge":         {"012345678本", "012345678\n本"},
		"half a wide character":    {"本本\x1b[2Gx", " x本"},
		"combining mark":           {"e\u0301x\x1b[2Gy", "e\u0301y"},
		"joined emoji":             {"👩\u200d💻x\x1b[3Gy", "👩\u200d💻y"},
		"broken character":         {"a\xe2\x1b[mb\xffc", "a\uFFFDb\uFFFDc"},
		"insert and delete":        {"abcd\x1b[2G\x1b[2@x\x1b[P", "axbcd"},
		"insert mode":              {"abc\r\x1b[4hx", "xabc"},
		"erase characters":         {"abcd\r\x1b[2X", "  cd"},
		"repeat":                   {"a\x1b[3b", "aaaa"},
		"scrolling region":         {"a\r\nb\r\nc\r\nd\x1b[2;3r\x1b[3H\nx", "a\nc\nx\nd"},
		"region beyond the screen": {"a\x1b[2;99r\x1b[99S\x1b[99T", "a"},
		"reverse index":            {"a\x1bM\rb", "b\na"},
		"alternate screen":         {"a\x1b[?1049h\x1b[Hpager", "pager"},
		"back from it":             {"a\x1b[?1049h\x1b[3Hpager\x1b[?1049lb", "ab"},
		"queries and images":       {"a\x1b[6n\x1b[c\x1b_G本\x1b\\\x1bPq本\x1b\\b", "ab"},
		"keyboard protocol":        {"a\x1b[>1u\x1b[?u\x1b[>4;1mb", "ab"},
		"unterminated command":     {"\x1b]0;title\x1b[mok", "ok"},
	} {
		if got := show(10, 4, c.stream).Visible(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnUnterminatedSequenceEnds(t *testing.T) {
	for _, start := range []string{"\x1b]0;", "\x1bPq", "\x1b_", "\x1b["} {
		if got := show(10, 4, start+strings.Repeat("1", maxSequence)+"\r\nok").Visible(); !strings.HasSuffix(got, "\nok") {
			t.Errorf("%q: the screen is %q", start, got)
		}
	}
}

func TestScrollbackJoinsWrappedRowsAndKeepsItsLimits(t *testing.T) {
	if text, rows := show(4, 1, "abc def\r\nx\r\n").Scrollback(); text != "abc def\nx" || rows != 3 {
		t.Errorf("got %q in %d rows", text, rows)
	}
	if text, rows := show(80, 1, strings.Repeat("x\r\n", 3*MaxScrollbackRows)+"last\r\n").Scrollback(); rows != MaxScrollbackRows || !strings.HasSuffix(text, "x\nlast") {
		t.Errorf("%d short rows are kept", rows)
	}
	if text, _ := show(MaxCols, 1, strings.Repeat("x", 3*MaxScrollbackBytes)).Scrollback(); len(text) != MaxScrollbackBytes {
		t.Errorf("%d bytes of long rows are kept", len(text))
	}
}

func TestResizeLosesNoText(t *testing.T) {
	const text = "one 本本本 two three four"
	for cols := 2; cols < 30; cols++ {
		s := show(10, 4, text+"\r\n$ ")
		s.Resize(cols, 3, nil)
		s.Resize(12, 5, nil)
		_, _ = s.Write([]byte("ls"))
		if got, _, _ := s.Span(true); got != text+"\n$ ls" {
			t.Errorf("through %d columns: %q", cols, got)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for name, format := range map[string]string{
		"plain":    "line %d of a build that prints a great deal of ordinary text\r\n",
		"coloured": "\x1b[1;32mline\x1b[0m %d of a \x1b[31mbuild\x1b[0m that prints ordinary text\r\n",
		"wide":     "第%d行：日本語のテキストをたくさん出力するビルド\r\n",
		"short":    "%d\r\n",
	} {
		var stream []byte
		for i := range 10_000 {
			stream = fmt.Appendf(stream, format, i)
		}
		b.Run(name, func(b *testing.B) {
			s := show(120, 40, "")
			b.SetBytes(int64(len(stream)))
			for b.Loop() {
				_, _ = s.Write(stream)
			}
		})
	}
}
