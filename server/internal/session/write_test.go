package session

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (p project) pin(at Lines) {
	p.Helper()
	at.Path = filepath.Join(p.root, at.Path)
	pin, err := Open(p.root).Prepare(p.Context(), at, "")
	p.check(err)
	_, err = Open(p.root).AddPins(p.Context(), []NewPin{pin})
	p.check(err)
}

func (p project) wantIn(name string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if content := p.read(name); !strings.Contains(strings.Join(strings.Fields(content), ""), part) {
			p.Errorf("%s lacks %s:\n%s", name, part, content)
		}
	}
}

func TestWritesKeepUnknownFieldsAndRaiseTheVersion(t *testing.T) {
	p := newProject(t)
	const extra = `"x":{"big":12345678901234567890,"tag":"<&>"}`
	p.write(activePath, `{"id":"s",`+extra+`}`)
	p.write(sessionPath, `{`+extra+`,"version":3,"limits":{"y":1.50}}`)
	p.write(chatPath, `{`+extra+`,"messages":[{"role":"user","content":"a"},{"y":2,"role":"user","content":"b"}]}`)
	p.write(contextPath, `{`+extra+`,"contexts":[{"y":3,"uri":"a.go","start_line":0,"end_line":1}]}`)
	folder := Open(p.root)
	_, err := folder.RemoveMessages(t.Context(), []int{1})
	p.check(err)
	p.pin(Lines{Path: "a.go", First: 1, Last: 1})
	_, err = folder.Use(t.Context(), "s")
	p.check(err)

	p.wantIn(activePath, extra)
	p.wantIn(sessionPath, "{"+extra+`,"version":5,"limits":{"y":1.50}`, `"updated_at":"2`)
	p.wantIn(chatPath, extra, `[{"y":2,`, `"schema":1`)
	p.wantIn(contextPath, extra, `[{"y":3,`)
	p.want("user:b|one\n")
}

func TestBrokenAndNewerFilesAreNeverWritten(t *testing.T) {
	for _, bad := range []string{`{"a":`, `{"schema":2}`, `[]`} {
		for _, name := range []string{activePath, sessionPath, chatPath} {
			p := newProject(t)
			p.write(chatPath, `{}`)
			p.write(name, bad)
			before := p.read(activePath) + p.read(sessionPath) + p.read(chatPath)
			_, err := Open(p.root).AddMessage(t.Context(), Message{RoleUser, "x"})
			if name == activePath && err != nil {
				_, err = Open(p.root).NewSession(t.Context(), "next", 1)
			}
			if err == nil || !strings.HasPrefix(err.Error(), name) || p.read(activePath)+p.read(sessionPath)+p.read(chatPath) != before {
				t.Errorf("%s holding %s: got %v", name, bad, err)
			}
		}
	}
}

func TestAWriteDropsTheCodeOfAFileThatIsNowExcluded(t *testing.T) {
	p := newProject(t)
	p.write("b.go", "CANARY\n")
	p.pin(Lines{Path: "b.go"})
	p.write(".snekignore", "b.go\n")
	if p.pin(Lines{Path: "a.go"}); strings.Contains(p.read(contextPath), "CANARY") {
		t.Error(p.read(contextPath))
	}
}

func TestAWholeFilePinGrowsAndMayHoldInvalidBytes(t *testing.T) {
	p := newProject(t)
	p.write("a.go", "caf\xe9\r\n")
	p.pin(Lines{Path: "a.go"})
	p.write("a.go", "first\nsecond\nthird")
	p.want("first\nsecond\nthird\n")
}

func TestLinksOutOfAnUntrustedFolderAreNotFollowed(t *testing.T) {
	for _, name := range []string{".snek", ".snek/sessions", ".snek/sessions/s", chatPath} {
		p := newProject(t)
		p.write(chatPath, `{"messages":[{"role":"user","content":"rule"}]}`)
		link, target := filepath.Join(p.root, name), filepath.Join(p.root, "..", "elsewhere")
		p.check(os.Rename(link, target))
		p.check(os.Symlink(target, link))
		snapshot := p.load()
		_, err := Open(p.root).AddMessage(t.Context(), Message{RoleUser, "more"})
		if len(snapshot.Messages) > 0 || !strings.Contains(strings.Join(snapshot.Problems, ""), "snek trust") || err == nil || !strings.Contains(err.Error(), "snek trust") {
			t.Errorf("%s: got %+v and %v", name, snapshot, err)
		}
		p.check(Open(p.root).Trust())
		_, err = Open(p.root).AddMessage(t.Context(), Message{RoleUser, "more"})
		p.check(err)
		p.want("user:rule|user:more|")
		if _, err := os.Readlink(link); err != nil {
			t.Errorf("%s is no longer a link", name)
		}
	}
}

func TestTheDaemonProvidesAFolderOnlyInAProject(t *testing.T) {
	p := newProject(t)
	top := filepath.Dir(p.root)
	for _, name := range []string{"home/.git/HEAD", "plain/a.go", "repo/.git/HEAD", "repo/below/a.go", "shared/.snek/.gitignore"} {
		p.write("../"+name, "\n")
	}
	for name, want := range map[string]bool{"home": false, "plain": false, "repo/below": false, "shared": false, "repo": true} {
		p.check(Open(filepath.Join(top, name)).Provide(t.Context()))
		if _, err := os.Stat(filepath.Join(top, name, activePath)); (err == nil) != want {
			t.Errorf("%s: got %v, want a session: %v", name, err, want)
		}
	}
}

func TestAReadOnlyWorkspaceRunsFromMemory(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	p := newProject(t)
	p.check(os.Rename(filepath.Join(p.root, ".snek"), filepath.Join(p.root, ".git")))
	p.check(os.Chmod(p.root, 0o500))
	defer os.Chmod(p.root, 0o700) //nolint:errcheck // Removing the folder then fails.
	if err := Open(p.root).Provide(t.Context()); err == nil {
		t.Error("no error")
	}
	p.want("")
}
