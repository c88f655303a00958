package catalog_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/provider/predictedit"
	"snek/server/internal/text"
)

// An editRig is a next-edit provider on a mock.
type editRig struct {
	*mockmodel.Server
	predict.Predictor
}

// newEditRig takes "PROVIDER" or "PROVIDER MODEL".
func newEditRig(t testing.TB, names string, adjust func(*config.Edit)) editRig {
	t.Helper()
	server, pool, settings := mockmodel.Start(mockmodel.Always("")), model.NewPool(), config.Defaults()
	t.Cleanup(server.Close)
	t.Cleanup(pool.Close)
	name, modelName, _ := strings.Cut(names, " ")
	settings.Edit.Provider, settings.Edit.Model.Name, settings.Edit.Model.BaseURL = name, cmp.Or(modelName, "m"), server.URL
	if adjust != nil {
		adjust(&settings.Edit)
	}
	entry, err := catalog.NewEdit(t.Context(), settings, pool)
	if err != nil {
		t.Fatal(err)
	}
	return editRig{server, entry.Provider()}
}

var editFormats = []string{"zeta", "zeta-2", "zeta-2 zeta-2.1", "sweep", "sweep sweep-next-edit-v2-7B", "mercury", "sweepapi", "predict-edit"}

// asked returns the body that a request would send.
func (r editRig) asked(t *testing.T, req predict.Request) gjson.Result {
	t.Helper()
	ctx, captured := model.DryRun(t.Context())
	if _, err := r.Predict(ctx, req, nil); !errors.Is(err, model.ErrDryRun) {
		t.Fatal(err)
	}
	return gjson.ParseBytes(captured.Body)
}

func promptOf(body gjson.Result) string {
	all := body.Get("prompt").Str + body.Get("file_contents").Str + body.Get("original_file_contents").Str + body.Get("recent_changes").Str
	for _, part := range append(body.Get("messages.#.content").Array(), body.Get("file_chunks.#.content").Array()...) {
		all += part.Str
	}
	return all
}

// edited returns a manual request after each edit in turn, with the cursor after the last.
func edited(content string, edits ...text.Edit) predict.Request {
	req := predict.Request{File: text.File{URI: "file:///a.py", Path: "a.py", Language: "python", Doc: text.New(content)}, Manual: true}
	for _, edit := range edits {
		before := req.File
		req.File.Doc, req.Cursor = before.Doc.Apply(edit), edit.Start+len(edit.Text)
		req.History = req.History.Record(text.Change{Before: before, After: req.File, Edit: edit})
	}
	return req
}

func TestEditPromptsAreAsTheModelsWereTrained(t *testing.T) {
	req := edited("x = 0\nn = 1\nprint(n)\n", text.Edit{Start: 6, End: 7, Text: "m"})
	req.Context.Snippets = []predict.Snippet{{Path: "b.py", Text: "pinned\n"}}
	const hunk = "@@ -1,3 +1,3 @@\n x = 0\n-n = 1\n+m = 1\n print(n)\n"
	const old, now = "x = 0\nn = 1\nprint(n)\n", "x = 0\nm%s = 1\nprint(n)\n"
	region := func(cursor string) string { return fmt.Sprintf(now, cursor) }
	const seed = "<[fim-suffix]>\n<[fim-prefix]><filename>b.py\npinned\n\n<filename>edit_history\n--- a/a.py\n+++ b/a.py\n" + hunk + "\n<filename>a.py\n"
	for name, want := range map[string]string{
		"zeta": "### Instruction:\nYou are a code completion assistant and your task is to analyze user edits and then rewrite an excerpt " +
			"that the user provides, suggesting the appropriate edits within the excerpt, taking into account the cursor location.\n\n" +
			"### User Edits:\n\nUser viewed \"b.py\":\n```\npinned\n```\n\nUser edited \"a.py\":\n```diff\n" + hunk + "```\n\n" +
			"### User Excerpt:\n\n```a.py\n<|start_of_file|>\n<|editable_region_start|>\n" + region("<|user_cursor_is_here|>") +
			"<|editable_region_end|>\n```\n\n### Response:\n",
		"zeta-2":          seed + "<<<<<<< CURRENT\n" + region("<|user_cursor|>") + "=======\n<[fim-middle]>",
		"zeta-2 zeta-2.1": seed + "<|marker_1|>" + region("<|user_cursor|>") + "<|marker_2|>\n<[fim-middle]>",
		"sweep": "<|file_sep|>b.py\npinned\n<|file_sep|>a.py.diff\noriginal:\nn = 1\nupdated:\nm = 1\n" +
			"<|file_sep|>original/a.py\n" + old + "<|file_sep|>current/a.py\n" + region("") + "<|file_sep|>updated/a.py\n",
		"sweep sweep-next-edit-v2-7B": "<|file_sep|>a.py\n" + region("") + "<|file_sep|>b.py\npinned\n<|file_sep|>a.py:2:2\noriginal:\nn = 1\nupdated:\nm = 1\n" +
			"<|file_sep|>original/a.py:1:3\n" + old + "<|file_sep|>current/a.py:1:3\n" + region("<|cursor|>") + "<|file_sep|>updated/a.py:1:3\nx = 0\n",
		"mercury": "<|recently_viewed_code_snippets|>\n<|recently_viewed_code_snippet|>\ncode_snippet_file_path: b.py\npinned\n" +
			"<|/recently_viewed_code_snippet|>\n<|/recently_viewed_code_snippets|>\n\n<|current_file_content|>\ncurrent_file_path: a.py\n" +
			"<|code_to_edit|>\n" + region("<|cursor|>") + "<|/code_to_edit|>\n<|/current_file_content|>\n\n" +
			"<|edit_diff_history|>\n--- a.py\n+++ a.py\n" + hunk + "\n<|/edit_diff_history|>\n",
		"sweepapi": region("") + old + "File: a.py:\n<<<<<<< ORIGINAL\nn = 1\n=======\nm = 1\n>>>>>>> UPDATED\n\npinned\n",
	} {
		if got := promptOf(newEditRig(t, name, nil).asked(t, req)); got != want {
			t.Errorf("%s: got\n%q\nwant\n%q", name, got, want)
		}
	}
}

func numbered(lines int) string {
	var out strings.Builder
	for n := range lines {
		fmt.Fprintf(&out, "value%03d = compute(%d)\n", n, n%10)
	}
	return out.String()
}

const numberedWidth = len("value000 = compute(0)\n")

func TestEditPromptsKeepToTheirBudgets(t *testing.T) {
	var edits []text.Edit
	for n := range 30 {
		edits = append(edits, text.Insert((900-20*n)*numberedWidth, fmt.Sprintf("edit%02d <s><s><s>", n)))
	}
	req := edited(numbered(999), edits...)
	req.Context.Messages = []predict.Message{{Role: "system", Content: "CONVENTION"}}
	req.Context.Snippets = []predict.Snippet{{URI: "file:///p", Path: "p", Text: "PINNED\n"}, {Path: "a", Text: numbered(300)}, {Path: "b", Text: "PRESSING\n"}}
	for _, name := range editFormats {
		for _, tokens := range []int{400, 700, 2000} {
			got := promptOf(newEditRig(t, name, func(e *config.Edit) { e.Model.ContextTokens = tokens }).asked(t, req))
			if len(got) > 3*tokens {
				t.Errorf("%s sent %d bytes for %d tokens", name, len(got), tokens)
			}
			for _, wanted := range []string{"CONVENTION", "PINNED", "PRESSING", "edit28"} {
				if tokens == 2000 && !strings.Contains(got, wanted) {
					t.Errorf("%s left out %s", name, wanted)
				}
			}
		}
		if got := promptOf(newEditRig(t, name, func(e *config.Edit) { e.HistoryTokens = 0 }).asked(t, req)); strings.Contains(got, "edit25") {
			t.Errorf("%s sent history without a budget for it", name)
		}
	}
}

func TestASecretThatABudgetCutsIsStillMasked(t *testing.T) {
	const key = "AKIA" + "Q7ZP3XK9M2TW5VBN"
	line := strings.Repeat("'"+key+"', ", 400)
	for _, name := range editFormats {
		rig := newEditRig(t, name, nil)
		for _, at := range []int{4800, 4823} {
			if got := rig.asked(t, edited(line, text.Insert(at, " "))).Raw; strings.Contains(got, key[4:8]) || strings.Contains(got, key[16:]) {
				t.Errorf("%s sent part of a key", name)
			}
		}
	}
}

func TestAnEditIsShownWhileTheReplyStreams(t *testing.T) {
	rig, release := newEditRig(t, "zeta-2", nil), make(chan struct{})
	content := numbered(12)
	updated := strings.NewReplacer("compute(2)", "compute(-2)", "compute(9)", "compute(-9)").Replace(content)
	rig.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Chunks: []string{updated[:6*numberedWidth], updated[6*numberedWidth:]}, Release: release}
	})
	var counts []int
	final, err := rig.Predict(t.Context(), edited(content), func(early predict.Prediction) {
		if counts = append(counts, len(early.Edits)); len(counts) == 1 {
			close(release)
		}
	})
	if err != nil || len(counts) == 0 || counts[0] != 1 || final.File.Doc.Apply(final.Edits...).String() != updated {
		t.Errorf("got %+v, %v after %v early edits", final.Edits, err, counts)
	}
}

func TestZetaMarkersReplaceOnlyTheirBlocks(t *testing.T) {
	rig, content := newEditRig(t, "zeta-2", func(e *config.Edit) { e.Model.Format = "2.1" }), numbered(14)
	first, second := content[:7*numberedWidth]+"\n", content[7*numberedWidth:]
	changed := strings.Replace(second, "compute(9)", "compute(-9)", 1)
	for reply, want := range map[string]string{
		"<|marker_2|>" + changed + "<|marker_3|><[end▁of▁sentence]>":       changed,
		"<|marker_1|>" + first + "<|marker_2|>" + changed + "<|marker_3|>": changed,
		"<|marker_2|><|marker_2|>":                                         second,
		"<|marker_2|><|marker_3|>":                                         second,
		"<|marker_2|>" + changed:                                           second,
		"<|marker_2|>" + changed + "<|marker_9|>":                          second,
	} {
		rig.Handle(mockmodel.Always(reply))
		req := edited(first + second)
		if got, err := rig.Predict(t.Context(), req, nil); err != nil || req.File.Doc.Apply(got.Edits...).String() != first+want {
			t.Errorf("%q gave %+v, %v", reply, got.Edits, err)
		}
	}
}

func TestPredictEditWaitsToBeAsked(t *testing.T) {
	rig, req := newEditRig(t, "predict-edit", nil), edited("a = 1\n")
	req.Manual = false
	if _, err := rig.Predict(t.Context(), req, nil); !errors.Is(err, predictedit.ErrNotAsked) || rig.Counts().Requests > 0 {
		t.Errorf("got %v after %+v", err, rig.Counts())
	}
}

func TestAnUnknownEditFormatIsNamed(t *testing.T) {
	settings, pool := config.Defaults(), model.NewPool()
	defer pool.Close()
	settings.Edit.Provider, settings.Edit.Model.Format = "zeta-2", "3"
	if _, err := catalog.NewEdit(t.Context(), settings, pool); err == nil || !strings.Contains(err.Error(), "use one of auto, 2, 2.1") {
		t.Errorf("got %v", err)
	}
}

func TestSweepsSmallModelsKeepTheirFormatWhateverTheFilesRevision(t *testing.T) {
	req := at("x := 1\ny := ‸x\n")
	prompt := func(name string) string { return newEditRig(t, "sweep "+name, nil).asked(t, req).Get("prompt").Str }
	if got := prompt("sweep-next-edit-1.5b.q8_0.v2.gguf"); got != prompt("sweep-next-edit-1.5B") || got == prompt("sweep-next-edit-v2-7B") {
		t.Errorf("got %s", got)
	}
}

func TestNextEditsOnOllamaMayRepeatAndKeepTheModelLoaded(t *testing.T) {
	body := newEditRig(t, "sweep", func(e *config.Edit) { e.Model.BaseURL = "http://127.0.0.1:11434/v1" }).asked(t, at("x := ‸1\n"))
	if got := body.Get("[raw,keep_alive,options.repeat_penalty]").Raw; got != `[true,"30m",1]` {
		t.Errorf("got %s", got)
	}
}
