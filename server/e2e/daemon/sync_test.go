package daemon_test

import (
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

func at(line, character int) lspclient.Position {
	return lspclient.Position{Line: line, Character: character}
}

// wantCopy checks the daemon's copy of a document, by what the model is shown at its end.
func wantCopy(t *testing.T, model *harness.Model, doc *harness.Document, text string) {
	t.Helper()
	doc.Cursor = at(strings.Count(text, "\n"), len(text)) // LSP clamps the character to the line.
	doc.Inline()
	requests := model.Requests()
	if len(requests) == 0 {
		t.Fatal("the model was not asked")
	}
	want(t, "the daemon's copy", requests[len(requests)-1].BeforeCursor(), text)
}

func TestPositionsCountInTheNegotiatedEncoding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		offered []string
		chosen  string
		column  int
	}{
		"nothing offered": {nil, "utf-16", 2},
		"only UTF-16":     {[]string{"utf-16"}, "utf-16", 2},
		"UTF-8":           {[]string{"utf-8", "utf-16"}, "utf-8", 4},
		"only UTF-32":     {[]string{"utf-32"}, "utf-32", 1},
	} {
		t.Run(name, func(t *testing.T) {
			box, model := start(t, harness.Knows("😀y‸_then"))
			client := box.Dial().Greet(lspclient.Hello{Encodings: c.offered})
			want[any](t, "encoding", client.Capabilities["positionEncoding"], c.chosen)
			doc := client.Open("main.py", "😀x")
			doc.Change(lspclient.Insertion(at(0, c.column), "y"))
			wantCopy(t, model, doc, "😀yx")

			doc.Change(lspclient.Change{Range: &lspclient.Range{Start: at(0, c.column+1), End: at(0, c.column+2)}})
			doc.Cursor = at(0, c.column+1)
			want(t, "suggestion", doc.Inline(), "_then")
		})
	}
}

func TestFullAndIncrementalChangesApplyInOrder(t *testing.T) {
	box, model := start(t, mockmodel.Always(""))
	doc := box.Connect().Open("main.py", "one\ntwo\nthree")
	doc.Change(
		lspclient.Change{Range: &lspclient.Range{Start: at(0, 2), End: at(2, 1)}, Text: "-\n-"},
		lspclient.Insertion(at(1, 1), "+"),
	)
	wantCopy(t, model, doc, "on-\n-+hree")
	doc.Change(lspclient.Change{Text: "whole"}, lspclient.Insertion(at(0, 5), " text"))
	wantCopy(t, model, doc, "whole text")
}

func TestABurstOfChangesKeepsItsOrder(t *testing.T) {
	box, model := start(t, mockmodel.Always(""))
	doc := box.Connect().Open("main.py", "")
	typed := strings.Repeat("the quick brown fox\n", 40) + "jumps"
	for _, r := range typed {
		doc.Type(string(r))
	}
	wantCopy(t, model, doc, typed)
}

func TestCRLFDocumentsGetTheSamePromptAndTheirOwnLineEnds(t *testing.T) {
	t.Parallel()
	var prompts []string
	for _, end := range []string{"\n", "\r\n"} {
		box := harness.New(t)
		model := box.Model(harness.Knows("if ready ‸and able:\n    start()"))
		doc := box.Connect().Open("main.py", "load()"+end+"if ready‸"+end+"stop()"+end)
		doc.Type(" ")
		want(t, "suggestion", doc.Suggestion(), "and able:"+end+"    start()")
		prompts = append(prompts, model.Asked("if ready ").Prompt())
	}
	want(t, "the CRLF prompt", prompts[1], prompts[0])
}

func TestDocumentsWithoutAFileStayDistinct(t *testing.T) {
	box, _ := start(t, harness.Knows("first = ‸1", "second = ‸2"))
	client := box.Connect()
	first, second := client.Open("untitled:1", "first = "), client.Open("untitled:2", "second = ")
	want(t, "first", first.Inline(), "1")
	want(t, "second", second.Inline(), "2")
	if text := client.Open("file://", "first = ").Inline(); text != "" && text != "1" {
		t.Errorf("an empty path gave %q", text)
	}
}

func TestTwoEditorsHoldTheirOwnTextOfOneFile(t *testing.T) {
	box, _ := start(t, harness.Knows("first = ‸1", "second = ‸2"))
	one, other := box.Connect(), box.Connect()
	first, second := one.Open("main.py", "first = "), other.Open("main.py", "second = ")
	want(t, "first", first.Inline(), "1")
	harness.Check(t, one.DidClose(first.URI))
	want(t, "second", second.Inline(), "2")
}

func TestARangeLiesInTheDocumentWhateverTheSuggestionsLength(t *testing.T) {
	long := ""
	for i := 0; len(long) < 2000; i++ {
		long += strings.Repeat(string(rune('a'+i%26)), 1+i/26) + " "
	}
	box, _ := start(t, mockmodel.Always(long))
	doc := box.Connect().Open("main.py", `t = ‸"`)
	doc.Type(`"`)
	for _, item := range doc.Items() {
		if r := item.Range; r != nil && (r.Start.Line != 0 || r.End.Line != 0 || r.Start.Character > r.End.Character || r.End.Character > len(`t = ""`)) {
			t.Errorf("the range is %+v", *r)
		}
	}
}

func TestPositionsPastTheEndAreClampedOrRefused(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	client := box.Connect()
	doc := client.Open("main.py", "ab")
	doc.Change(lspclient.Change{Range: &lspclient.Range{Start: at(0, 0), End: at(0, 9)}, Text: "cd"})
	doc.Change(lspclient.Change{Range: &lspclient.Range{Start: at(0, 0), End: at(1, 0)}, Text: "total = "})
	doc.Cursor = at(0, 99)
	want(t, "suggestion", doc.Inline(), "a + b")

	for _, position := range []lspclient.Position{at(99, 0), at(-1, 0), at(0, -1)} {
		if _, err := client.Inline(doc.URI, position); err != nil {
			wantRefusal(t, err, invalidParams)
		}
	}
	doc.Change(lspclient.Change{Range: &lspclient.Range{Start: at(0, 5), End: at(0, 1)}, Text: "backwards"})
	wantServed(t, client)
}
