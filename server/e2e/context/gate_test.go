package context_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

// repeated ends where the built-in predictor can be sure of "mit_changes()".
const repeated = "connection.commit_changes()\nfirst = 1\nconnection.commit_changes()\nsecond = 2\nconnection.commit_changes()\nthird = 3\nconnection.com"

// wantKeptFromModel types the canary in a document, and then in another that a model may have.
func wantKeptFromModel(t *testing.T, box *harness.Box, model *harness.Model, name string) {
	t.Helper()
	client := box.Connect()
	doc := client.Open(name, bait(canary))
	doc.Type("edited = " + canary)
	doc.Inline()
	doc.Suggestion()
	awaitPrompt(t, model, client.Open("main.py", baited), baited)
	wantUnseen(t, box, model)
}

func TestAnEnclosingProjectsExclusionsHoldInANestedRepository(t *testing.T) {
	for name, content := range map[string]string{
		".snekignore":       "customer/\n",
		".snek/config.json": `{"privacy": {"exclude": ["customer/"]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			box, model := start(t)
			box.Write(name, content)
			git(t, box, "init", "--quiet", "customer")
			wantKeptFromModel(t, box, model, "customer/data.py")

			box.Workspace = box.Path("customer")
			if box.Connect().Open("data.py", bait(canary)).Inline(); model.Saw(canary) {
				t.Error("a daemon of the nested repository sent the file")
			}
		})
	}
}

func TestAnEnclosingRepositorysGitignoreDoesNotCount(t *testing.T) {
	box, model := start(t)
	box.Write(".gitignore", "*\n")
	git(t, box, "init", "--quiet", "app")
	box.Workspace = box.Path("app")
	awaitPrompt(t, model, box.Connect().Open("main.py", "total = "), "total = ")
}

func TestExclusionsAsPeopleWriteThem(t *testing.T) {
	for name, settings := range map[string]string{
		"a trailing comma": `{"privacy": {"exclude": ["customers/",]}}`,
		"a comment":        "{\n// private\n\"privacy\": {\"exclude\": [\"customers/\"]}}",
		"an absolute path": `{"privacy": {"exclude": ["WORKSPACE/customers/"]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			box, model := start(t)
			box.Write(".snek/config.json", strings.ReplaceAll(settings, "WORKSPACE", box.Workspace))
			box.Write("customers/saved.py", bait(canary))
			wantKeptFromModel(t, box, model, "customers/data.py")
		})
	}
}

func TestSettingsThatCannotBeUnderstoodLeaveOnlyTheBuiltInPredictor(t *testing.T) {
	box, model := start(t)
	box.Write(".snek/config.json", `{"privacy": {"exclude": ["customers/"}}`)
	client := box.Connect()
	doc := client.Open("main.py", repeated)
	wantIn(t, doc.Suggestion(), "mit_changes()")
	_, err := client.Await(func(m lspclient.Message) bool { return strings.Contains(string(m.Params), "no model is asked until") })
	harness.Check(t, err)
	if doc.Inline(); model.Count() != 0 {
		t.Errorf("the model got %d requests", model.Count())
	}
	box.Write(".snek/config.json", `{"privacy": {"exclude": ["customers/"]}}`)
	harness.Eventually(t, "a request once the file is mended", func() bool { doc.Inline(); return model.Count() > 0 })
}

func TestANewRuleWithdrawsTheSuggestionWhereverTheRuleLives(t *testing.T) {
	for _, rules := range []string{
		".snekignore", ".gitignore", "sub/.gitignore", "sub/.snekignore", ".git/info/exclude",
		"../config/git/ignore", "../home/own-ignores", "../.snekignore", "sub/.snek/config.json", "../.snek/config.json",
	} {
		t.Run(rules, func(t *testing.T) {
			box, model := start(t)
			model.Handle(mockmodel.Always("a + b"))
			box.Write("sub/plan.py", "")
			if rules == "../home/own-ignores" {
				box.Write("../home/.gitconfig", "[core]\nexcludesFile = ~/own-ignores\n")
			}
			client := connectPushed(t, box)
			doc := client.Open("sub/plan.py", "total = ")
			client.trigger(doc)
			client.settle()
			shown, asked := client.suggestion(), model.Count()
			if len(shown.Edits) == 0 {
				t.Fatal("there is no suggestion to withdraw")
			}

			if strings.HasSuffix(rules, ".json") {
				box.Write(rules, `{"privacy": {"exclude": ["plan.py"]}}`)
			} else {
				box.Write(rules, "plan.py\n")
			}
			client.awaitCleared(doc, false)
			client.tell("snek/shown", object{"id": shown.ID})
			client.tell("snek/cycle", object{"step": 1})
			client.trigger(doc)
			client.settle()
			if left := client.suggestion(); len(left.Edits) > 0 || model.Count() != asked {
				t.Errorf("%d more requests, and the suggestion is %+v", model.Count()-asked, left)
			}
		})
	}
}

func TestATemporaryFileInNoProjectGoesToNoModelUnlessAllowed(t *testing.T) {
	box, model := start(t)
	secret := filepath.Join(box.Env["TMPDIR"], "pass.x7Kq", "bank.txt")
	wantKeptFromModel(t, box, model, secret)
	wantIn(t, box.Connect().Open(secret, repeated).Suggestion(), "mit_changes()")

	client := box.Connect()
	for _, name := range []string{"untitled:1", ".git/COMMIT_EDITMSG"} {
		awaitPrompt(t, model, client.Open(name, "written in "+name), "written in "+name)
	}
	allowing := box.Dial().Greet(lspclient.Hello{Settings: object{"privacy": object{"allow": []string{filepath.Dir(secret) + "/"}}}})
	awaitPrompt(t, model, allowing.Open(secret, "allowed text"), "allowed text")
}

func TestAPluginsURLIsJudgedByTheFileThatItStandsFor(t *testing.T) {
	box, model := start(t)
	box.Write(".gitignore", "/sub/ignored.py\n")
	for _, form := range []string{"fugitive://%s/.git//0/sub/%s", "gitsigns://%s/.git//HEAD:sub/%s", "diffview://%s/.git/0a1b2c3d4e5/sub/%s", "oil://%s/sub/%s"} {
		wantKeptFromModel(t, box, model, fmt.Sprintf(form, box.Workspace, "ignored.py"))
		awaitPrompt(t, model, box.Connect().Open(fmt.Sprintf(form, box.Workspace, "public.py"), form), form)
	}
}

func TestAHangingGitStallsNeitherTheConnectionNorTheBuiltInPredictor(t *testing.T) {
	box, model := start(t)
	program, err := exec.LookPath("git")
	harness.Check(t, err)
	release, wrapper := filepath.Join(box.Root, "release"), filepath.Join(box.Root, "slow", "git")
	box.Write(wrapper, fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *check-ignore*) until [ -e %s ]; do sleep 0.05; done;; esac\nexec %s \"$@\"\n", release, program))
	harness.Check(t, os.Chmod(wrapper, 0o700))
	box.Env["PATH"] = filepath.Dir(wrapper) + ":" + box.Env["PATH"]

	client := connectPushed(t, box)
	doc := client.Open("main.py", repeated)
	client.trigger(doc)
	modelless := box.Dial().Greet(lspclient.Hello{Settings: object{"provider": "builtin"}})
	wantIn(t, modelless.Open("main.py", repeated).Suggestion(), "mit_changes()")
	if _, judged := client.last("snek/fileStatus", doc.URI); judged || model.Count() > 0 {
		t.Fatalf("git has not answered, yet: judged %v, %d requests", judged, model.Count())
	}
	box.Write(release, "")
	awaitPrompt(t, model, doc, "connection.com")
}

func TestATerminalFailureDoesNotReconfigureTheEditor(t *testing.T) {
	box, _ := start(t)
	box.Write("main.py", "x = 1\n")
	client := connectPushed(t, box)
	client.awaitCleared(client.Open("main.py", "x = 1\n"), true)
	box.Try("term", "run", "--", "sh", "-c", "echo 'main.py:1:1: error: first'; exit 1")
	harness.Eventually(t, "the first failure", func() bool { found, _ := client.last("snek/failure", ""); return found.ID != 0 })
	first, _ := client.last("snek/failure", "")
	configured := client.count("snek/statusChanged")
	box.Try("term", "run", "--", "sh", "-c", "echo 'main.py:1:1: error: second'; exit 1")
	harness.Eventually(t, "the second failure", func() bool { found, _ := client.last("snek/failure", ""); return found.ID > first.ID })
	if again := client.count("snek/statusChanged"); again != configured {
		t.Errorf("the editor was configured %d more times", again-configured)
	}
}
