package daemon_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

func TestTenEditorsAtOnceShareOneDaemonWithTheirOwnSettings(t *testing.T) {
	box, _ := start(t, func(r mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Text: strings.TrimPrefix(r.Field("model"), mockmodel.Model+"-")}
	})
	clients := make([]*harness.Client, 10)
	for i := range clients {
		box.Env["SNEK_MODEL"] = fmt.Sprintf("%s-editor%d", mockmodel.Model, i)
		clients[i] = box.Dial()
	}
	for i, client := range clients {
		client.Greet(lspclient.Hello{})
		want(t, "suggestion", client.Open("main.py", "name = ").Inline(), fmt.Sprint("editor", i))
	}
	want(t, "daemons", len(box.Processes(sandbox.Snek)), 1)
	want(t, "log lines about starting", strings.Count(box.Log(), harness.StartedMessage), 1)
}

func TestAKilledDaemonNeedsNoCleaningUp(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	box.Dial("--once").Greet(lspclient.Hello{})
	socket := box.Status().Socket
	box.WantGone(box.Signal(syscall.SIGKILL))
	box.WantProcesses(sandbox.Shim, 0)
	if _, err := os.Stat(socket); err != nil {
		t.Fatalf("no stale socket was left, so this test shows nothing: %v", err)
	}
	box.Write(strings.TrimSuffix(socket, ".sock")+".pid", "")
	wantServed(t, box.Connect())
}

func TestTheDaemonLeavesOnlyOnceItIsIdle(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	box.Env["SNEK_IDLE_TIMEOUT_MS"] = "100"
	client := box.Connect()
	status := box.Status()
	box.OutlastIdleTimeout()
	harness.Stays(t, client, "the daemon", status.PID, box.Daemon)
	harness.Check(t, client.Close())
	box.WantGone(status.PID)
	if _, err := os.Stat(status.Socket); err == nil {
		t.Error("the socket remains")
	}
	wantServed(t, box.Connect())
}

func TestSIGTERMStopsTheDaemonWithARequestInFlight(t *testing.T) {
	box, model := start(t, always(mockmodel.Reply{Hang: true}))
	client := box.Connect()
	doc := client.Open("main.py", "total =")
	doc.Type(" ")
	_, err := client.RequestInlineCompletion(doc.URI, doc.Cursor)
	harness.Check(t, err)
	model.Asked("total = ")
	box.WantGone(box.Signal(syscall.SIGTERM))
	harness.Check(t, client.Close())
	box.WantProcesses(sandbox.Shim, 0)
	want(t, "log lines about stopping", strings.Count(box.Log(), harness.StoppedMessage), 1)
}

func TestLongWorkspacePathsGetShortDistinctSockets(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	var sockets []string
	for _, end := range []string{"a", "b"} {
		harness.Check(t, box.UseWorkspace(strings.Repeat("long näme ", 15)+end))
		wantServed(t, box.Connect())
		sockets = append(sockets, box.Status().Socket)
	}
	if sockets[0] == sockets[1] || len(sockets[0]) > 103 {
		t.Errorf("the sockets are %q", sockets)
	}
}

func TestTheWorkspaceIsFoundFromInsideOrNamed(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	root := box.Workspace
	box.Write("deep/inside/file.py", "")
	box.Workspace = box.Path("deep/inside")
	box.Connect()
	want(t, "workspace", box.Status().Workspace, root)

	box.Workspace = box.Env["HOME"]
	wantServed(t, box.Dial("--workspace-dir", root).Greet(lspclient.Hello{}))
	want(t, "daemons", len(box.Processes(sandbox.Snek)), 1)
}
