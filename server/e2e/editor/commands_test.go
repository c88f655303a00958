package editor_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

const statusline = `require("snek").statusline()`

func TestStatuslineTellsReadyOffAndFailingApart(t *testing.T) {
	editor, model := edit(t, harness.Config{})
	const ready = "snek fim"
	editor.Want(statusline, ready)
	editor.Command("Snek toggle")
	editor.Want(statusline, "snek off")
	editor.Command("Snek toggle")
	editor.Want(statusline, ready)

	model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Status: http.StatusInternalServerError, Text: "%{injected()}"}
	})
	editor.Type("itotal = ")
	harness.Eventually(t, "a notice", func() bool { return strings.Contains(editor.Messages(), "500") })
	editor.Want(statusline, ready+" !")
}

func TestSnekStatusNamesTheProviderAndModel(t *testing.T) {
	editor, _ := edit(t, harness.Config{})
	editor.Send(":Snek status<CR>")
	editor.WantScreen("fim")
	editor.WantScreen(mockmodel.Model)
	editor.Press("<Esc>")
}

func TestSnekStatsAndDoctorShowTheirReports(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, sum)
	offerSum(t, editor)
	editor.Press("<Tab><Esc>:Snek stats<CR>")
	editor.WantScreen("1 (100%)")
	editor.Press("q:Snek doctor<CR>")
	editor.Want(`vim.fn.search("^ok *daemon", "nw") > 0 and vim.fn.getline("$") ~= "…"`, "true")
}

func TestSnekModelShowsWhatTheCommandSays(t *testing.T) {
	t.Parallel()
	editor := harness.New(t).Edit(harness.Config{Width: 200})
	editor.Press(":Snek model ~/absent.gguf<CR>")
	editor.WantScreen("home/absent.gguf")
	editor.Press("q:Snek model builtin<CR>")
	editor.WantScreen("now chooses builtin")
}

func TestPinAndRuleWarnWhenNoModelWillReadThem(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"Snek pin", "Snek rule use tabs"} {
		for _, hasModel := range []bool{false, true} {
			t.Run(fmt.Sprint(command, hasModel), func(t *testing.T) {
				t.Parallel()
				box := harness.New(t)
				if hasModel {
					box.Model(harness.Knows())
				}
				editor := box.Edit(harness.Config{Text: "one\n"})
				editor.Want(`require("snek").status().provider ~= nil`, "true")
				editor.Command(command)
				harness.Eventually(t, "an answer", func() bool { return editor.Messages() != "" })
				if answer := editor.Messages(); strings.Contains(answer, "No model") == hasModel {
					t.Errorf("the answer is %q", answer)
				}
			})
		}
	}
}

func TestSnekStatusSaysWhenNoModelGetsTheBuffer(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows(sum))
	editor := box.Edit(harness.Config{File: filepath.Join(box.Env["TMPDIR"], "decrypted.txt")})
	editor.Want(`require("snek").status().withheld ~= nil`, "true")
	editor.Press(":Snek status<CR>")
	editor.WantScreen("no model gets it: ")
}

func TestSnekLogOpensTheDaemonsLog(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	editor := box.Edit(harness.Config{})
	editor.Press(":Snek log<CR>")
	first, _, _ := strings.Cut(box.Run("log"), "\n")
	editor.Want("vim.fn.getline(1)", first)
}

func TestSnekRestartStartsANewDaemon(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("unsaved\n" + sum))
	editor := box.Edit(harness.Config{})
	editor.Press("iunsaved<CR><Esc>")
	old := box.Daemon()
	editor.Press(":Snek restart<CR>")
	box.WantGone(old)
	offerSum(t, editor)
}

func TestSnekCompletesAndChecksItsSubcommands(t *testing.T) {
	editor, _ := edit(t, harness.Config{})
	offered := editor.Eval(`table.concat(vim.fn.getcompletion("Snek ", "cmdline"), " ")`)
	for _, name := range []string{"toggle", "status", "log", "restart"} {
		if !strings.Contains(offered, name) {
			t.Errorf("%s is not among %q", name, offered)
		}
	}
	editor.Press(":Snek tgogle<CR>")
	wantOneNotice(t, editor, "toggle")
}

func checkHealth(t *testing.T, editor *harness.Editor) string {
	t.Helper()
	editor.Command("silent checkhealth snek")
	harness.Eventually(t, "a health report", func() bool { return strings.Contains(editor.Text(), "OK") })
	return editor.Text()
}

func TestHealthIsCleanWhenAllWorks(t *testing.T) {
	editor, _ := edit(t, harness.Config{}, "    return ‸2 * (w + height)")
	if report := checkHealth(t, editor); strings.Contains(report, "ERROR") || strings.Contains(report, "WARNING") {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestHealthNamesTheFixForAMissingBuild(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	harness.Check(t, os.Remove(box.Program(sandbox.Shim)))
	box.Env["PATH"] = box.Env["HOME"]
	report := checkHealth(t, box.Launch(harness.Config{}))
	if !strings.Contains(report, "ERROR") || !strings.Contains(report, "make build") {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestProgramsMayLiveInAnotherFolder(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows(sum))
	// The plugin moves away from the programs, which must keep the path that the sandbox knows.
	bin, moved := filepath.Dir(box.Program(sandbox.Shim)), filepath.Join(box.Root, "moved")
	harness.Check(t, os.Mkdir(moved, 0o755))
	harness.Check(t, os.Rename(filepath.Join(box.Plugin, "lua"), filepath.Join(moved, "lua")))
	offerSum(t, box.Edit(harness.Config{
		Before: fmt.Sprintf("vim.opt.runtimepath:prepend(%q)", moved), Setup: fmt.Sprintf("bin_dir = %q", bin),
	}))
}

func TestHelpCoversTheCommandAndEveryPlugMapping(t *testing.T) {
	editor, _ := edit(t, harness.Config{})
	editor.Command("help snek")
	editor.Want(`vim.fn.expand("%:t")`, "snek.txt")
	help := editor.Text()
	for _, name := range append(strings.Fields(editor.Eval(`table.concat(vim.fn.getcompletion("<Plug>(snek-", "mapping"), " ")`)),
		":Snek", "<Plug>(snek-accept)", "SnekGhost") {
		if !strings.Contains(help, name) {
			t.Errorf("the help does not mention %s", name)
		}
	}
}
