package daemon_test

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestHelpAndShellCompletionStartNoDaemon(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	commands := []string{"status", "stop", "log", "version", "complete"}
	wantContains(t, box.Run("--help"), commands...)
	for _, command := range commands {
		wantContains(t, box.Run(command, "--help"), "snek "+command, "--json")
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		wantContains(t, box.Run("completion", shell), "snek")
	}
	wantContains(t, box.Run("__complete", "st"), "status", "stop")
	want(t, "daemons", len(box.Processes(sandbox.Snek)), 0)
}

func TestAMisspeltCommandNamesTheNearest(t *testing.T) {
	t.Parallel()
	outcome := harness.New(t).Try("statsu")
	want(t, "failed", outcome.Code != 0, true)
	wantContains(t, outcome.Stderr, "status")
}

func TestVersionIsTheSameAsTextAndAsJSON(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	var result struct{ Version string }
	harness.Check(t, json.Unmarshal([]byte(box.Run("version", "--json")), &result))
	want(t, "there is a version", result.Version != "", true)
	wantContains(t, box.Run("version"), result.Version)
}

func TestStatusLogAndStopActOnTheRunningDaemon(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	wantServed(t, box.Connect())
	daemon := box.Daemon()
	want(t, "pid", box.Status().PID, daemon)
	wantContains(t, box.Run("status"), strconv.Itoa(daemon), box.Workspace, "fim")
	wantContains(t, box.Run("log"), harness.StartedMessage)

	box.Run("stop")
	box.WantGone(daemon)
	box.WantProcesses(sandbox.Snek, 0)
	wantContains(t, box.Run("log"), harness.StoppedMessage)
}

func TestStatusAndStopWithNoDaemonSaySoAndStartNone(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	for _, command := range []string{"status", "stop"} {
		outcome := box.Try(command)
		wantContains(t, outcome.Stdout+outcome.Stderr, "running")
		if stdout := box.Try(command, "--json").Stdout; !json.Valid([]byte(stdout)) {
			t.Errorf("snek %s --json printed %q", command, stdout)
		}
	}
	want(t, "daemons", len(box.Processes(sandbox.Snek)), 0)
}

func TestCompleteCountsFromOneInFilesAsPeopleSaveThem(t *testing.T) {
	box, _ := start(t, harness.Knows("load()\n"+sum))
	const clean = "load()\ntotal = \n"
	for name, content := range map[string]string{
		"clean.py":      clean,
		"with:colon.py": clean,
		"bom.py":        "\ufeff" + clean,
		"crlf.py":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf16.py":      "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
	} {
		box.Write(name, content)
		want(t, name, box.Run("complete", name+":2:9"), "a + b\n")
	}
	var result struct{ Text string }
	harness.Check(t, json.Unmarshal([]byte(box.Run("complete", "--json", "clean.py:2:9")), &result))
	want(t, "JSON text", result.Text, "a + b")
}

func TestCompleteNamesWhatIsWrong(t *testing.T) {
	box, _ := start(t, always(mockmodel.Reply{Status: http.StatusServiceUnavailable}))
	box.Write("main.py", "total = \n")
	for place, cause := range map[string]string{
		"main.py":        "FILE:LINE:COL",
		"main.py:one:1":  "FILE:LINE:COL",
		"main.py:0:1":    "from 1",
		"main.py:7:1":    "line",
		"main.py:1:70":   "column",
		"missing.py:1:1": "missing.py",
		"main.py:1:9":    "503",
	} {
		outcome := box.Try("complete", place)
		if outcome.Code == 0 || outcome.Stdout != "" || !strings.Contains(outcome.Stderr, cause) {
			t.Errorf("%s: got %+v, want a failure that names %q", place, outcome, cause)
		}
	}
}
