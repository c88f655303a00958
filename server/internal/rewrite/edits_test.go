package rewrite

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

const functions = `func first() {
	one := compute(1)
	use(one)
}

func second() {
	two := compute(2)
	log(two)
	use(two)
}
`

func whole(content string, cursor int) Region {
	return Span(predict.Request{File: text.File{Doc: text.New(content)}, Cursor: cursor}, 0, len(content))
}

func after(r Region, edits []text.Edit) string { return r.file.Doc.Apply(edits...).String() }

func TestAReplyChangesOnlyWhatItMeansTo(t *testing.T) {
	changed := strings.Replace(functions, "compute(1)", "compute(0)", 1)
	lines := text.SplitLines(changed)
	upTo := func(n int) string { return strings.Join(lines[:n], "") }
	shorter := strings.Replace(functions, "\tlog(two)\n\tuse(two)\n", "", 1)
	for name, c := range map[string]struct{ reply, want string }{
		"a rewrite":                  {changed, changed},
		"with CRLF":                  {strings.ReplaceAll(changed, "\n", "\r\n"), changed},
		"with other blank edges":     {"\n" + changed + "\n\n", changed},
		"fenced, with prose":         {"Here:\n```go\n" + changed + "```\nEnjoy.", changed},
		"a closing fence only":       {changed + "```\nEnjoy.", changed},
		"a deletion before the end":  {shorter, shorter},
		"stops after a sure change":  {upTo(7), changed},
		"stops at an early bracket":  {upTo(4), changed},
		"stops at the change":        {upTo(2), functions},
		"only the changed line":      {lines[1], functions},
		"only the end":               {strings.Join(lines[5:], ""), functions},
		"an elision":                 {upTo(1) + "\t// ... existing code ...\n\tuse(two)\n}\n", functions},
		"a marker":                   {strings.Replace(changed, "(0)", "(<|fim_middle|>)", 1), functions},
		"control characters":         {strings.Replace(changed, "(0)", "(\x1b[0m)", 1), functions},
		"garbage of the same length": {strings.Repeat("lorem ipsum\n", 9) + "}\n", functions},
	} {
		if r := whole(functions, 0); after(r, r.Edits(c.reply)) != c.want {
			t.Errorf("%s: got\n%s", name, after(r, r.Edits(c.reply)))
		}
	}
}

func TestTheEndOfAFileKeepsItsForm(t *testing.T) {
	for _, c := range []struct{ content, reply, want string }{
		{"a = 1", "a = 12\n", "a = 12"},
		{"a = 1", "a = 1\nb = 2\n", "a = 1\nb = 2"},
		{"a = 1\n", "a = 1\nb = 2\n", "a = 1\nb = 2"},
		{"a = 1\n", "a = 1", "a = 1\n"},
		{"", "a = 1\n", "a = 1"},
	} {
		if r := whole(c.content, len(c.content)); after(r, r.Edits(c.reply)) != c.want {
			t.Errorf("%q and %q gave %q", c.content, c.reply, after(r, r.Edits(c.reply)))
		}
	}
}

func TestNeighbouringLinesAreSeparateEdits(t *testing.T) {
	r := whole("a = 1\nb = "+text.Opaque+"\nc = 3\n", 0)
	if got := r.Edits("a = 2\nb = ?\nc = 3\n"); !slices.Equal(got, []text.Edit{{Start: 4, End: 5, Text: "2"}, {Start: 10, End: 11, Text: "?"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnEditComesEarlyOnceTheModelCopiesAgain(t *testing.T) {
	r := whole(functions, 0)
	lines := text.SplitLines(strings.Replace(functions, "compute(1)", "compute(0)", 1))
	for n, want := range []int{0, 0, 0, 0, 1, 1, 1, 1, 1, 1} {
		if got := r.EarlyEdits(strings.Join(lines[:n], "") + lines[n][:1]); len(got) != want {
			t.Errorf("after %d lines: got %+v", n, got)
		}
	}
}

// randomRewrite returns code-like lines, and the same with some changed, added or deleted away from both ends.
func randomRewrite(random *rand.Rand) (old, updated string) {
	for n, lines := 0, 8+random.IntN(20); n < lines; n++ {
		line := []string{"}\n", "\n", "\tend\n", ""}[min(random.IntN(10), 3)]
		edge := n == 0 || n == lines-1
		if line == "" || edge {
			line = fmt.Sprintf("\tvalue%d := compute(ж%d)\n", n, n)
		}
		old += line
		switch choice := random.IntN(24); {
		case edge || choice > 2:
			updated += line
		case choice == 0:
			updated += "x" + line
		case choice == 1:
			updated += line + "\tadded()\n"
		}
	}
	return old, updated
}

func TestAWholeReplyIsAppliedAndNoStartOfOneDeletesALine(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		old, updated := randomRewrite(random)
		r := whole(old, 0)
		if got := after(r, r.Edits(updated)); got != updated {
			t.Fatalf("from\n%s\ngot\n%s\nwant\n%s", old, got, updated)
		}
		for cut := 0; cut < len(updated); cut += 1 + random.IntN(9) {
			if got := after(r, r.EarlyEdits(updated[:cut])); filled(text.SplitLines(got)) < filled(text.SplitLines(old)) {
				t.Fatalf("early edits to\n%s\nfrom\n%s\ngave\n%s", old, updated[:cut], got)
			}
			// A reply that only claims to be finished may delete what it skipped, but not what it never reached.
			got := after(r, r.Edits(updated[:cut]))
			for line := range strings.Lines(updated) {
				if strings.HasPrefix(line, "\tvalue") && !strings.Contains(got, line) {
					t.Fatalf("edits to\n%s\nfrom\n%s\ngave\n%s", old, updated[:cut], got)
				}
			}
		}
	}
}

func FuzzEdits(f *testing.F) {
	f.Add(functions, "```\n"+functions[:40], 5, 200)
	f.Add("key = 'AKIA"+"Q7ZP3XK9M2TW5VBN'\nж", "key = '~*'\nж\n", 30, 100)
	f.Fuzz(func(t *testing.T, content, reply string, cursor, room int) {
		if cursor < 0 || cursor > len(content) || !utf8.ValidString(content[:cursor]) || !utf8.ValidString(content) || room < 48 || room > 4000 {
			t.Skip()
		}
		r := Around(predict.Request{File: text.File{Doc: text.New(content)}, Cursor: cursor}, 20, room)
		for _, edits := range [][]text.Edit{r.Edits(reply), r.EarlyEdits(reply), r.Replace(reply)} {
			end := r.Start
			for _, e := range edits {
				if e.Start < end || e.End < e.Start || e.End > r.End || privacy.HasMask(e.Text) || content[e.Start:e.End] != r.Text[e.Start-r.Start:e.End-r.Start] {
					t.Fatalf("got %+v", edits)
				}
				end = e.End
			}
			if !utf8.ValidString(after(r, edits)) {
				t.Fatalf("%+v splits a character", edits)
			}
		}
		if edits := r.Edits(r.Shown("")); len(edits) > 0 {
			t.Fatalf("a copy gave %+v", edits)
		}
	})
}
