// Package sessions_test changes a workspace's .snek folder as people and programs do, and
// looks at what reaches the model.
package sessions_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A project is a git repository with a mock model.
type project struct {
	*harness.Box
	t     testing.TB
	model *harness.Model
}

func newProject(t testing.TB) project {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	box := harness.New(t)
	return project{box, t, box.Model(mockmodel.Always("1"))}
}

func (p project) git(args ...string) string {
	p.t.Helper()
	output, err := p.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %v: %v: %s", args, err, output)
	}
	return string(output)
}

func (p project) commit() {
	p.t.Helper()
	p.git("add", "--all")
	p.git("commit", "--message=next")
}

// sessionFile returns the path of one of the active session's files.
func (p project) sessionFile(name string) string {
	p.t.Helper()
	var active struct{ Path string }
	harness.Check(p.t, json.Unmarshal([]byte(p.Read(".snek/active.json")), &active))
	return ".snek/" + active.Path + "/" + name
}

// replace saves a file by rename.
func (p project) replace(name, content string) {
	p.t.Helper()
	p.Write(name+".new", content)
	harness.Check(p.t, os.Rename(p.Path(name+".new"), p.Path(name)))
}

// refused runs a command that must fail for a reason.
func (p project) refused(reason string, args ...string) {
	p.t.Helper()
	if got := p.Try(args...); got.Code == 0 || !strings.Contains(got.Stderr, reason) {
		p.t.Errorf("snek %v: got %+v, want a refusal with %q", args, got, reason)
	}
}

func (p project) wantOutput(want string, args ...string) {
	p.t.Helper()
	if got := strings.Join(strings.Fields(p.Run(args...)), " "); got != want {
		p.t.Errorf("snek %v: got %q, want %q", args, got, want)
	}
}

func chat(content string) string {
	return fmt.Sprintf(`{"schema":1,"messages":[{"role":"user","content":%q}]}`, content)
}

// An editor stays connected, so only the watcher can bring it a change.
type editor struct {
	project
	client *harness.Client
	doc    *harness.Document
}

func (p project) connect() editor {
	client := p.Connect()
	return editor{p, client, client.Open("main.py", "total = ")}
}

// request returns the last request to the model after asking at the same place as ever, so a cache that was not emptied shows.
func (e editor) request() string {
	e.t.Helper()
	e.doc.Inline()
	requests := e.model.Requests()
	if len(requests) == 0 {
		return ""
	}
	return requests[len(requests)-1].Raw
}

func (e editor) wantSent(text string) {
	e.t.Helper()
	harness.Eventually(e.t, "a request holds "+text, func() bool { return strings.Contains(e.request(), text) })
}

func (e editor) wantNotSent(text string) {
	e.t.Helper()
	harness.Eventually(e.t, "a request lacks "+text, func() bool { return !strings.Contains(e.request(), text) })
}

func (e editor) notices(text string) (count int) {
	for _, message := range e.client.Received() {
		if message.Method == "window/showMessage" && strings.Contains(string(message.Params), text) {
			count++
		}
	}
	return count
}

func (e editor) wantNotice(text string) {
	e.t.Helper()
	harness.Becomes(e.t, "notices with "+text, 1, func() int { return e.notices(text) })
}
