package replay

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"snek/server/internal/text"
)

const recording = `{"startContent":"é;","txns":[
	{"patches":[[1,0,"😀"]]}, {"patches":[[2,0,"x"]]}, {"patches":[[2,1,""]]}, {"patches":[[2,0,"y"]]},
	{"patches":[[0,1,"pasted"]]}]}`

func TestTraceCountsCodePointsAndFoldsTypos(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	fmt.Fprint(zip, recording)
	if err := zip.Close(); err != nil {
		t.Fatal(err)
	}
	want := []Step{{text.Insert(2, "😀y"), true}, {text.Edit{End: 2, Text: "pasted"}, false}}
	for _, raw := range []string{recording, packed.String(), "\uFEFF" + strings.ReplaceAll(recording, "\n", "\r\n")} {
		if trace, err := ParseTrace([]byte(raw)); err != nil || !slices.Equal(trace.Steps, want) {
			t.Errorf("got %+v, %v", trace.Steps, err)
		}
	}
}

func TestBadTraceNamesTheCause(t *testing.T) {
	for raw, want := range map[string]string{
		`{}`:       "not a trace",
		"\x1f\x8b": "gzip",
		`{"startContent":"é","txns":[{"patches":[[2,0,"a"]]}]}`: "transaction 0",
		`{"txns":[{"patches":[[0,-1,"a"]]}]}`:                   "transaction 0",
	} {
		if _, err := ParseTrace([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", raw, err)
		}
	}
}

func FuzzParseTrace(f *testing.F) {
	f.Add([]byte(recording))
	f.Fuzz(func(t *testing.T, raw []byte) {
		trace, _ := ParseTrace(raw)
		size := len(trace.Start)
		for _, step := range trace.Steps {
			if step.Start < 0 || step.Start > step.End || step.End > size {
				t.Fatalf("%+v lies outside %d bytes", step, size)
			}
			size += step.Growth()
		}
	})
}

func TestSampleIsSpreadOverTheTrace(t *testing.T) {
	trace := Retyping(strings.Repeat("0123456789\n", 1000))
	for size, want := range map[int]int{0: 10_000, 400: 400, 6000: 6000, 20_000: 10_000} {
		if _, total := trace.sample(size); total != want {
			t.Errorf("a sample of %d holds %d", size, total)
		}
	}
	scored, _ := trace.sample(400)
	for quarter := range slices.Chunk(scored, 250) {
		if !slices.Contains(quarter, true) {
			t.Error("a quarter of the trace is left out")
		}
	}
}

func TestOnlyAnExactEditIsRight(t *testing.T) {
	before := "a\nb\nc\nd\n"
	doc, left := text.New(before), LineChanges(before, "A\nB\nc\nd\ne\n")
	for edit, want := range map[text.Edit][2]int{
		{Start: 2, End: 3, Text: "B"}:    {1, 1},
		{Start: 0, End: 3, Text: "A\nB"}: {0, 2},
		{Start: 7, End: 7, Text: "\ne"}:  {2, 1},
		{Start: 2, End: 3, Text: "BB"}:   {0, 0},
	} {
		if from, count := MadeBy(doc, []text.Edit{edit}, left); [2]int{from, count} != want {
			t.Errorf("%+v makes %d changes from %d", edit, count, from)
		}
	}
}
