package editmodels_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
)

// withStandIn returns a sandbox whose user has chosen Copilot, and a function that reads what its stand-in was told.
func withStandIn(t *testing.T) (box *harness.Box, told func() string) {
	t.Helper()
	t.Parallel()
	box = harness.New(t)
	self, err := os.Executable()
	harness.Check(t, err)
	dir := filepath.Join(box.Root, "copilot")
	script := filepath.Join(dir, "server")
	box.Write(script, fmt.Sprintf("#!/bin/sh\n%s='%s' exec '%s' \"$@\"\n", standInVariable, dir, self))
	harness.Check(t, os.Chmod(script, 0o700))
	box.Env["XDG_CONFIG_HOME"] = dir
	box.Write(filepath.Join(dir, "snek", "config.json"), encode(lspclient.Object{"provider": "copilot", "edit": lspclient.Object{"copilot_command": script}}))
	return box, func() string { return box.Read(filepath.Join(dir, "messages")) }
}

func TestCopilotSignsInAndOut(t *testing.T) {
	box, _ := withStandIn(t)
	client := connect(box, nil)
	b := open(t, client, "main.py", source+"todo()\n")
	b.wantPrediction("signed out", manual)
	wantNotice(t, client, "snek copilot signin")

	if got := box.Try("copilot", "signin"); got.Stdout != "Signed in as tester\n" || !strings.Contains(got.Stderr, "ABCD-1234") {
		t.Fatalf("got %+v", got)
	}
	b.wantPrediction("signed in", manual, "todo()", "todo() # done")
	box.Run("copilot", "signout")
	b.replace("todo()", "todo(1)")
	b.wantPrediction("signed out again", manual)
}

func TestCopilotSeesOnlyMaskedFilesThatPassedTheGate(t *testing.T) {
	box, told := withStandIn(t)
	box.Run("copilot", "signin")
	client := connect(box, nil)
	open(t, client, ".env", "A=CANARY7\ntodo\n\n").wantPrediction("excluded", manual)
	b := open(t, client, "main.py", source+"key = '"+secret+"' # todo\nname = '😀ж' + x\n")
	b.replace("+ x", "+ todo")
	b.wantPrediction("first", automatic, "todo", "todo # done")
	b.replace("ж' + todo", "ж😀' + todo")
	b.wantPrediction("after a change", manual, "todo", "todo # done")
	b.replace("+ todo", "+ todo # done")
	b.predicted(manual)
	for _, unwanted := range []string{"CANARY7", ".env", secret[4:], "didShowInlineEdit", `"accepted"`} {
		if strings.Contains(told(), unwanted) {
			t.Errorf("the server was told %q", unwanted)
		}
	}
}

func TestCopilotIsRestartedAndEndsWithItsEditor(t *testing.T) {
	box, told := withStandIn(t)
	box.Run("copilot", "signin")
	client := connect(box, lspclient.Object{"privacy": lspclient.Object{"feedback": true}})
	b := open(t, client, "main.py", source+"crash()\n")
	b.wantPrediction("crashed", manual)
	wantNotice(t, client, "the Copilot server stopped")
	b.replace("crash", "todo")
	b.wantPrediction("restarted", manual, "todo()", "todo() # done")
	b.replace("todo()", "todo() # done")
	harness.Eventually(t, "the acceptance is reported", func() bool { return strings.Contains(told(), `"accepted"`) })

	var pid int
	messages := told()
	_, err := fmt.Sscanf(messages[strings.LastIndex(messages, "pid "):], "pid %d", &pid)
	harness.Check(t, err)
	harness.Check(t, client.Notify("exit", nil))
	harness.Eventually(t, "the server ends", func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestAMissingCopilotServerIsNamed(t *testing.T) {
	box, _ := withStandIn(t)
	client := connect(box, lspclient.Object{"edit": lspclient.Object{"copilot_command": box.Path("absent")}})
	open(t, client, "main.py", source).wantPrediction("nothing", manual)
	wantNotice(t, client, "edit.copilot_command")
}
