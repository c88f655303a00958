package editor_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestInASnippetTabIsTheSnippets(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, "move(src‸_folder", "src, dst‸_folder")
	editor.Press(`i<Cmd>lua vim.snippet.expand("move(${1:a}, ${2:b})")<CR>`)
	editor.Want("vim.fn.mode()", "s")
	editor.Type("src")
	editor.WantGhost("_folder")
	editor.WantScreen("C-l ✓")
	editor.Press("<Tab>")
	editor.Want("vim.fn.mode()", "s")
	editor.Type("dst")
	editor.WantGhost("_folder")
	editor.WantText("move(src, dst‸)")
	editor.Press("<C-L>")
	editor.WantText("move(src, dst_folder‸)")
}

func TestTabBelowFallingIndentsIsAnIndent(t *testing.T) {
	t.Parallel()
	const text = "def f():\n    if a:\n        if b:\n            return None\n        return None\n    return None\n"
	editor := harness.New(t).Edit(harness.Config{Text: text})
	editor.Press("Go")
	editor.Settle()
	editor.Press("<Tab>")
	editor.WantText(text + "    ‸")
}

func TestAcceptedProseWrapsAsTyped(t *testing.T) {
	const rest = "fox jumps over the lazy dog, and then it runs far away into the woods, never to return."
	for name, c := range map[string]struct{ file, start string }{
		"paragraph": {"notes.md", "The quick brown "},
		"list item": {"notes.md", "- The quick brown "},
		"comment":   {"main.c", "// The quick brown "},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: c.file, Before: "vim.o.textwidth = 40"}, c.start+"‸"+rest)
			editor.Type("i" + c.start)
			editor.WantGhost(rest)
			editor.Press("<Tab><Esc>")
			accepted := editor.Text()
			editor.Press(`ggdGi` + c.start + rest + "<Esc>")
			if typed := editor.Text(); accepted != typed || strings.Count(typed, "\n") < 2 {
				t.Errorf("accepted %q, typed %q", accepted, typed)
			}
		})
	}
}

func TestTheEditorsSettingChoosesTheFirstIndent(t *testing.T) {
	for file, c := range map[string]struct{ cue, reply, want string }{
		"Makefile": {"all: ", "main\n    cc main.c", "all: main\n\tcc main.c"},
		"main.py":  {"if ready", ":\n\tstart()", "if ready:\n    start()"},
	} {
		t.Run(file, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: file}, c.cue+"‸"+c.reply)
			editor.Press("i" + c.cue)
			editor.Settle()
			editor.Press("<Tab>")
			editor.WantText(c.want)
		})
	}
}

func TestBracketsLeftOpenArePairedIfTypedOnesAre(t *testing.T) {
	const pairs = `vim.cmd("inoremap { {}<Left>| inoremap ( ()<Left>")`
	for name, c := range map[string]struct{ before, ghost, want string }{
		"no pairs":   {"", "error {", "error {‸"},
		"a brace":    {pairs, "error {", "error {‸}"},
		"two":        {pairs, "wrap(func() {", "wrap(func() {‸})"},
		"with lines": {pairs, "error {\n\tstart()", "error {\n\tstart()‸\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: "main.go", Before: c.before}, "x := ‸"+c.ghost)
			editor.Press("ix := ")
			editor.Settle()
			editor.Press("<Tab>")
			editor.WantText("x := " + c.want)
		})
	}
}

func TestShiftTabTakesOneWordOrClauseInAnyScript(t *testing.T) {
	for ghost, want := range map[string]string{
		"我们明天出发，后天回来": "我们明天出发",
		"東京へ行きます。":    "東京",
		"привет, мир": "привет",
		"naïve—yes":   "naïve",
	} {
		t.Run(want, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: "notes.txt"}, "note: ‸"+ghost)
			editor.Type("inote: ")
			editor.WantGhost(ghost)
			editor.Press("<S-Tab>")
			editor.WantText("note: " + want + "‸")
		})
	}
}

func TestAChatModelsReasoningIsNeverOffered(t *testing.T) {
	editor, model := edit(t, harness.Config{Setup: `provider = "chat"`})
	model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Chunks: []string{"The user wants a sum.\n", "So I add both.\n", "</think>\n\n", "a + b"}}
	})
	editor.Press("itotal = ")
	editor.WantGhost("a + b")
	for _, frame := range editor.Frames(time.Time{}) {
		if frame.Contains("wants a sum") {
			t.Fatalf("reasoning was on screen:\n%s", frame)
		}
	}
}

func TestASuggestionIsNotCutInsideAStringOrComment(t *testing.T) {
	for file, opener := range map[string]string{"main.py": `"""`, "main.c": "/*", "main.go": "`"} {
		t.Run(file, func(t *testing.T) {
			reply := "1\nnote = " + opener + "first"
			for line := range 40 {
				reply += fmt.Sprintf("\nline %d of the text", line)
			}
			editor, _ := edit(t, harness.Config{File: file}, "count = ‸"+reply)
			editor.Press("icount = ")
			editor.Settle()
			editor.Press("<Tab>")
			if text := editor.Text(); !strings.HasPrefix(text, "count = 1") || strings.Contains(text, opener) {
				t.Errorf("the buffer is %q", text)
			}
		})
	}
}

func TestABufferThatWasLockedTakesNoSuggestion(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	if got := editor.Eval(`(function() vim.bo.modifiable = false return require("snek").accept() end)()`); got != "false" {
		t.Errorf("accept() gave %s", got)
	}
	editor.WantText("total = ")
}

func TestAStateFolderThatCannotBeWrittenLeavesTypingAlone(t *testing.T) {
	t.Parallel()
	// Permissions do not stop root, but a file where a folder should be stops everyone.
	for name, obstacle := range map[string]string{"no folder": "nvim", "no log": "nvim/lsp.log/file"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.Model(harness.Knows(sum))
			box.Write(filepath.Join(box.Env["XDG_STATE_HOME"], obstacle), "")
			box.Env["NVIM_LOG_FILE"] = filepath.Join(box.Root, "nvim.log")
			editor := box.Launch(harness.Config{Width: 200})
			editor.Want(`require("snek").status().connected or require("snek").status().error ~= nil`, "true")
			editor.Type("ino letter\nis lost")
			editor.WantText("no letter\nis lost‸")
			if messages := editor.Messages(); strings.Contains(messages, "\n") {
				t.Errorf("more than one notice:\n%s", messages)
			}
		})
	}
}
