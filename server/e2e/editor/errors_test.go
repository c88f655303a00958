package editor_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

// wantOneNotice checks that the message history is one line, which holds each of words.
func wantOneNotice(t *testing.T, editor *harness.Editor, words ...string) {
	t.Helper()
	harness.Eventually(t, "a notice", func() bool { return editor.Messages() != "" })
	notice := editor.Messages()
	harness.Stays(t, editor, "the message history", notice, editor.Messages)
	// A second warning would wait its turn, and not be in the history yet.
	editor.Want(`#require("snek.notice").recent <= 1`, "true")
	for _, word := range words {
		if !strings.Contains(notice, word) || strings.Contains(notice, "\n") {
			t.Fatalf("want one line with %q, got %q", word, notice)
		}
	}
	for _, frame := range editor.Frames(time.Time{}) {
		if frame.Contains("Press ENTER") {
			t.Fatalf("there was a hit-enter prompt:\n%s", frame)
		}
	}
}

func TestAnOutageGivesOneNoticeAndMendsItself(t *testing.T) {
	editor, model := edit(t, harness.Config{Width: 60, Text: repeated, Before: `vim.opt.shortmess:append("F")`})
	model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Status: http.StatusServiceUnavailable, Text: strings.Repeat("a long excuse\n", 40)}
	})
	editor.Type("Gothirty keys in a row, all lost")
	wantOneNotice(t, editor, "snek")
	if count := model.Count(); count > 10 {
		t.Errorf("30 keys made %d requests to a failing server", count)
	}
	offerBuiltin(t, editor)

	model.Handle(harness.Knows(sum))
	editor.Type("\ntotal = ")
	harness.Eventually(t, "a request after the pause", func() bool {
		asked := model.Saw("total = ")
		editor.Press("<BS><Space>")
		return asked
	})
	editor.WantGhost("a + b")
	wantOneNotice(t, editor, "snek")
}

func TestARefusedKeyNamesTheSettingToFix(t *testing.T) {
	editor, model := edit(t, harness.Config{Width: 200})
	model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Status: http.StatusUnauthorized} })
	editor.Type("itotal = ")
	wantOneNotice(t, editor, "SNEK_API_KEY")
}

func TestAMissingBuildNamesTheFixAndLeavesTypingAlone(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	harness.Check(t, os.Remove(box.Program(sandbox.Shim)))
	box.Env["PATH"] = box.Env["HOME"]
	editor := box.Launch(harness.Config{File: "notes.txt"})
	editor.Type("itotal = 1")
	editor.Press("<Tab>")
	editor.WantText("total = 1\t")
	wantOneNotice(t, editor, "make build")
}

func TestAMisspeltOptionNamesTheNearestValidOne(t *testing.T) {
	t.Parallel()
	for setup, nearest := range map[string]string{
		`keys = { acept = "<C-L>" }`:  "accept",
		`manaul = true`:               "manual",
		`model = { max_tokns = 100 }`: "max_tokens",
	} {
		t.Run(nearest, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{Setup: setup, Width: 200}, sum)
			offerSum(t, editor)
			wantOneNotice(t, editor, nearest)
		})
	}
}

func TestAnOptionOfTheWrongTypeIsNamedAndTheRestWork(t *testing.T) {
	t.Parallel()
	for setup, name := range map[string]string{`keys = "<Tab>"`: "keys", `disabled_scopes = true`: "disabled_scopes"} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{Setup: setup, Width: 200}, sum)
			offerSum(t, editor)
			wantOneNotice(t, editor, name)
		})
	}
}
