package sessions_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

func TestSessionsKeepTheirOwnMessagesAndPins(t *testing.T) {
	p := newProject(t)
	p.Write("a.py", "one\ntwo\nthree\n")
	p.wantOutput("[]", "session", "list", "--json")
	p.Run("chat", "add", "first", "rule")
	p.Run("chat", "add", "--role", "system", "--", "-second")
	p.wantOutput("pinned a.py:2-3 pinned a.py:1-1", "context", "add", "a.py:2-3", "a.py:1")
	p.Run("context", "add", "a.py:2-3", "-d", "why")
	if stored := p.Read(p.sessionFile("context.json")); !strings.Contains(stored, "\"start_line\": 1,\n      \"end_line\": 3") {
		t.Errorf("lines are not stored from 0 with an exclusive end:\n%s", stored)
	}

	p.Run("session", "new", "Other work")
	p.wantOutput("[]", "chat", "list", "--json")
	p.refused("already a session", "session", "new", "other WORK")
	if got := p.Run("__complete", "session", "use", ""); !strings.Contains(got, "default\t") || !strings.Contains(got, "Other work\t") {
		t.Errorf("completions: %q", got)
	}
	p.Run("session", "use", "DEFAULT")
	p.Run("session", "use", "Other work")
	p.Run("session", "rm", "Other work")
	p.wantOutput("1 user first rule 2 system -second", "chat", "list")
	p.Write("a.py", "zero\none\ntwo\nthree\n")
	p.wantOutput("1 a.py:3-4 why 2 a.py:2-2", "context", "list")

	p.refused("no message 3", "chat", "rm", "1", "3")
	p.wantOutput("removed 1 message", "chat", "rm", "1")
	p.wantOutput("removed 1 message", "chat", "clear")
	p.wantOutput("removed 1 pin", "context", "rm", "a.py:4")
	p.wantOutput("removed 1 pin", "context", "rm", "1")
	if status := p.git("status", "--porcelain"); status != "?? a.py\n" {
		t.Errorf("git status: %q", status)
	}
}

func TestBadInputIsRefusedAndNothingIsWritten(t *testing.T) {
	p := newProject(t)
	const key = "AKIA" + "IOSFODNN7CANARY7"
	p.Write("a.py", "one\n")
	p.Write(".gitignore", "*.log\n")
	for _, name := range []string{".env", "run.log", "../outside.py"} {
		p.Write(name, "CANARY7\n")
	}
	for arg, reason := range map[string]string{
		".env": "a secret file", "run.log": "ignored by git", "../outside.py": "snek trust", "gone.py:1-2": "missing",
		"a.py:0-1": "count from 1", "a.py:1-2": "ends at line 1", "a.py:1:1": "FILE:FROM-TO", ".": "not a regular file",
	} {
		p.refused(reason, "context", "add", "a.py", arg)
	}
	if _, err := os.Stat(p.Path(".snek")); err == nil {
		t.Error("a refused pin made .snek")
	}
	p.refused("looks like a key", "chat", "add", "use "+key)
	p.refused("looks like a key", "context", "add", "a.py", "-d", key)
	p.refused("role must be", "chat", "add", "--role", "tool", "x")
	p.refused("no content", "chat", "add", " ")
	p.refused("no session", "session", "use", "../x")
	p.refused("unknown command", "chat", "ad")
	p.refused("every folder below it", "init", "--workspace-dir", p.Env["HOME"])
	p.refused("snek init", "chat", "add", "x", "--workspace-dir", p.Env["XDG_DATA_HOME"])
	p.wantOutput("[]", "chat", "list", "--json")
	p.wantOutput("[]", "context", "list", "--json")
}

func (p project) stored() (messages []string, version int) {
	p.t.Helper()
	var (
		chat    struct{ Messages []struct{ Content string } }
		session struct{ Version int }
	)
	harness.Check(p.t, json.Unmarshal([]byte(p.Read(p.sessionFile("chat.json"))), &chat))
	harness.Check(p.t, json.Unmarshal([]byte(p.Read(p.sessionFile("session.json"))), &session))
	for _, m := range chat.Messages {
		messages = append(messages, m.Content)
	}
	return messages, session.Version
}

func TestFiftyWritersAtOnceLoseNothing(t *testing.T) {
	p := newProject(t) // They also race to make the folder and its session.
	const writers = 50
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if output, err := p.Command(p.Program(sandbox.Snek), "chat", "add", fmt.Sprint("rule ", i)).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	all.Wait()
	messages, version := p.stored()
	distinct := map[string]bool{}
	for _, message := range messages {
		distinct[message] = true
	}
	if len(messages) != writers || len(distinct) != writers || version != writers+1 {
		t.Errorf("got version %d with %q", version, messages)
	}
}

func TestAKilledWriterLeavesTheOldFileOrTheNew(t *testing.T) {
	p := newProject(t)
	p.Run("init", "--shared")
	p.Write(p.sessionFile("chat.json"), chat(strings.Repeat("a long rule ", 40_000)))
	p.commit()
	dir, midway := filepath.Dir(p.Path(p.sessionFile("chat.json"))), 0
	temporary := func(name string) int {
		found, _ := filepath.Glob(filepath.Join(dir, "."+name+"*"))
		return len(found)
	}
	// Each writer is killed as soon as one of its two temporary files shows.
	for round := 0; round < 6 || midway == 0 && round < 200; round++ {
		name := []string{"chat.json", "session.json"}[round%2]
		before, version := p.stored()
		left, done := temporary(name), make(chan error, 1)
		cmd := p.Command(p.Program(sandbox.Snek), "chat", "add", "next")
		harness.Check(t, cmd.Start())
		go func() { done <- cmd.Wait() }()
		for len(done) == 0 && temporary(name) == left {
			time.Sleep(50 * time.Microsecond)
		}
		_ = cmd.Process.Kill() // It may have finished.
		<-done
		midway += temporary(name) - left
		after, raised := p.stored()
		if added := len(after) - len(before); added < 0 || added > 1 || after[0] != before[0] || raised < version || raised-version > added {
			t.Fatalf("%d messages at version %d became %d at %d", len(before), version, len(after), raised)
		}
	}
	if midway == 0 {
		t.Error("no kill landed during a write")
	}
	p.Run("chat", "add", "no lock is left behind")
	if status := p.git("status", "--porcelain"); strings.Contains(status, "??") {
		t.Errorf("git status: %s", status)
	}
}

func TestASharedFolderWorksInAClone(t *testing.T) {
	p := newProject(t)
	p.Write("style.txt", "PINNED_CODE\n")
	p.commit()
	origin, clone := p.Workspace, filepath.Join(p.Root, "clone")
	p.git("clone", ".", clone)
	p.Run("chat", "add", "TEAM_RULE")
	p.Run("context", "add", "style.txt")
	p.Write(".snek/config.json", `{"model":{"api_key":"x"}}`)
	p.refused("holds a key", "init", "--shared")
	p.Write(".snek/config.json", `{}`)
	p.Run("init", "--shared")
	p.commit()
	if info, err := os.Stat(p.Path(p.sessionFile("chat.json"))); err != nil || info.Mode().Perm() == 0o600 {
		t.Errorf("the shared file is still private: %v", err)
	}

	// A colleague's daemon has already made a private session when the shared one arrives.
	p.Workspace = clone
	e := p.connect()
	e.awaitSession()
	p.git("pull", origin)
	e.wantSent("TEAM_RULE")
	p.Write("style.txt", "CLONED_CODE\n")
	p.commit()
	p.wantOutput("1 style.txt:1-1", "context", "list")
	if files := p.git("ls-files", ".snek"); strings.Count(files, "session.json") != 1 {
		t.Errorf("the private session was committed:\n%s", files)
	}
}
