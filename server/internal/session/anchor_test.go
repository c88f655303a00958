package session

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// marked reads lines separated by spaces, with the span between [ and ].
func marked(s string) (lines []string, at span) {
	for word := range strings.FieldsSeq(s) {
		if strings.HasPrefix(word, "[") {
			at.start = len(lines)
		}
		if lines = append(lines, strings.ReplaceAll(strings.Trim(word, "[]"), "_", " ")); strings.HasSuffix(word, "]") {
			at.end = len(lines)
		}
	}
	return lines, at
}

func TestAPinFollowsItsCode(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		// running is set where only a daemon that saw the earlier file can tell.
		running bool
	}{
		"lines above":             {before: "a [b c] d", after: "x y a [b c] d"},
		"lines removed above":     {before: "a x [b c] d", after: "[b c] d"},
		"a twin of its first one": {before: "a [@ b] d", after: "a @ x [@ b] d"},
		"moved":                   {before: "[a b] c d e", after: "c d e [a b]"},
		"grown and moved":         {before: "a [b c d] e", after: "x a [b c y d] e"},
		"edited and moved":        {before: "a [b c d] e", after: "x a [B c d] e"},
		"indented":                {before: "a [b c] d", after: "a x [__b __c] d"},
		"rewritten":               {before: "a [b c] d", after: "A [B C] D E"},
		"deleted":                 {before: "a [b c] d e f", after: "a [d e] f"},
		"one line edited, moved":  {before: "a [b] c", after: "x y a [B] c", running: true},
		"the second of two":       {before: "a r b [r] c", after: "x y a r b [r] c", running: true},
		"edited beside its twin":  {before: "a [r] b r c", after: "a [R] b r c", running: true},
	} {
		before, was := marked(c.before)
		after, want := marked(c.after)
		e := entry{StartLine: count(was.start), EndLine: count(was.end), Code: strings.Join(was.of(before), "\r\n")}
		if got := (place{}).next(e, &source{lines: before}).next(e, &source{lines: after}).span; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if got := (place{}).next(e, &source{lines: after}).span; got != want && !c.running {
			t.Errorf("%s, after a restart: got %v, want %v", name, got, want)
		}
	}
}

func TestAPinReturnsWithItsCode(t *testing.T) {
	lines, was := marked("a b [c d] e")
	other, _ := marked("p q r s e t")
	e, at := entry{StartLine: count(was.start), EndLine: count(was.end)}, place{}
	for _, version := range [][]string{lines, other, nil, append([]string{"x"}, lines...)} {
		at = at.next(e, &source{lines: version})
	}
	if want := (span{3, 5}); at.span != want {
		t.Errorf("got %v, want %v", at.span, want)
	}
}

func TestEditsAroundAPinNeverChangeIt(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	filler := func() (lines []string) {
		for range random.IntN(300) {
			lines = append(lines, []string{"", "}", "\treturn nil", fmt.Sprint("line ", random.IntN(500))}[random.IntN(4)])
		}
		return lines
	}
	code := []string{"", "func pinned() error {", "\treturn nil", "}"}
	e, at := entry{EndLine: count(len(code))}, place{}
	at = at.next(e, &source{lines: code})
	for range 200 {
		above := filler()
		if at = at.next(e, &source{lines: slices.Concat(above, code, filler())}); at.span != (span{len(above), len(above) + len(code)}) {
			t.Fatalf("got %v with %d lines above", at.span, len(above))
		}
	}
}

func FuzzFollow(f *testing.F) {
	f.Add("a\nb\nc\n", "x\na\nb\n", "b\nc", uint8(1), uint8(1))
	f.Fuzz(func(t *testing.T, before, after, code string, start, length uint8) {
		e, at := entry{StartLine: count(start), EndLine: count(start) + count(length) + 1, Code: code}, place{}
		for _, version := range []string{before, after, before} {
			src := &source{lines: splitLines(version)}
			at = at.next(e, src)
			var state PinState
			if state.fill(src, at.span); at.start < 0 || at.end <= at.start || state.Code == "" && state.Problem == nil {
				t.Fatalf("span %v gives %+v", at.span, state)
			}
		}
	})
}
