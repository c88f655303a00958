package terminal_test

import (
	"os"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func TestAnEditorFromBeforeAnUpgradeStillGetsFailureJumps(t *testing.T) {
	box := newBox(t)
	brokenProject(t, box)
	editor := box.Edit(harness.Config{File: "main.go"})

	program := box.Program(sandbox.Snek)
	box.Write(program+".new", box.Read(program)+"another build")
	harness.Check(t, os.Chmod(program+".new", 0o755))
	harness.Check(t, os.Rename(program+".new", program))
	box.Try("term", "run", "--", "sh", "-c", "echo 'store.go:41:9: "+complaint+"'; exit 1")
	box.WantProcesses(sandbox.Snek, 2)
	wantJump(editor)
}
