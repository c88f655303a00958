// Package stored_test opens what a released snek stored for its user, and finds it whole.
package stored_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A user is a sandbox that holds the files of testdata/91bd0f2-files.txtar.
type user struct {
	*harness.Box
	t     *testing.T
	model *mockmodel.Server
	// files holds the content of each restored regular file, by its absolute path.
	files map[string]string
}

func restore(t *testing.T) user {
	t.Parallel()
	u := user{harness.New(t), t, mockmodel.Start(mockmodel.Always("1")), map[string]string{}}
	t.Cleanup(u.model.Close)
	for name, content := range u.archive("91bd0f2-files.txtar") {
		name, target, isLink := strings.Cut(name, " -> ")
		path := filepath.Join(u.Root, name)
		if isLink {
			harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
			harness.Check(t, os.Symlink(target, path))
		} else {
			u.Write(path, content)
			u.files[path] = content
		}
	}
	return u
}

// archive returns the sections of a text archive by name, with its placeholders filled in.
func (u user) archive(name string) map[string]string {
	raw, err := os.ReadFile(filepath.Join("testdata", name))
	harness.Check(u.t, err)
	text := strings.NewReplacer(
		"$ROOT", u.Root,
		"$PRIVATE_SHA256", fmt.Sprintf("%x", sha256.Sum256([]byte(u.Root+"/private"))),
		"$MODEL_URL", u.model.URL,
	).Replace(string(raw))
	marker := regexp.MustCompile(`(?m)^-- (.+) --\n`)
	contents, sections := marker.Split(text, -1)[1:], map[string]string{}
	for i, match := range marker.FindAllStringSubmatch(text, -1) {
		sections[match[1]] = contents[i]
	}
	return sections
}

func (u user) enter(workspace string) { harness.Check(u.t, u.UseWorkspace(workspace)) }

func (u user) wantFilesUnchanged() {
	u.t.Helper()
	for path, want := range u.files {
		if got := u.Read(path); got != want {
			u.t.Errorf("%s was rewritten as:\n%s", path, got)
		}
	}
}

func (u user) wantText(got string, wanted ...string) {
	u.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			u.t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
