package context_test

import (
	"os"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
)

const canary = "CANARY7"

func wantUnseen(t *testing.T, box *harness.Box, model *harness.Model) {
	t.Helper()
	for _, request := range model.Requests() {
		wantOut(t, request.Raw, canary)
	}
	wantOut(t, box.Log(), canary)
}

// bait is a file that every source would take: it defines a name that the tests type, beside others that they use.
func bait(mark string) string {
	return "def shared_name(" + mark + "):\n    rare_first, rare_second = " + mark + "\n"
}

const baited = "rare_first, rare_second = shared_name("

func TestExcludedFilesReachNoSource(t *testing.T) {
	box, model := start(t)
	box.Write(".gitignore", "ignored.py\n")
	box.Write(".snekignore", "private.py\n")
	excluded := []string{".ssh/keys.py", "ignored.py", "private.py", "by_setting.py"}
	for _, name := range excluded {
		box.Write(name, bait(canary))
	}
	box.Write("public.py", bait("public"))
	for _, name := range excluded {
		box.Try("context", "add", name)
	}
	settings := lspclient.Object{"privacy": lspclient.Object{"exclude": []string{"by_setting.py"}}}
	client := box.Dial().Greet(lspclient.Hello{Settings: settings})
	for _, name := range append(excluded, box.Root+"/outside.py") {
		client.Open(name, bait(canary)).Type("edited = " + canary)
	}
	awaitPrompt(t, model, client.Open("main.py", baited), "shared_name(public)")
	wantUnseen(t, box, model)
}

func TestAFileThatBecomesExcludedLeavesEverySource(t *testing.T) {
	for _, rules := range []string{".gitignore", ".snekignore"} {
		t.Run(rules, func(t *testing.T) {
			box, model := start(t)
			box.Write("saved.py", bait("in_saved"))
			box.Write("pinned.txt", "in_pin\n")
			box.Run("context", "add", "pinned.txt")
			client := box.Connect()
			closed := client.Open("closed.py", "x = ")
			closed.Type("in_history")
			harness.Check(t, client.DidClose(closed.URI))
			client.Open("open.py", "in_open\n")
			doc, marks := client.Open("main.py", baited), []string{"in_saved", "in_pin", "in_history", "in_open"}
			awaitPrompt(t, model, doc, marks...)

			box.Write(rules, "saved.py\npinned.txt\nclosed.py\nopen.py\n")
			for _, mark := range marks {
				harness.Eventually(t, mark+" goes", func() bool { return !strings.Contains(promptAt(model, doc), mark) })
			}
		})
	}
}

func TestACommitMessageHoldsNoExcludedChange(t *testing.T) {
	box, model := start(t)
	box.Write(".gitignore", "*.secret\n")
	box.Write(".snekignore", "private.txt\n")
	box.Write("was.pem", strings.Repeat(canary+"\n", 9))
	git(t, box, "add", "was.pem")
	git(t, box, "commit", "-m", "first")
	git(t, box, "mv", "was.pem", "moved.txt")
	for _, name := range []string{".env", "forced.secret", "private.txt"} {
		box.Write(name, canary+"\n")
	}
	box.Write("moved.txt", strings.Repeat(canary+"\n", 10))
	box.Write("public.txt", "public change\n")
	git(t, box, "add", "--force", ".env", "forced.secret", "private.txt", "public.txt", "moved.txt")

	client := box.Connect()
	verbose := "Add ‸\n# ------------------------ >8 ------------------------\ndiff --git a/.env b/.env\n+" + canary + "\n"
	doc := client.Open(".git/COMMIT_EDITMSG", verbose)
	doc.Type("it")
	awaitPrompt(t, model, doc, "+public change")
	doc.Cursor = lspclient.Position{Line: 4}
	doc.Inline()
	client.Open("main.py", "x = ").Inline()
	wantUnseen(t, box, model)
}

func TestTheStagedDiffRunsNoProgramOfTheRepository(t *testing.T) {
	box, model := start(t)
	program, witness := box.Root+"/program", box.Root+"/ran"
	harness.Check(t, os.WriteFile(program, []byte("#!/bin/sh\ntouch "+witness+"\n"), 0o700))
	box.Write(".gitattributes", "* diff=x filter=x\n")
	box.Write("a.txt", "first\n")
	git(t, box, "add", ".")
	git(t, box, "commit", "-m", "first")
	box.Write("a.txt", "staged change\n")
	git(t, box, "add", ".")
	box.Write("a.txt", "change for all\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.x.command", "diff.x.textconv", "filter.x.clean"} {
		git(t, box, "config", key, program)
	}
	awaitPrompt(t, model, box.Connect().Open(".git/COMMIT_EDITMSG", ""), "+staged change")
	box.Write(".git/index.lock", "") // as during `git commit --all`
	awaitPrompt(t, model, box.Connect().Open(".git/COMMIT_EDITMSG", ""), "+change for all")
	if _, err := os.Stat(witness); err == nil {
		t.Error("the program ran")
	}
}

func TestSecretsAreMaskedInEverySource(t *testing.T) {
	box, model := start(t)
	const key = "AKIA" + canary + "QZQZQZQZQ"
	box.Write("library.py", "def shared_name(a='"+key+"'):\n    pass\n")
	box.Write(".snek/active.json", `{"schema": 1, "id": "a", "path": "sessions/a"}`)
	box.Write(".snek/sessions/a/session.json", `{"schema": 1, "id": "a", "name": "a", "version": 1}`)
	box.Write(".snek/sessions/a/chat.json", `{"schema": 1, "messages": [{"role": "user", "content": "The rule has `+key+`"}]}`)
	client := box.Connect()
	client.Open("other.py", "viewed = ").Type(key)
	doc := client.Open("main.py", "x = 1\n"+baited)
	harness.Check(t, client.Notify("snek/diagnostics", lspclient.Object{
		"textDocument": lspclient.Object{"uri": doc.URI}, "diagnostics": []lspclient.Object{{"message": "quotes " + key}},
	}))
	awaitPrompt(t, model, doc, "The rule has ~*", "a='~*", "+viewed = ~*", "quotes ~*")
	wantUnseen(t, box, model)
}
