package ignore

import (
	"strings"
	"testing"
)

// The git package compares these rules with git's on random patterns.
func TestMatches(t *testing.T) {
	for _, c := range []struct{ patterns, yes, no string }{
		{"*.log", "a.log x/a.log a.log/b", "a.logs log"},
		{"/build", "build build/a", "x/build"},
		{"out/", "out/a x/out/a out/", "out x/out"},
		{"a/**/z", "a/z a/b/c/z", "x/a/z a/bz"},
		{"a/**", "a/b a/b/c", "a"},
		{"*.log\n!keep.log", "a.log", "keep.log"},
		{"out/\n!out/keep", "out/keep", "keep"},
		{"#a\n\\#b\n\\!c", "#b !c", "#a c"},
		{"a  \r\nb\r", "a b", "c"},
		{"{a,b}", "{a,b}", "a b"},
		{"[[:digit:]][!x]ж?", "1yжz", "1xжz ayжz"},
		{"[a\nb\\\n!\n/", "", "[a a b"},
	} {
		list := Parse(strings.Split(c.patterns, "\n"))
		for want, paths := range map[bool]string{true: c.yes, false: c.no} {
			for path := range strings.FieldsSeq(paths) {
				if list.Matches(path) != want {
					t.Errorf("%q on %q: want %v", c.patterns, path, want)
				}
			}
		}
	}
}

func FuzzLastPatternDecides(f *testing.F) {
	f.Add("a/**/[!b-d]*\\ \n!x/", "a/e/f ")
	f.Fuzz(func(t *testing.T, patterns, path string) {
		lines := strings.Split(patterns, "\n")
		Parse(lines).Matches(path)
		if Parse(append(lines, "!*")).Matches(path) {
			t.Errorf("%q is matched after a final !*", path)
		}
	})
}
