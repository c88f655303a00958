package privacy

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// plantTree fills dir; a content of "-> target" makes a link.
func plantTree(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func newTree(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir := t.TempDir()
	plantTree(t, dir, files)
	return dir
}

func TestCheck(t *testing.T) {
	dir := newTree(t, map[string]string{
		"app/.gitignore": "*.hidden\ngen/\n.*\n", "app/.snekignore": "\ufeffDrafts/\r\n!.env\r\n", "app/main.go": "", "app/.env": "",
		"app/to-env.txt": "-> .env", "app/to-new.txt": "-> new.hidden", "app/a.pem": "-> main.go", "app/link.hidden": "-> main.go",
		"app/out": "-> ../app2", "app/loop": "-> loop", "alias": "-> app", "in.go": "-> app/main.go",
		"app2/.gitignore": "/src/*.private\n", "app2/src/b.go": "", ".ssh/config": "",
	})
	for _, repository := range []string{"app", "app2"} {
		cmd := exec.Command("git", "init", filepath.Join(dir, repository))
		cmd.Env = []string{}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	gate := NewGate(filepath.Join(dir, "alias"))
	filter := NewFilter([]string{"*.csv"}, []string{"gen/", "drafts/"})
	for name, want := range map[string]Verdict{
		"app/main.go":             {Path: "main.go"},
		"app/new/folder/a.go":     {Path: "new/folder/a.go"},
		"app/..a.go":              {Path: "..a.go", Excluded: reasonGit},
		"app/.env":                {Path: ".env", Excluded: reasonSecret},
		"app/a.hidden":            {Path: "a.hidden", Excluded: reasonGit},
		"app/gen/a.go":            {Path: "gen/a.go"},
		"app/gen/a.csv":           {Path: "gen/a.csv", Excluded: reasonExclude},
		"app/drafts/a.go":         {Path: "drafts/a.go", Excluded: reasonSnekignore},
		"app/.git/config":         {Path: ".git/config", Excluded: reasonInternal},
		"app/.git/COMMIT_EDITMSG": {Path: ".git/COMMIT_EDITMSG"},
		"app/to-env.txt":          {Path: ".env", Excluded: reasonSecret},
		"app/to-new.txt":          {Path: "new.hidden", Excluded: reasonGit},
		"app/a.pem":               {Path: "main.go", Excluded: reasonSecret},
		"app/loop":                {Path: "loop"},
		"alias/main.go":           {Path: "main.go"},
		"alias/link.hidden":       {Path: "main.go", Excluded: reasonGit},
		"in.go":                   {Path: "main.go"},
		"app2/src/b.go":           {Path: "b.go", Outside: true},
		"app/out/src/b.go":        {Path: "b.go", Outside: true},
		"app/../app2/a.csv":       {Path: "a.csv", Outside: true, Excluded: reasonExclude},
		"app2/src/b.private":      {Path: "b.private", Outside: true, Excluded: reasonGit},
		".ssh/config":             {Path: "config", Outside: true, Excluded: reasonSecret},
	} {
		if got := gate.Check(t.Context(), dir+"/"+name, filter); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if gate.Check(t.Context(), dir+"/app/gen/a.go", Filter{}).Excluded != reasonGit {
		t.Error("one editor's allow list reached another")
	}
}

func TestAWorkspaceInsideASecretFolderIsSecret(t *testing.T) {
	root := newTree(t, map[string]string{".ssh/config": ""}) + "/.ssh"
	if gate := NewGate(root); !gate.Excludes("config", Filter{}) || gate.Check(t.Context(), root+"/config", Filter{}).Excluded == "" {
		t.Error("~/.ssh/config is not excluded")
	}
}

func TestReloadSeesNewRules(t *testing.T) {
	root := newTree(t, nil)
	gate := NewGate(root)
	excluded := func() bool { return gate.Check(t.Context(), root+"/a.go", Filter{}).Excluded != "" }
	if excluded() {
		t.Fatal("a.go is excluded by no rule")
	}
	plantTree(t, root, map[string]string{".gitignore": "a.go", ".snekignore": "b.go"})
	if excluded() || gate.Excludes("b.go", Filter{}) {
		t.Error("the rules were read again before Reload")
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if gate.Reload(); !excluded() || !gate.Excludes("b.go", Filter{}) {
				t.Error("the old rules outlived Reload")
			}
		})
	}
	group.Wait()
}

func TestDoubtExcludes(t *testing.T) {
	root := newTree(t, nil)
	gate := NewGate(root)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if gate.Check(cancelled, root+"/a.go", Filter{}).Excluded != reasonUnchecked || gate.Check(t.Context(), root+"/a.go", Filter{}).Excluded != "" {
		t.Error("a failed check must exclude, and must not be remembered")
	}
	plantTree(t, root, map[string]string{".snekignore": "\x00\x00\x01"})
	gate.Reload()
	if got := gate.Check(t.Context(), root+"/a.go", Filter{}); !strings.Contains(got.Excluded, "cannot read .snekignore") {
		t.Errorf("got %+v", got)
	}
}
