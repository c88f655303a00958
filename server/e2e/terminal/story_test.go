package terminal_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

const complaint = "undefined: misspelt"

// brokenProject has a mistake at store.go:41.
func brokenProject(t *testing.T, box *harness.Box) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	harness.Check(t, err)
	box.Env["GOCACHE"], box.Env["GOFLAGS"], box.Env["CGO_ENABLED"] = strings.TrimSpace(string(cache)), "-buildvcs=false", "0"
	box.Write("go.mod", "module shop\n")
	box.Write("main.go", "package shop\n")
	box.Write("store.go", "package shop\n"+strings.Repeat("\n", 38)+"func Count() int {\n\treturn misspelt\n}\n")
}

func wantJump(editor *harness.Editor) {
	editor.WantScreen("→ store.go:41")
	editor.Press("<Tab>")
	editor.Want(`vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")`, "store.go:41")
}

func TestAFailedBuildBecomesTheNextEdit(t *testing.T) {
	box := bash.install(t)
	brokenProject(t, box)
	model := box.Model(mockmodel.Always(""))
	editor := box.Edit(harness.Config{File: "main.go"})
	w := openWindow(t, box)
	awaitPrompt(t, box, 0)
	w.press("go test ./...\r")
	wantJump(editor)
	editor.Type("A + ")
	harness.Eventually(t, "the model sees the failure", func() bool { return model.Saw(complaint) })

	box.Write("store.go", "package shop\n")
	awaitPrompt(t, box, 1)
	w.press("go test ./...\r")
	awaitPrompt(t, box, 2)
	harness.Eventually(t, "a prompt without the failure", func() bool {
		editor.Type("x + ")
		requests := model.Requests()
		return !strings.Contains(requests[len(requests)-1].Prompt(), complaint)
	})

	harness.Check(t, filepath.WalkDir(box.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(path, box.Plugin) {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), complaint) {
				t.Errorf("the terminal's text is on disk, in %s", path)
			}
		}
		return nil
	}))
}

func TestTheJumpFromNeovimsTerminalNeedsNoModel(t *testing.T) {
	box := newBox(t)
	brokenProject(t, box)
	editor := box.Edit(harness.Config{File: "main.go"})
	editor.Command("split | terminal go test ./...")
	awaitCommand(t, box)
	editor.Press("<C-W>p")
	wantJump(editor)
}
