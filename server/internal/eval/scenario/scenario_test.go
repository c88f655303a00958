package scenario

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"snek/server/internal/text"
)

const rename = `Finish the rename: twice.
file: a.py
row: 2
col: 6
row: 1
-- buffer.txt --
total = 1
print(n)
done()
-- history --
<|file|> a.py
<|old|>
n = 1
<|new|>
total = 1
-- steps --
request-completion manual
-- expected --
total = 1
print(total)
done()

`

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, dir string) []Scenario {
	t.Helper()
	scenarios, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

func TestAScenarioReadsAlikeHoweverItIsSaved(t *testing.T) {
	want := Scenario{
		Name: "a", Path: "a.py", Buffer: "total = 1\nprint(n)\ndone()\n", Expected: "total = 1\nprint(total)\ndone()\n\n",
		History: []Past{{"a.py", "n = 1\n", "total = 1\n"}}, Cursors: []int{16}, GhostCursor: 16, Manual: true,
	}
	for _, content := range []string{rename, "\uFEFF" + strings.ReplaceAll(rename, "\n", "\r\n")} {
		if got := load(t, folder(t, map[string]string{"a.txtar": content}))[0]; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
	for content, want := range map[string]string{"row: 1\n": "buffer.txt", "row: 2\ncol: 0\n-- buffer.txt --\nx\n": "a row from 1 to 1"} {
		if _, err := Load(folder(t, map[string]string{"a.txtar": content})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChrF(t *testing.T) {
	// For "ab" against "abc", the three orders give 5/7, 5/9 and 0.
	for texts, want := range map[[2]string]float64{{"", ""}: 100, {"жx", "жx"}: 100, {"", "a"}: 0, {"ab", "abc"}: 100 * (5.0/7 + 5.0/9) / 3} {
		if got := chrF(texts[0], texts[1]); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q gave %v, want %v", texts, got, want)
		}
	}
}

func cassette(provider string, request, reply any) string {
	line := func(kind string, body any) string {
		raw, _ := json.Marshal(body)
		record, _ := json.Marshal(map[string]any{"kind": kind, "body_b64": raw})
		return string(record) + "\n"
	}
	return fmt.Sprintf("{\"kind\":\"meta\",\"provider\":%q}\n", provider) + line("request", request) + line("response", reply)
}

func completion(provider, prompt, reply string) string {
	return cassette(provider, map[string]string{"prompt": prompt}, map[string]any{"choices": []any{map[string]string{"text": reply, "finish_reason": "stop"}}})
}

func TestRecordedRepliesAreReadAgainstTheirOwnRegion(t *testing.T) {
	const old, updated = "print(n)\ndone()\n", "print(total)\ndone()\n"
	files := map[string]string{
		"a.txtar":         rename,
		"a/zeta.ndjson":   completion("zeta", "<|editable_region_start|>\n"+old+"<|editable_region_end|>", "<|editable_region_start|>\n"+updated),
		"a/zeta-2.ndjson": completion("zeta-2", "<<<<<<< CURRENT\n<|user_cursor|>"+old+"=======\n", updated+"<|user_cursor|>"),
		"a/merc.ndjson":   completion("mercuryapi", "<|code_to_edit|>\n"+old+"<|/code_to_edit|>\n", "```\n"+updated+"```"),
		"a/sweep.ndjson":  completion("sweep", "<|file_sep|>current/a\ntotal = 1\n"+old+"<|file_sep|>updated/a\ntotal = 1\n", updated),
		"a/api.ndjson": cassette("sweepapi", map[string]string{"file_contents": old},
			json.RawMessage(`{"completions":[{"start_index":6,"end_index":7,"completion":"total"}]}`)),
		"a/copilot.ndjson": cassette("copilot", nil,
			json.RawMessage(`[{"text":"print(total)","range":{"start":{"line":1,"character":0},"end":{"line":1,"character":99}}}]`)),
	}
	dir := folder(t, files)
	scenarios := load(t, dir)
	targets := Targets(dir, scenarios)
	for _, target := range targets {
		// The expected text's stray blank line costs only the literal score.
		if r, err := Recorded(dir, target, scenarios); err != nil || r.Score != 1 || r.Literal >= 1 || len(r.Faults) > 0 {
			t.Errorf("%s: got %+v, %v", target, r, err)
		}
	}
	if len(targets) != len(files)-1 {
		t.Errorf("the targets are %q", targets)
	}
}

func TestAWrongDecodingIsAFault(t *testing.T) {
	const before = "a()\nb()\nc()\n"
	for name, d := range map[string]decoding{
		"a fence":       {edits: []text.Edit{text.Insert(0, "```\n")}},
		"a marker":      {edits: []text.Edit{text.Insert(0, "<|cursor|>")}},
		"a kept line":   {edits: []text.Edit{{Start: 4, End: 8}}, said: before},
		"the rest":      {edits: []text.Edit{{Start: 4, End: 12}}, said: "a()\n"},
		"of a cut text": {edits: []text.Edit{{Start: 5, End: 7}}, said: "a()\nb", cut: true},
	} {
		if d.before = before; d.fault(text.New(before).Apply(d.edits...).String()) == "" {
			t.Errorf("%s went unnoticed", name)
		}
	}
}

// TestRealRecordings needs cursortab.nvim's scenarios, in the folder that SNEK_RECORDED names.
func TestRealRecordings(t *testing.T) {
	dir := os.Getenv("SNEK_RECORDED")
	if dir == "" {
		t.Skip("SNEK_RECORDED is not set")
	}
	// These are cursortab.nvim's own scores, which are known to two places.
	floors := map[string]float64{"mercuryapi": 0.58, "zeta-2": 0.57, "zeta": 0.54}
	scenarios := load(t, dir)
	for _, target := range Targets(dir, scenarios) {
		r, err := Recorded(dir, target, scenarios)
		if err != nil || len(r.Faults) > 0 || r.Score < floors[target] || math.Round(100*r.Literal)/100 < floors[target] {
			t.Errorf("%s: score %.3f, literal %.3f, faults %q, error %v", target, r.Score, r.Literal, r.Faults, err)
		}
		delete(floors, target)
	}
	if len(floors) > 0 {
		t.Errorf("no recordings for %v", floors)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rename)
	f.Fuzz(func(t *testing.T, content string) {
		s, err := parse(content)
		for _, cursor := range s.Cursors {
			if err == nil && (cursor < 0 || cursor >= len(s.Buffer)) {
				t.Errorf("the cursor is at %d in %q", cursor, s.Buffer)
			}
		}
	})
}

func FuzzCassette(f *testing.F) {
	f.Add(completion("fim", "<|fim_prefix|>a<|fim_suffix|>\n<|fim_middle|>", "b"))
	f.Add(completion("zeta-2", "<<<<<<< CURRENT\na\n=======\n", "ab\n"))
	f.Fuzz(func(t *testing.T, content string) {
		exchanges, _ := parseCassette(content)
		var r Result
		if err := r.replay(Scenario{Buffer: "a\n"}, exchanges); err == nil && len(r.Cases) != min(len(exchanges), 1) {
			t.Errorf("%d exchanges gave %d cases", len(exchanges), len(r.Cases))
		}
	})
}
