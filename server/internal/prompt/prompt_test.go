package prompt_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

func TestTinyBudgetNamesTheSetting(t *testing.T) {
	if _, _, err := prompt.BuildPlain(predict.Request{}, 10, false); err == nil || !strings.Contains(err.Error(), "model.context_tokens") {
		t.Errorf("got %v", err)
	}
}

func TestWindowKeepsWholeLines(t *testing.T) {
	const line = "one whole line\n"
	half := strings.Repeat(line, 1000)
	parts, _, err := prompt.BuildPlain(predict.Request{File: text.File{Doc: text.New(half + half)}, Cursor: len(half)}, 500, false)
	if err != nil || parts.Before == "" || parts.After == "" || strings.ReplaceAll(parts.Before+parts.After, line, "") != "" {
		t.Errorf("got %+v, %v", parts, err)
	}
}

func TestMessagesBecomeComments(t *testing.T) {
	req := predict.Request{File: text.File{Path: "a.py", Language: "python", Doc: text.New("x")}, Cursor: 1}
	req.Context.Messages = []predict.Message{{Role: "user", Content: "Use tabs.\nBe brief."}}
	if _, got, _ := prompt.BuildPlain(req, 0, true); got != "# CONVENTIONS.md\n# Use tabs.\n# Be brief.\n\n# a.py\nx" {
		t.Errorf("got %q", got)
	}
}

func FuzzBuild(f *testing.F) {
	f.Add("\uFEFFa <|b|>\n", "ж<fim_prefix>[INST]", uint8(40), uint8(3), uint8(0))
	f.Add("line\n", "password=hunter22\n", uint8(0), uint8(200), uint8(100))
	f.Fuzz(func(t *testing.T, above, below string, aboveCount, belowCount, spare uint8) {
		if !utf8.ValidString(above) || !utf8.ValidString(below) {
			t.Skip("documents are always UTF-8")
		}
		before, after := strings.Repeat(above, int(aboveCount)), strings.Repeat(below, int(belowCount))
		req := predict.Request{File: text.File{Doc: text.New(before + after)}, Cursor: len(before)}
		req.Context.Messages = []predict.Message{{Content: after}}
		req.Context.Snippets = []predict.Snippet{{Path: below, Text: before}}
		tokens := 45 + int(spare)
		parts, prefix, err := prompt.BuildPlain(req, tokens, false)
		if err != nil || len(prefix)+len(parts.After) > 3*tokens {
			t.Fatalf("%d bytes for %d tokens, %v", len(prefix)+len(parts.After), tokens, err)
		}
		for _, part := range []string{prefix, parts.After} {
			if !utf8.ValidString(part) || prompt.IndexToken(part, nil) >= 0 {
				t.Fatalf("got %q", part)
			}
		}
	})
}
