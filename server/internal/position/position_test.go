package position

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"snek/server/internal/text"
)

func TestPositionsAreClampedToTheirLineAndRune(t *testing.T) {
	doc := text.New("a😀ж\nb")
	for _, c := range []struct {
		units Encoding
		at    Position
		want  int
	}{
		{UTF8, Position{0, 5}, 5},
		{UTF16, Position{0, 3}, 5},
		{UTF32, Position{0, 2}, 5},
		{UTF8, Position{0, 3}, 1},
		{UTF16, Position{0, 2}, 1},
		{UTF8, Position{0, 99}, 7},
		{UTF16, Position{0, 99}, 7},
		{UTF16, Position{1, -1}, 8},
		{UTF8, Position{7, 0}, 9},
	} {
		if got := c.units.Offset(doc, c.at); got != c.want {
			t.Errorf("%s %v: got %d, want %d", c.units, c.at, got, c.want)
		}
	}
}

func FuzzPositions(f *testing.F) {
	f.Add("a😀ж\n\nb語", 0, 2)
	f.Add(strings.Repeat("😀", 301), 0, 301) // The rope cuts this inside a rune.
	f.Fuzz(func(t *testing.T, content string, line, character int) {
		content = strings.ToValidUTF8(content, text.Opaque)
		doc := text.New(content)
		for units, count := range map[Encoding]func(string) int{
			UTF8:  func(s string) int { return len(s) },
			UTF16: func(s string) int { return len(utf16.Encode([]rune(s))) },
			UTF32: utf8.RuneCountInString,
		} {
			if at := units.Offset(doc, Position{line, character}); at < 0 || at > len(content) || !utf8.ValidString(content[:at]) {
				t.Fatalf("%s: %d:%d gave offset %d", units, line, character, at)
			}
			for at := range content + " " {
				before := content[:at]
				want := Position{strings.Count(before, "\n"), count(before[strings.LastIndexByte(before, '\n')+1:])}
				if got, back := units.Position(doc, at), units.Offset(doc, want); got != want || back != at {
					t.Fatalf("%s: offset %d is %v, want %v, which is offset %d", units, at, got, want, back)
				}
			}
		}
	})
}
