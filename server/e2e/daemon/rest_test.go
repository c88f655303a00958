package daemon_test

import (
	"errors"
	"os"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func TestAnIdleDaemonSleeps(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	box.Write("deep/down/notes.py", repeated)
	box.Run("context", "add", "deep/down/notes.py")
	wantServed(t, box.Connect())
	pid := box.Daemon()
	if _, err := sandbox.Wakeups(pid); errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	harness.Eventually(t, "two seconds with at most two wake-ups", func() bool {
		before, _ := sandbox.Wakeups(pid)
		time.Sleep(2 * time.Second)
		after, err := sandbox.Wakeups(pid)
		return err == nil && after-before <= 2
	})
}

func TestTheDaemonStaysWithinReachWhenItsFolderIsWiped(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	client := box.Connect()
	pid, runtime := box.Daemon(), box.Env["XDG_RUNTIME_DIR"]
	for _, wiped := range []string{box.Status().Socket, runtime + "/snek", runtime} {
		harness.Check(t, os.Rename(wiped, box.Root+"/wiped"))
		harness.Check(t, os.RemoveAll(box.Root+"/wiped"))
		harness.Becomes(t, "the daemon that snek status finds", pid, func() int {
			status, _ := box.Sandbox.Status()
			return status.PID
		})
		box.Connect()
		want(t, "daemon", box.Daemon(), pid)
	}
	wantServed(t, client)
	box.Run("stop")
	box.WantGone(pid)
}

func TestAskingForTheStatusKeepsNoDaemonAlive(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	box.Env["SNEK_IDLE_TIMEOUT_MS"] = "2000"
	harness.Check(t, box.Connect().Close())
	harness.Eventually(t, "the daemon exits", func() bool {
		box.Try("status")
		return len(box.Processes(sandbox.Snek)) == 0
	})
}
