package editor_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

func TestEditorsShareOneDaemonThatLeavesAfterTheLast(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Env["SNEK_IDLE_TIMEOUT_MS"] = "300"
	box.Model(harness.Knows(sum))
	var editors []*harness.Editor
	for range 5 {
		editors = append(editors, box.Launch(harness.Config{}))
	}
	for _, editor := range editors {
		editor.WantConnected()
	}
	daemon := box.Daemon()
	for _, editor := range editors[:4] {
		harness.Check(t, editor.Quit())
	}
	box.WantProcesses(sandbox.Shim, 1)
	harness.Stays(t, editors[4], "the daemon", daemon, box.Daemon)
	offerSum(t, editors[4])

	editors[4].Kill()
	box.WantProcesses(sandbox.Shim, 0)
	box.WantProcesses(sandbox.Snek, 0)
}

func TestEachEditorHasItsOwnSettingsAndText(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("total = ‸from_environment"))
	first := box.Edit(harness.Config{})
	daemon := box.Daemon()
	first.Type("iunsaved_marker, total = ")
	first.WantGhost("from_environment")

	own := mockmodel.Start(harness.Knows("total = ‸from_options"))
	defer own.Close()
	second := box.Edit(harness.Config{Setup: fmt.Sprintf(`model = { base_url = %q }`, own.URL)})
	second.Type("itotal = ")
	second.WantGhost("from_options")

	first.Press("<Tab>")
	first.WantText("unsaved_marker, total = from_environment")
	for _, request := range own.Requests() {
		if strings.Contains(request.Raw, "unsaved_marker") {
			t.Fatal("one editor's unsaved text reached the other's model")
		}
	}
	if box.Daemon() != daemon {
		t.Error("the daemon was restarted")
	}
}

func TestThePluginResyncsAfterAKill(t *testing.T) {
	t.Parallel()
	for _, program := range []string{sandbox.Snek, sandbox.Shim} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.Model(harness.Knows(sum, "total = a + b\nunsaved = ‸kept"))
			editor := box.Edit(harness.Config{})
			offerSum(t, editor)
			editor.Press("<Tab>")

			box.WantProcesses(program, 1)
			harness.Check(t, syscall.Kill(box.Processes(program)[0], syscall.SIGKILL))
			editor.Type("\nunsaved = ")
			editor.WantGhost("kept")
		})
	}
}

func TestAStoppedDaemonNeverHoldsUpTheEditor(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows(sum))
	box.Connect()
	box.Signal(syscall.SIGSTOP)

	// The file is far larger than the pipes between the editor and the daemon.
	editor := box.Launch(harness.Config{File: "notes.txt", Text: strings.Repeat("some filler text\n", 60_000)})
	editor.Type("Gototal = ")
	editor.Want(`vim.fn.getline(".")`, "total = ")
	box.Signal(syscall.SIGCONT)
	editor.WantConnected()
	editor.Type("\ntotal = ")
	editor.WantGhost("a + b")

	box.Signal(syscall.SIGSTOP)
	editor.Press("<C-C>")
	editor.Press(":silent %yank | silent $put<CR>")
	editor.Type("Gostill typing")
	editor.Want(`vim.fn.getline(".")`, "still typing")
	harness.Check(t, editor.Quit())
	box.Signal(syscall.SIGCONT)
}

func TestAHungModelLeaksNothing(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	model := box.Model(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Hang: true} })
	editor := box.Edit(harness.Config{File: "notes.txt"})
	editor.Type("istart = ")
	harness.Eventually(t, "a model request", func() bool { return model.Count() > 0 })
	daemon := box.Daemon()
	descriptors := func() int {
		count, err := sandbox.Descriptors(daemon)
		harness.Check(t, err)
		return count
	}
	goroutines, open := box.Status().Goroutines, descriptors()

	typed := strings.Repeat("value = compute(it)\n", 25)
	editor.Type(typed)
	editor.WantText("start = " + typed)
	const slack = 12
	harness.Eventually(t, "requests, goroutines and descriptors are few", func() bool {
		return model.Counts().Active <= 4 && box.Status().Goroutines <= goroutines+slack && descriptors() <= open+slack
	})
}

func TestStoppingTheDaemonUnderAnInsertOnlyEditor(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows(sum))
	editor := box.Edit(harness.Config{Setup: "modes = { insert = true, normal = false }"})
	offerSum(t, editor)

	daemon := box.Daemon()
	box.Run("stop")
	box.WantGone(daemon)
	editor.Want(`require("snek").status().connected == true`, "false")
	harness.Stays(t, editor, "daemons started", 1, func() int { return strings.Count(box.Log(), harness.StartedMessage) })
	editor.Type("1")
	editor.WantText("total = 1")
}
