package editor_test

import (
	"os"
	"path/filepath"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func TestWorkspacesWithNoBufferAreLetGo(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	editor := box.Edit(harness.Config{})
	view := func(name string) {
		harness.Check(t, box.UseWorkspace(name))
		box.Write("file.py", "total = 1\n")
		editor.Command("edit " + box.Path("file.py"))
		editor.WantConnected()
	}
	for _, name := range []string{"one", "two", "kept"} {
		view(name)
	}
	box.WantProcesses(sandbox.Snek, 4)
	editor.Command("bwipeout main.py one/file.py two/file.py")
	box.WantProcesses(sandbox.Shim, 2) // The current folder's stays.
	box.WantProcesses(sandbox.Snek, 2)
	for _, name := range []string{"project", "one", "two", "kept"} {
		if _, err := os.Stat(filepath.Join(box.Root, name, ".snek")); err == nil {
			t.Errorf("%s has a .snek folder", name)
		}
	}
	view("one")
	box.WantProcesses(sandbox.Snek, 3)
}
