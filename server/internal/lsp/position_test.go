package lsp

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
		units encoding
		at    Position
		want  int
	}{
		{utf8Units, Position{0, 5}, 5},
		{utf16Units, Position{0, 3}, 5},
		{utf32Units, Position{0, 2}, 5},
		{utf8Units, Position{0, 3}, 1},
		{utf16Units, Position{0, 2}, 1},
		{utf8Units, Position{0, 99}, 7},
		{utf16Units, Position{0, 99}, 7},
		{utf16Units, Position{1, -1}, 8},
		{utf8Units, Position{7, 0}, 9},
	} {
		if got := c.units.offset(doc, c.at); got != c.want {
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
		for units, count := range map[encoding]func(string) int{
			utf8Units:  func(s string) int { return len(s) },
			utf16Units: func(s string) int { return len(utf16.Encode([]rune(s))) },
			utf32Units: utf8.RuneCountInString,
		} {
			if at := units.offset(doc, Position{line, character}); at < 0 || at > len(content) || !utf8.ValidString(content[:at]) {
				t.Fatalf("%s: %d:%d gave offset %d", units, line, character, at)
			}
			for at := range content + " " {
				before := content[:at]
				want := Position{strings.Count(before, "\n"), count(before[strings.LastIndexByte(before, '\n')+1:])}
				if got, back := units.position(doc, at), units.offset(doc, want); got != want || back != at {
					t.Fatalf("%s: offset %d is %v, want %v, which is offset %d", units, at, got, want, back)
				}
			}
		}
	})
}
