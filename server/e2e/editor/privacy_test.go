package editor_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

const canary = "CANARY7"

// typeCanary opens a file, types the canary and a cue that the model knows, and saves.
func typeCanary(editor *harness.Editor, file string) {
	editor.Press(":edit " + file + "<CR>")
	editor.Type("i" + canary + "\n" + canary + ", total = ")
	editor.Press("<Plug>(snek-trigger)")
	editor.WantNoGhost()
	editor.Press("<Esc>:write<CR>")
}

func wantNoCanary(t *testing.T, box *harness.Box, model *harness.Model) {
	t.Helper()
	if model.Saw(canary) {
		t.Error("the canary reached the model")
	}
	for _, folder := range []string{box.Path(".snek"), box.Env["XDG_STATE_HOME"], box.Env["XDG_CACHE_HOME"], box.Env["XDG_RUNTIME_DIR"]} {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.Contains(box.Read(path), canary) {
				t.Errorf("the canary is in %s", path)
			}
			return nil
		})
	}
}

func TestTextOfExcludedFilesGoesNowhere(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"ignored by git":             "notes.secret",
		"excluded by the user":       "people.csv",
		"still excluded by default":  ".env",
		"a default in another case":  "SERVER.PEM",
		"a link to an excluded file": "link.txt",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			model := box.Model(harness.Knows(sum))
			box.Write(".gitignore", "*.secret\n")
			box.Write(".env", "")
			harness.Check(t, box.Command("ln", "-s", ".env", "link.txt").Run())
			editor := box.Edit(harness.Config{File: "main.go", Setup: `privacy = { exclude = { "*.csv" } }`})

			typeCanary(editor, file)
			editor.Press(":edit main.go<CR>")
			offerSum(t, editor)
			wantNoCanary(t, box, model)
		})
	}
}

func TestABufferIsJudgedAgainWhenItsNameChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ open, rename string }{
		"write":         {"enew", "write bank.vault"},
		"write quietly": {"enew", "noautocmd write bank.vault"},
		"saveas":        {"edit notes.txt", "saveas bank.vault"},
		"file":          {"edit notes.txt", "file bank.vault"},
		"API":           {"edit notes.txt", `noautocmd call nvim_buf_set_name(0, "bank.vault")`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			model := box.Model(harness.Knows(sum))
			box.Write(".gitignore", "*.vault\n")
			editor := box.Edit(harness.Config{})
			editor.Command("silent " + c.open)
			offerSum(t, editor)
			editor.Press("<Esc>")
			editor.Command("silent " + c.rename)
			editor.Type("o" + canary + ", total = ")
			editor.Want(`require("snek").status().enabled`, "false")
			editor.Press("<Esc>")
			editor.Command("silent hide edit main.py")
			offerSum(t, editor)
			wantNoCanary(t, box, model)
		})
	}
}

func TestBuiltinPredictorLearnsNothingFromExcludedFiles(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Write(".gitignore", "*.secret\n")
	secret := strings.Repeat("password = "+canary+"\n", 5)
	box.Write("on-disk.secret", secret)
	editor := box.Edit(harness.Config{File: "open.secret", Text: secret})
	editor.Type("opassword = " + canary)
	box.Write("main.py", repeated)
	editor.Press("<C-C>")
	editor.Press(":edit main.py<CR>")
	offerBuiltin(t, editor)

	editor.Type("\npassword = CAN")
	editor.Press("<Plug>(snek-trigger)")
	harness.Stays(t, editor, "the secret is on the screen", false, func() bool { return editor.Screen().Contains(canary) })
}

func TestAKeyInTheBufferIsMaskedAndTheMaskIsNeverInserted(t *testing.T) {
	t.Parallel()
	// Made up, and split so that secret scanners pass this file.
	const key = "AKIA" + "Q7ZK4WXN3TMB5RVD"
	box := harness.New(t)
	model := box.Model(harness.Knows(sum))
	editor := box.Edit(harness.Config{Text: `first("` + key + `")` + "\n\n"})
	editor.Press("G")
	offerSum(t, editor)
	editor.Press("<Tab>")

	_, mask, _ := strings.Cut(model.Asked("total = ").BeforeCursor(), `first("`)
	mask, _, _ = strings.Cut(mask, `")`)
	if mask == "" {
		t.Fatal("the line with the key was left out whole, so this test shows nothing")
	}
	model.Handle(harness.Knows(`second(‸"` + mask + `")`))
	editor.Type("\nsecond(")
	model.Asked("second(")
	harness.Stays(t, editor, "the mask is on the screen", false, func() bool { return editor.Screen().Contains(mask) })
	editor.Press("<Tab>")

	if text := editor.Text(); strings.Contains(text, mask) || !strings.Contains(text, key) {
		t.Errorf("the buffer is %q", text)
	}
	if model.Saw(key) || strings.Contains(box.Log(), key) {
		t.Error("the key is in a request or the log")
	}
}

func TestOneNeovimKeepsTwoWorkspacesApart(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	model := box.Model(harness.Knows(sum))
	other := box.Path("other.py")
	harness.Check(t, box.UseWorkspace("second"))
	editor := box.Edit(harness.Config{Text: "second_marker = 2\n\n"})
	editor.Press("G")
	offerSum(t, editor)
	editor.Press("<C-C>")

	box.Write(other, "first_marker = 1\n\n")
	editor.Press(":edit " + other + "<CR>G")
	offerSum(t, editor)
	editor.Press("<C-C>")
	editor.Press(":buffer main.py<CR>o")
	editor.Type("again, total = ")
	editor.WantGhost("a + b")

	for _, request := range model.Requests() {
		if strings.Contains(request.Raw, "first_marker") && strings.Contains(request.Raw, "second_marker") {
			t.Fatalf("one request holds both workspaces: %s", request.Prompt())
		}
	}
}
