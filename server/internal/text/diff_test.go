package text_test

import (
	"slices"
	"strings"
	"testing"

	"snek/server/internal/text"
)

func TestHunksAreTheWholeLinesThatChange(t *testing.T) {
	doc := text.New("one\ntwo\nthree\nfour")
	got := text.Edit{Start: 1, End: 15, Text: "NE\ntwo\nthree\nnew\nf"}.Hunks(doc)
	if want := []text.Edit{{End: 4, Text: "oNE\n"}, text.Insert(14, "new\n")}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzHunks(f *testing.F) {
	f.Add("a\n", "b\nж\n\nc", "ж\r\nb\n", "\nd")
	f.Add("", strings.Repeat("a\nb\n", 200), strings.Repeat("b\nc\na\n", 200), "")
	f.Fuzz(func(t *testing.T, before, old, updated, after string) {
		doc := text.New(before + old + after)
		hunks := text.Edit{Start: len(before), End: len(before + old), Text: updated}.Hunks(doc)
		apart, combined := doc.Apply(hunks...).String(), doc.Apply(text.Combine(doc, hunks)).String()
		if want := before + updated + after; apart != want || combined != want {
			t.Errorf("%+v gives %q, combined %q, want %q", hunks, apart, combined, want)
		}
	})
}
