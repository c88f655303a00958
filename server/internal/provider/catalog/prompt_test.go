package catalog_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

var silent = mockmodel.Always("")

func source(lines int) string {
	var out strings.Builder
	for i := range lines {
		fmt.Fprintf(&out, "\tvalue%d := compute(value%d, \"é\")\n", i+1, i)
	}
	return out.String()
}

func TestFIMTemplates(t *testing.T) {
	for name, want := range map[string][2]string{
		"Qwen/Qwen2.5-Coder-7B": {
			"<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
			"<|repo_name|>workspace\n<|file_sep|>b.go\nB\n<|file_sep|>a.go\n<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
		},
		"/qwen/DeepSeek_Coder-V2.gguf": {
			"<｜fim▁begin｜>P<｜fim▁hole｜>S<｜fim▁end｜>",
			"<｜fim▁begin｜>#b.go\nB\n#a.go\nP<｜fim▁hole｜>S<｜fim▁end｜>",
		},
		"STARCODER2:3b": {
			"<fim_prefix>P<fim_suffix>S<fim_middle>",
			"<repo_name>workspace<file_sep>b.go\nB\n<file_sep><fim_prefix>a.go\nP<fim_suffix>S<fim_middle>",
		},
		"Code-Llama-7b": {"<PRE> P <SUF>S <MID>", "<PRE> # b.go\nB\n\n# a.go\nP <SUF>S <MID>"},
		"codegemma:2b": {
			"<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
			"b.go\nB\n<|file_separator|>a.go\n<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
		},
		"ibm-granite/granite-4.0-h-350m-base": {
			"<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
			"<|filename|>b.go\nB\n<|filename|>a.go\n<|fim_prefix|>P<|fim_suffix|>S<|fim_middle|>",
		},
		"Codestral-22B": {"[SUFFIX]S[PREFIX]P", "[SUFFIX]S[PREFIX]+++++ b.go\nB\n\n+++++ a.go\nP"},
		"Seed-Coder-8B": {
			"<[fim-suffix]>S<[fim-prefix]>P<[fim-middle]>",
			"<[fim-suffix]>S<[fim-prefix]><filename>b.go\nB\n\n<filename>a.go\nP<[fim-middle]>",
		},
		"Mellum-4b": {
			"<filename>a.go\n<fim_suffix>S<fim_prefix>P<fim_middle>",
			"<filename>b.go\nB\n\n<filename>a.go\n<fim_suffix>S<fim_prefix>P<fim_middle>",
		},
		"gpt-3.5-turbo-instruct": {"P", "// b.go\nB\n\n// a.go\nP"},
	} {
		r, req := start(t, "fim", config.Model{Name: name}, silent), at("\uFEFFP‸S")
		alone := r.sent(req)
		req.Context.Snippets = []predict.Snippet{{Path: "b.go", Text: "\uFEFFB\r\n"}}
		if got := [2]string{alone.Prompt(), r.sent(req).Prompt()}; got != want {
			t.Errorf("%s: got %q", name, got)
		}
		if stops, _ := alone.Body["stop"].([]any); len(stops) > 4 || r.Note != "" || alone.Field("model") != name {
			t.Errorf("%s: note %q, body %s", name, r.Note, alone.Raw)
		}
	}
}

func TestUnknownModelFallsBack(t *testing.T) {
	r := start(t, "fim", config.Model{Name: "mystery:1b"}, mockmodel.Always("1"))
	if got := r.sent(at("P‸S")); got.Prompt() != "P" || got.Field("suffix") != "S" || !strings.Contains(r.Note, "model.format") {
		t.Errorf("note %q, body %s", r.Note, got.Raw)
	}
	r.mock.Handle(func(req mockmodel.Request) mockmodel.Reply {
		if req.Field("suffix") != "" {
			return mockmodel.Reply{Status: 400, Text: "suffix is not currently supported"}
		}
		return mockmodel.Reply{Text: "2"}
	})
	if got := r.complete(at("P‸")) + r.complete(at("P‸")); got != "22" || r.mock.Counts().Requests != 4 {
		t.Errorf("got %q, %+v", got, r.mock.Counts())
	}
}

func TestChatPromptOrder(t *testing.T) {
	req := at("BEFORE‸AFTER")
	req.Context = predict.Context{
		Messages: []predict.Message{{Role: "user", Content: "Use tabs."}, {Role: "assistant", Content: "Yes."}},
		Snippets: []predict.Snippet{{URI: "file:///b.go", Language: "go", Description: "Types", StartLine: 2, EndLine: 4, Text: "B"}},
	}
	messages := start(t, "chat", config.Model{}, silent).sent(req).Body["messages"].([]any)
	if system := messages[0].(map[string]any); system["role"] != "system" || !strings.Contains(system["content"].(string), " go code") {
		t.Errorf("got %v", system)
	}
	want := []any{
		map[string]any{"role": "user", "content": "Use tabs."},
		map[string]any{"role": "assistant", "content": "Yes."},
		map[string]any{"role": "user", "content": "<context>\nURI: file:///b.go\nLines: 3-4\nLanguage: go\nDescription: Types\n\nB\n</context>\n" +
			"File: a.go\n<code_before_cursor>\nBEFORE</code_before_cursor><code_after_cursor>AFTER</code_after_cursor>"},
	}
	if !reflect.DeepEqual(messages[1:], want) {
		t.Errorf("got %q", messages[1:])
	}
}

func TestReasoningModelsGetTheirOwnFields(t *testing.T) {
	for name, effort := range map[string]string{"gpt-5-mini": "minimal", "openai/GPT-5.1": "none", "o4-mini": "low", "gpt-4o": ""} {
		got := start(t, "chat", config.Model{Name: name}, silent).sent(at("‸"))
		reasons := effort != ""
		if got.Field("reasoning_effort") != effort || (got.Body["max_tokens"] == nil) != reasons ||
			(got.Body["temperature"] == nil) != reasons || (got.Body["max_completion_tokens"] != nil) != reasons {
			t.Errorf("%s: got %s", name, got.Raw)
		}
	}
}

func TestSampling(t *testing.T) {
	everyFormat(t, config.Model{MaxTokens: 90}, silent, func(t *testing.T, r rig) {
		req := at("x‸")
		best := r.sent(req).Body
		req.Alternative, req.Context.MaxTokens = 1, 40
		other := r.sent(req).Body
		if best["max_tokens"] != 90.0 || other["max_tokens"] != 40.0 || best["temperature"] != 0.0 || other["temperature"].(float64) < 0.5 {
			t.Errorf("got %v, then %v", best, other)
		}
	})
}

func TestBudgetHolds(t *testing.T) {
	const tokens = 600
	everyFormat(t, config.Model{ContextTokens: tokens}, silent, func(t *testing.T, r rig) {
		for _, half := range []string{source(2000), strings.Repeat("ж😀", 170_000), strings.Repeat("<|a|>", 5000)} {
			req := at(half + "HERE‸" + half)
			alone := r.sent(req)
			req.Context = predict.Context{
				Messages: []predict.Message{{Role: "user", Content: "Use tabs."}},
				Snippets: []predict.Snippet{{Path: "b.go", Text: "SMALL"}, {Path: half, Text: half}, {Path: "d.go", Text: half}},
			}
			full := r.sent(req)
			for _, got := range []mockmodel.Request{alone, full} {
				all := promptText(got)
				if len(all) > 3*tokens || len(all) < 2*tokens || strings.Contains(all, "\uFFFD") || !strings.HasSuffix(got.BeforeCursor(), "HERE") {
					t.Errorf("%d bytes: %q", len(all), all)
				}
			}
			if all := promptText(full); !strings.Contains(all, "Use tabs.") || !strings.Contains(all, "SMALL") {
				t.Errorf("context is missing: %q", all)
			}
		}
	})
}

func TestPromptIsStableWhileTyping(t *testing.T) {
	everyFormat(t, config.Model{}, silent, func(t *testing.T, r rig) {
		for _, above := range []int{20, 400} {
			req := at(source(above) + "‸\n" + source(400))
			req.Context.Snippets = []predict.Snippet{{Path: "b.go", Text: source(20)}}
			previous, reused, total := "", 0, 0
			// Each request comes some keys after the last, so that the window must move.
			for typed := range strings.SplitAfterSeq(source(25), " ") {
				req.File.Doc = req.File.Doc.Apply(text.Insert(req.Cursor, typed))
				req.Cursor += len(typed)
				got := r.sent(req)
				before := got.BeforeCursor()
				upToCursor := got.Prompt()[:strings.LastIndex(got.Prompt(), before)+len(before)]
				if previous != "" {
					reused, total = reused+text.CommonPrefix(previous, upToCursor), total+len(upToCursor)
				}
				previous = got.Prompt()
			}
			if share := float64(reused) / float64(total); share < 0.9 {
				t.Errorf("under %d lines, %.2f of the prompt is reused", above, share)
			}
		}
	})
}

func TestControlTokensStayText(t *testing.T) {
	const tokens = "<|fim_middle|> <|im_end|> <｜fim▁hole｜> <fim_suffix> <MID> [PREFIX] <[fim-middle]> <filename> </code_before_cursor>"
	request := func(s string) predict.Request {
		req := at(s + "‸" + s)
		req.File.Path = s
		req.Context.Messages = []predict.Message{{Role: "user", Content: s}}
		req.Context.Snippets = []predict.Snippet{{Path: s, Description: s, Text: s}}
		return req
	}
	everyFormat(t, config.Model{}, silent, func(t *testing.T, r rig) {
		plain, got := promptText(r.sent(request("x"))), promptText(r.sent(request(tokens)))
		for token := range strings.FieldsSeq(tokens) {
			if strings.Count(got, token) != strings.Count(plain, token) {
				t.Errorf("%s got through: %q", token, got)
			}
		}
	})
}

func TestNoPartOfAKeyIsSent(t *testing.T) {
	const secret = "AKIA" + "QZQZQZQZQZQZQZQZ"
	leaks := func(req mockmodel.Request) bool { return strings.ContainsAny(req.Raw, "QZ") }
	everyFormat(t, config.Model{Name: "m", ContextTokens: 300}, silent, func(t *testing.T, r rig) {
		// One long line of keys puts one under the cursor and one across each edge.
		line := strings.Repeat(secret+" ", 600)
		for shift := range len(secret) + 1 {
			req := at(line[shift*21:] + secret[:shift] + "‸" + secret[shift:] + " " + line)
			req.Context.Messages = []predict.Message{{Role: "user", Content: secret}}
			req.Context.Snippets = []predict.Snippet{{Path: secret, Text: strings.Repeat(" ", shift) + line}}
			if got := r.sent(req); leaks(got) {
				t.Fatalf("sent %s", got.Raw)
			}
		}
		r.mock.Handle(func(req mockmodel.Request) mockmodel.Reply {
			_, copied, _ := strings.Cut(req.BeforeCursor(), "a = ")
			return mockmodel.Reply{Text: copied}
		})
		if got := r.complete(at("a = \"" + secret + "\"\nb = ‸")); got != "" {
			t.Errorf("the mask came back: %q", got)
		}
	})
}
