package stage_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"snek/server/internal/stage"
	"snek/server/internal/text"
)

func refine(old, updated string) []text.Edit {
	return stage.Refine(text.New(old), []text.Edit{{End: len(old), Text: updated}})
}

// marked writes edits into their text as [-removed-]{+added+}.
func marked(old string, edits []text.Edit) string {
	doc, marks := text.New(old), slices.Clone(edits)
	for i, edit := range edits {
		marks[i].Text = strings.NewReplacer("[--]", "", "{++}", "").Replace("[-" + old[edit.Start:edit.End] + "-]{+" + edit.Text + "+}")
	}
	return doc.Apply(marks...).String()
}

func TestRefineShowsTheSmallestReadableChange(t *testing.T) {
	for _, c := range []struct{ name, old, updated, want string }{
		{"nothing", "a\nb\n", "a\nb\n", "a\nb\n"},
		{"a word", "f(user, 1)\n", "f(owner, 1)\n", "f([-user-]{+owner+}, 1)\n"},
		{"a word that grows", "f(user)\n", "f(user_id)\n", "f(user{+_id+})\n"},
		{"a word that shrinks", "get_all_users()\n", "get_users()\n", "get_[-all_-]users()\n"},
		{"an argument", "f(a)\n", "f(a, b)\n", "f(a{+, b+})\n"},
		{"an addition that could slide", "n = 0\n", "n = start or 0\n", "n = {+start or +}0\n"},
		{"two places", "x = x + 1\n", "y = y + 1\n", "[-x-]{+y+} = [-x-]{+y+} + 1\n"},
		{"neighbouring words", "say old words\n", "say new text\n", "say [-old words-]{+new text+}\n"},
		{"indentation", "a\nb\n", "a\n\tb\n", "a\n{+\t+}b\n"},
		{"a new line", "a\nc\n", "a\nb\nc\n", "a\n{+b\n+}c\n"},
		{"a deleted line", "a\nb\nc\n", "a\nc\n", "a\n[-b\n-]c\n"},
		{"a new line above a changed one", "call(one)\n", "prepare()\ncall(one, two)\n", "{+prepare()\n+}call(one{+, two+})\n"},
		{"unlike lines", "alpha\nbeta\n", "one\n", "[-alpha\nbeta\n-]{+one\n+}"},
		{"an emoji", "s = '😀'\n", "s = '😁'\n", "s = '[-😀-]{+😁+}'\n"},
		{"a combining mark", "cafe = 1\n", "cafe\u0301 = 1\n", "[-cafe-]{+cafe\u0301+} = 1\n"},
	} {
		if got := marked(c.old, refine(c.old, c.updated)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCutGroupsByProximityAndPutsTheNearestVisibleStageFirst(t *testing.T) {
	doc := text.New(strings.Repeat("line\n", 100))
	for _, c := range []struct {
		name   string
		lines  []int
		cursor int
		view   stage.Viewport
		want   string
	}{
		{"one line between", []int{10, 12, 15}, 0, stage.Viewport{}, "[[10 12] [15]]"},
		{"nearest first", []int{10, 48, 60}, 50, stage.Viewport{}, "[[48] [60] [10]]"},
		{"below before above", []int{45, 55}, 50, stage.Viewport{}, "[[55] [45]]"},
		{"visible before near", []int{48, 65}, 50, stage.Viewport{Top: 50, Bottom: 70, Rows: 19}, "[[65] [48]]"},
		{"the screen's edge", []int{70, 71}, 50, stage.Viewport{Top: 50, Bottom: 70, Rows: 19}, "[[70] [71]]"},
	} {
		var edits []text.Edit
		for _, line := range c.lines {
			edits = append(edits, text.Insert(doc.LineEnd(line), "s"))
		}
		var got [][]int
		for _, s := range stage.Cut(doc, edits, doc.LineStart(c.cursor), c.view) {
			var lines []int
			for _, edit := range s {
				lines = append(lines, doc.LineAt(edit.Start))
			}
			got = append(got, lines)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestHeadFitsTheScreen(t *testing.T) {
	for _, c := range []struct{ name, old, updated, want string }{
		{"all of it", "a\n", "a\n1\n2\n", "a\n{+1\n2\n+}"},
		{"added lines", "a\n", "a\n1\n2\n3\n4\n5\n", "a\n{+1\n2\n3\n4\n+}"},
		{"deleted lines", "a\n1\n2\n3\n4\n5\n", "a\n", "a\n[-1\n2\n3\n4\n-]5\n"},
		{"replaced lines", "a\nb\nc\n", "1\n2\n3\n", "[-a\nb\n-]{+1\n2\n+}c\n"},
		{"changed lines", strings.Repeat("f(a)\n", 5), strings.Repeat("f(a2)\n", 5), strings.Repeat("f(a{+2+})\n", 4) + "f(a)\n"},
	} {
		if got := marked(c.old, stage.Stage(refine(c.old, c.updated)).Head(text.New(c.old), 4)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestNothingRemainsAfterAChangeThatIsNotTheStage(t *testing.T) {
	const old = "one(a)\n\n\ntwo(a)\n"
	before := text.New(old)
	stages := stage.Cut(before, refine(old, strings.ReplaceAll(old, "a", "b")), 0, stage.Viewport{})
	for _, after := range []string{"", "# one(a)\n\n\ntwo(a)\n", "one(b)\n\n\ntwo(a) # note\n", "one(b)\n\n\ntwo(c)\n"} {
		if left, ok := stage.Remaining(before, text.New(after), stages); ok {
			t.Errorf("%q leaves %+v", after, left)
		}
	}
}

func TestEditsFitWhereTheirLinesAreUnchanged(t *testing.T) {
	const old = "one\ntwo(a)"
	for other, want := range map[string]bool{old + "\n": true, "uno\ntwo(a)": true, "one\ntwa(a)": false, "zero\n" + old: false, "": false} {
		if got := stage.Fit(refine(old, "one\ntwo(b)"), text.New(old), text.New(other)); got != want {
			t.Errorf("%q: got %v", other, got)
		}
	}
}

var pieces = []string{"a", "b", "name", "other_name", "é", "e\u0301", "ж", "😀", "👩\u200d💻", "語", " ", " ", "\t", "(", ")", ", ", "\r", "\n", "\n", "\n", "\n"}

func randomText(r *rand.Rand, most int) []string {
	words := make([]string, r.IntN(most+1))
	for i := range words {
		words[i] = pieces[r.IntN(len(pieces))]
	}
	return words
}

// randomPair returns a text and the same with a few places rewritten.
func randomPair(r *rand.Rand) (old, updated string) {
	words := randomText(r, 120)
	old = strings.Join(words, "")
	for range r.IntN(7) {
		at := r.IntN(len(words) + 1)
		words = slices.Replace(words, at, min(at+r.IntN(1+r.IntN(30)), len(words)), randomText(r, r.IntN(30))...)
	}
	return old, strings.Join(words, "")
}

// somePart returns what one accept may take of a stage: all, a screenful, one edit, or that edit's start.
func somePart(r *rand.Rand, doc text.Doc, s stage.Stage) stage.Stage {
	switch first := s[0]; r.IntN(4) {
	case 0:
		return s.Head(doc, 1+r.IntN(5))
	case 1:
		return s[:1]
	case 2:
		if runes := []rune(first.Text); len(runes) > 0 {
			first.Text = string(runes[:1+r.IntN(len(runes))])
		}
		return stage.Stage{first}
	}
	return s
}

func acceptAll(t *testing.T, r *rand.Rand, old, updated string) {
	t.Helper()
	doc, edits := text.New(old), refine(old, updated)
	for steps := 0; len(edits) > 0; steps++ {
		end := 0
		for _, edit := range edits {
			if edit.IsEmpty() || edit.Start < end || !utf8.ValidString(edit.Text) || !utf8.ValidString(doc.Slice(edit.Start, edit.End)) {
				t.Fatalf("%q to %q: bad edit %+v of %q", old, updated, edit, doc)
			}
			end = edit.End
		}
		if got := doc.Apply(edits...).String(); got != updated || steps > len(old)+len(updated) {
			t.Fatalf("%q to %q: after %d accepts, %q is on its way to %q", old, updated, steps, doc, got)
		}
		top := r.IntN(doc.Lines())
		stages := stage.Cut(doc, edits, r.IntN(doc.Len()+1), stage.Viewport{Top: top, Bottom: top + 5, Rows: r.IntN(5)})
		r.Shuffle(len(stages), func(i, j int) { stages[i], stages[j] = stages[j], stages[i] })
		after := doc.Apply(somePart(r, doc, stages[0])...)
		left, ok := stage.Remaining(doc, after, stages)
		if !ok {
			t.Fatalf("%q to %q: the accept from %q to %q was not recognised", old, updated, doc, after)
		}
		doc, edits = after, left
	}
	if doc.String() != updated {
		t.Fatalf("%q to %q: got %q", old, updated, doc)
	}
}

func TestAcceptingAllStagesInAnyOrderAndAnyPartsGivesTheNewText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		old, updated := randomPair(r)
		acceptAll(t, r, old, updated)
	}
}

func FuzzStages(f *testing.F) {
	f.Add("f(a)\nb\n\n\nc", "g(a, ж)\n\n\nc\n", uint64(1))
	f.Fuzz(func(t *testing.T, old, updated string, seed uint64) {
		acceptAll(t, rand.New(rand.NewPCG(seed, 0)), strings.ToValidUTF8(old, text.Opaque), strings.ToValidUTF8(updated, text.Opaque))
	})
}
