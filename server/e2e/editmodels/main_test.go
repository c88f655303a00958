// Package editmodels_test asks each next-edit provider over textDocument/copilotInlineEdit, through the real shim.
package editmodels_test

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/internal/text"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(standInVariable); dir != "" {
		runStandIn(dir)
		return
	}
	harness.Main(m)
}

// source has its cursor where every format's region holds the whole of it.
const source = `def total(prices, rate):
    net = sum(prices)
    tax = net * rate
    gross = net + tax
    print("net", net)
    print("tax", tax)
    return gross

def main():
    print(total([1, 2], 0.2))
`

// A dialect is how one provider's mock reads the region in a request and wraps its rewrite.
type dialect struct {
	name, provider, format string
	region                 *regexp.Regexp
	wrap                   func(old, updated string) mockmodel.Reply
}

func framed(before, after string) func(_, _ string) mockmodel.Reply {
	return func(_, updated string) mockmodel.Reply { return mockmodel.Reply{Text: before + updated + after} }
}

func encode(value lspclient.Object) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}

var (
	// rewriters get the whole region back, and so can be cut short.
	rewriters = []dialect{
		{"zeta", "zeta", "", regexp.MustCompile(`(?s)region_start\|>\n(.*)<\|editable_region_end`), framed("<|editable_region_start|>\n", "")},
		{"zeta-2", "zeta-2", "", regexp.MustCompile(`(?s)CURRENT\n(.*)=======\n<\[fim`), framed("", "")},
		{"zeta-2.1", "zeta-2", "2.1", regexp.MustCompile(`(?s)<\|marker_1\|>(.*)<\|marker_2\|>`), framed("<|marker_1|>", "<|marker_2|>")},
		{"sweep", "sweep", "", regexp.MustCompile(`(?s)current/[^\n]*\n(.*)<\|file_sep\|>updated/`), framed("", "")},
		{"mercury", "mercury", "", regexp.MustCompile(`(?s)<\|code_to_edit\|>\n(.*)<\|/code_to_edit`), framed("```\n", "```")},
	}
	sweepAPI = dialect{"sweepapi", "sweepapi", "", regexp.MustCompile(`(?s)(.*)`), func(old, updated string) mockmodel.Reply {
		edit := lspclient.Object{"start_index": 0, "end_index": len(old), "completion": updated}
		return mockmodel.Reply{Raw: encode(lspclient.Object{"autocomplete_id": "reply-0", "completions": []any{edit}})}
	}}
	predictEdit = dialect{
		"predict-edit", "predict-edit", "", regexp.MustCompile(`(?s)<\|window\|>\n(.*)<\|/window`),
		func(old, updated string) mockmodel.Reply {
			call := encode(lspclient.Object{"find": old, "replace": updated})
			return mockmodel.Reply{Tool: "edit", Chunks: []string{call[:9], call[9:]}, Finish: "tool_calls"}
		},
	}
	dialects = append(slices.Clip(rewriters), sweepAPI, predictEdit)

	cursorMarker = regexp.MustCompile(`<\|\w*cursor\w*\|>`)
)

func (d dialect) regionIn(request mockmodel.Request) string {
	match := d.region.FindStringSubmatch(cmp.Or(request.Field("file_contents"), request.Prompt()))
	if match == nil {
		return ""
	}
	return cursorMarker.ReplaceAllString(match[1], "")
}

// replacing scripts a model that copies its region, with pairs of old and new texts replaced.
func (d dialect) replacing(pairs ...string) mockmodel.Handler {
	return func(request mockmodel.Request) mockmodel.Reply {
		region := d.regionIn(request)
		return d.wrap(region, strings.NewReplacer(pairs...).Replace(region))
	}
}

func (d dialect) start(t *testing.T, handler mockmodel.Handler) (*harness.Box, *harness.Model) {
	t.Helper()
	box := harness.New(t)
	model := box.Model(handler)
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_FORMAT"] = d.provider, d.format
	return box, model
}

func each(t *testing.T, dialects []dialect, test func(*testing.T, dialect)) {
	t.Helper()
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			test(t, d)
		})
	}
}

// A buffer is an open document, in UTF-8 positions, whose text the test follows.
type buffer struct {
	*harness.Document
	t      *testing.T
	client *harness.Client
	doc    text.Doc
}

func connect(box *harness.Box, settings lspclient.Object) *harness.Client {
	return box.Dial().Greet(lspclient.Hello{Encodings: []string{"utf-8"}, Settings: settings})
}

func open(t *testing.T, client *harness.Client, name, content string) *buffer {
	t.Helper()
	b := &buffer{client.Open(name, content), t, client, text.New(strings.Replace(content, harness.Cursor, "", 1))}
	if !strings.Contains(content, harness.Cursor) {
		b.Cursor = lspclient.Position{Line: 2}
	}
	return b
}

func (b *buffer) position(offset int) lspclient.Position {
	line := b.doc.LineAt(offset)
	return lspclient.Position{Line: line, Character: offset - b.doc.LineStart(line)}
}

// replace changes the first occurrence of old, as a user would, and leaves the cursor there.
func (b *buffer) replace(old, updated string) {
	b.t.Helper()
	at := strings.Index(b.doc.String(), old)
	b.Change(lspclient.Change{Range: &lspclient.Range{Start: b.position(at), End: b.position(at + len(old))}, Text: updated})
	b.doc = b.doc.Apply(text.Edit{Start: at, End: at + len(old), Text: updated})
	b.Cursor = b.position(at + len(updated))
}

// The kinds of trigger in a request.
const (
	manual    = 1
	automatic = 2
)

// predicted returns the text after every edit that the server offers.
func (b *buffer) predicted(trigger int) string {
	b.t.Helper()
	var result struct{ Edits []lspclient.Change }
	harness.Check(b.t, b.client.Call("textDocument/copilotInlineEdit", lspclient.Object{
		"textDocument": lspclient.Object{"uri": b.URI}, "position": b.Cursor, "context": lspclient.Object{"triggerKind": trigger},
	}, &result))
	var edits []text.Edit
	for _, edit := range result.Edits {
		start, end := edit.Range.Start, edit.Range.End
		edits = append(edits, text.Edit{Start: b.doc.LineStart(start.Line) + start.Character, End: b.doc.LineStart(end.Line) + end.Character, Text: edit.Text})
	}
	slices.SortFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	return b.doc.Apply(edits...).String()
}

// wantPrediction checks that the offered edits replace pairs of old and new texts, and change nothing else.
func (b *buffer) wantPrediction(what string, trigger int, pairs ...string) {
	b.t.Helper()
	if got, want := b.predicted(trigger), strings.NewReplacer(pairs...).Replace(b.doc.String()); got != want {
		b.t.Errorf("%s: got\n%.2000s\nwant\n%.2000s", what, got, want)
	}
}

// wantNotice waits until the server has told the editor something.
func wantNotice(t *testing.T, client *harness.Client, words string) {
	t.Helper()
	harness.Eventually(t, "a message with "+words, func() bool {
		return slices.ContainsFunc(client.Received(), func(m lspclient.Message) bool { return strings.Contains(string(m.Params), words) })
	})
}
