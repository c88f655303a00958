package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func randomText(rng *rand.Rand, pieces int) string {
	alphabet := []string{"a", "bc", " ", "\n", "\n\n", "ж", "з", "😀", "\t"}
	var out strings.Builder
	for range pieces {
		out.WriteString(alphabet[rng.IntN(len(alphabet))])
	}
	return out.String()
}

func checkBalanced(t *testing.T, n *node) {
	t.Helper()
	if n == nil || n.height == 0 {
		return
	}
	if tilt := n.left.height - n.right.height; tilt < -1 || tilt > 1 {
		t.Fatalf("subtree heights differ by %d", tilt)
	}
	checkBalanced(t, n.left)
	checkBalanced(t, n.right)
}

func TestDocAgreesWithAStringUnderRandomEdits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	want := randomText(rng, 9000)
	doc := New(want)
	for range 1500 {
		reach := []int{3, 100, 6000}[rng.IntN(3)]
		start := rng.IntN(len(want) + 1)
		edit := Edit{Start: start, End: min(start+rng.IntN(reach), len(want)), Text: randomText(rng, rng.IntN(reach)/2)}
		before, earlier := doc, want
		doc, want = doc.Apply(edit), want[:edit.Start]+edit.Text+want[edit.End:]
		if doc.String() != want || before.String() != earlier {
			t.Fatalf("text differs after %+v", edit)
		}
		lines := strings.Split(want, "\n")
		line, offset := rng.IntN(len(lines)), rng.IntN(len(want)+1)
		if doc.Lines() != len(lines) || doc.Line(line) != lines[line] || doc.LineAt(offset) != strings.Count(want[:offset], "\n") {
			t.Fatalf("line %d or offset %d differs after %+v", line, offset, edit)
		}
		checkBalanced(t, doc.root)
	}
}

func TestDocClampsItsArguments(t *testing.T) {
	doc := New("ab\ncd")
	if got := doc.Slice(-4, 99); got != "ab\ncd" {
		t.Errorf("Slice = %q", got)
	}
	if got := doc.Apply(Edit{Start: 4, End: 99, Text: "x"}).String(); got != "ab\ncx" {
		t.Errorf("Apply = %q", got)
	}
	if doc.Line(7) != "" || doc.LineAt(99) != 1 || (Doc{}).Line(0) != "" {
		t.Error("lines past the end are not empty")
	}
}

func TestMinimalKeepsTheResultAndWholeRunes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		doc, want := New(randomText(rng, rng.IntN(5))), randomText(rng, rng.IntN(5))
		edit := Edit{End: doc.Len(), Text: want}.Minimal(doc)
		if doc.Apply(edit).String() != want || !utf8.ValidString(edit.Text) || !utf8.ValidString(doc.Slice(edit.Start, edit.End)) {
			t.Fatalf("%q to %q gave %+v", doc, want, edit)
		}
	}
}

// BenchmarkKeystroke shows that a key costs about the same in a file 200 times larger.
func BenchmarkKeystroke(b *testing.B) {
	for name, lines := range map[string]int{"500": 500, "100000": 100_000} {
		b.Run(name, func(b *testing.B) {
			doc := New(strings.Repeat("total = price(item, count)\n", lines))
			for b.Loop() {
				doc.Apply(Insert(doc.LineEnd(lines/2), "x"))
			}
		})
	}
}
