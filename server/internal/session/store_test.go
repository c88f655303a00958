package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"snek/server/internal/privacy"
)

const (
	chatPath    = ".snek/sessions/s/chat.json"
	contextPath = ".snek/sessions/s/context.json"
	sessionPath = ".snek/sessions/s/session.json"
	activePath  = ".snek/active.json"
)

// A project has the session "s", a three-line a.go, and a home of its own.
type project struct {
	testing.TB
	root  string
	store *Store
}

func newProject(t testing.TB) project {
	top := privacy.Resolve(t.TempDir())
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, filepath.Join(top, "home"))
	}
	p := project{TB: t, root: filepath.Join(top, "project")}
	p.write(activePath, `{"schema":1,"id":"s","path":"sessions/s"}`)
	p.write(sessionPath, `{"schema":1,"id":"s","name":"first","version":3}`)
	p.write("a.go", "one\ntwo\nthree\n")
	p.store = NewStore(privacy.NewGate(p.root))
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, content string) {
	p.Helper()
	p.check(os.MkdirAll(filepath.Dir(filepath.Join(p.root, name)), 0o700))
	p.check(os.WriteFile(filepath.Join(p.root, name), []byte(content), 0o600))
}

func (p project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(filepath.Join(p.root, name))
	p.check(err)
	return string(content)
}

func (p project) load() *Snapshot {
	p.store.Load(p.Context(), Open(p.root), nil)
	return p.store.Snapshot()
}

// want loads the store, and compares its messages and code, and the start of each problem.
func (p project) want(content string, problems ...string) {
	p.Helper()
	snapshot, got := p.load(), ""
	for _, m := range snapshot.Messages {
		got += m.Role + ":" + m.Content + "|"
	}
	for _, pin := range snapshot.Pins {
		got += pin.Code
	}
	ok := got == content && len(snapshot.Problems) == len(problems)
	for i := 0; ok && i < len(problems); i++ {
		ok = strings.HasPrefix(snapshot.Problems[i], problems[i])
	}
	if !ok {
		p.Errorf("got %q with %q, want %q with %q", got, snapshot.Problems, content, problems)
	}
}

func pinOn(uri string, start, end int) string {
	return fmt.Sprintf(`{"contexts":[{"uri":%q,"start_line":%d,"end_line":%d,"code":"CANARY"}]}`, uri, start, end)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n\"schema\": 1,\n\"messages\": [{\"role\": \"user\", \"content\": \"café\"}]\n}\n"
	wide := []byte("\xff\xfe")
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), string(wide),
		strings.NewReplacer("messages", "Messages", "user", " USER", "1", `"1.0"`).Replace(clean),
	} {
		p := newProject(t)
		p.write(chatPath, saved)
		p.want("user:café|")
		_, err := Open(p.root).AddMessage(t.Context(), Message{RoleSystem, "more"})
		p.check(err)
		p.want("user:café|system:more|")
	}
}

func TestABrokenFileKeepsItsLastGoodContent(t *testing.T) {
	for broken, problem := range map[string]string{
		"{\n  \"a\":":                "line 2, column 7: the JSON ends too early",
		"{\n<<<<<<< HEAD\n":          "line 2, column 1: a merge conflict",
		`{"schema":2,"messages":{}}`: "schema 2 is newer",
		`{"schema":"one"}`:           "schema must be the number 1",
		"null":                       "line 1, column 1",
		"":                           "the file is empty",
	} {
		for _, name := range []string{activePath, sessionPath, chatPath, contextPath} {
			p := newProject(t)
			p.write(chatPath, `{"messages":[{"role":"user","content":"rule"}]}`)
			p.write(contextPath, pinOn("a.go", 1, 2))
			p.want("user:rule|two\n")
			good := p.read(name)
			p.write(name, broken)
			p.want("user:rule|two\n", name+": "+problem)
			p.write(name, good)
			p.want("user:rule|two\n")
		}
	}
}

func TestFaultyPinsAreReportedByName(t *testing.T) {
	p := newProject(t)
	p.write(".env", "CANARY\n")
	p.write(".gitignore", "*.log\n")
	p.write("run.log", "CANARY\n")
	p.write("../outside.go", "CANARY\n")
	p.write("a b#1%.go", "odd\n")
	p.check(os.Symlink("../outside.go", filepath.Join(p.root, "link.go")))
	p.check(os.Symlink(".env", filepath.Join(p.root, "innocent.go")))
	outside := filepath.Join(filepath.Dir(p.root), "outside.go")
	for _, c := range []struct{ pins, code, problem string }{
		{pinOn("gone.go", 0, 1), "", "pin on gone.go: the file is missing"},
		{pinOn("a.go", 3, 5), "", "pin on a.go: lines 4-5 are past the end"},
		{pinOn("a.go", 2, 5), "three\n", "pin on a.go: lines 3-5 run past the end"},
		{pinOn("a.go", 2, 1), "", "pin on a.go: start_line must be"},
		{pinOn(".", 0, 1), "", "pin on .: not a regular file"},
		{pinOn(".env", 0, 1), "", "pin on .env: the file is excluded (a secret file)"},
		{pinOn("innocent.go", 0, 1), "", "pin on innocent.go: the file is excluded"},
		{pinOn("run.log", 0, 1), "", "pin on run.log: the file is excluded (ignored by git)"},
		{pinOn("link.go", 0, 1), "", "pin on link.go: a file outside the workspace"},
		{pinOn("../outside.go", 0, 1), "", "pin on " + outside + ": a file outside"},
		{pinOn(fileURI(outside), 0, 1), "", "pin on " + outside + ": a file outside"},
		{pinOn("untitled:1", 0, 1), "", contextPath + ": pin 1 is left out: its uri must be"},
	} {
		p.write(contextPath, c.pins)
		p.want(c.code, c.problem)
	}
	odd := filepath.Join(p.root, "a b#1%.go")
	for _, uri := range []string{odd, fileURI(odd), "file://" + odd, "FILE://localhost" + odd, "./a b#1%.go", "a%20b%231%25.go"} {
		p.write(contextPath, pinOn(uri, 0, 1))
		p.want("odd\n")
	}

	p.write(contextPath, pinOn("link.go", 0, 1))
	p.check(Open(p.root).Trust())
	p.want("CANARY\n")
	p.check(Open(p.root).Distrust())
	p.want("", "pin on link.go")
}

func TestAPinInsideAKeyIsMasked(t *testing.T) {
	p := newProject(t)
	const body = "MIIEowIBAAKCAQEAmadeupmadeupmadeup"
	p.write("a.go", "-----BEGIN RSA PRIVATE"+" KEY-----\n"+body+"\n-----END RSA PRIVATE KEY-----\n")
	p.pin(Lines{Path: "a.go", First: 2, Last: 2})
	if code := p.load().Pins[0].Code; !privacy.HasMask(code) || strings.Contains(code+p.read(contextPath), body[:8]) {
		t.Errorf("got %q and\n%s", code, p.read(contextPath))
	}
}

func TestWhichSessionIsActive(t *testing.T) {
	p := newProject(t)
	p.write(chatPath, `{"messages":[{"role":"user","content":"rule"},{"role":"tool","content":"x"}]}`)
	const leftOut = chatPath + ": message 2 is left out"
	for active, problem := range map[string]string{
		`{"id":"../../x"}`:               activePath + ": id must",
		`{"id":"s","path":"../../s"}`:    activePath + ": path must",
		`{"id":"s","path":"sessions/t"}`: activePath + ": path must",
		`{"id":"gone"}`:                  ".snek/sessions/gone/session.json: the file is missing",
	} {
		p.store = NewStore(privacy.NewGate(p.root))
		p.write(activePath, active)
		p.want("", problem)
	}
	p.check(os.Remove(filepath.Join(p.root, activePath)))
	p.want("user:rule|", leftOut)
	p.write(".snek/sessions/t/session.json", `{"name":"other"}`)
	p.want("", activePath+": the file is missing")
	p.write(sessionPath, `{"name":"default","limits":{"max_tokens":7}}`)
	if p.want("user:rule|", leftOut); p.load().MaxTokens != 7 {
		t.Errorf("got %+v", p.load())
	}
}

func TestAnUnchangedSessionKeepsItsSnapshot(t *testing.T) {
	p := newProject(t)
	p.write(contextPath, pinOn("a.go", 0, 1))
	before := p.load()
	p.write("a.go", "one\nchanged below the pin\n")
	if p.load() != before {
		t.Error("the snapshot was replaced")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(pinOn("file:///a%20b", 1, 2))
	f.Add(`{"schema":1,"id":"s","path":"sessions\\s"}`)
	f.Fuzz(func(t *testing.T, source string) {
		var active activeDocument
		if decode(source, &active) == nil && filepath.Dir(filepath.Join(sessionsDir, active.ID)) != sessionsDir {
			t.Errorf("the id %q leaves its folder", active.ID)
		}
		var doc contextDocument
		if decode(source, &doc) != nil {
			return
		}
		for _, e := range doc.Contexts {
			if path, err := (Folder{root: "/missing"}).pathOf(e.URI); err == nil && !filepath.IsAbs(path) {
				t.Errorf("%q gives %q", e.URI, path)
			}
		}
	})
}

// BenchmarkLoad compares a first reading of 200 pins with one after a pinned file has changed.
func BenchmarkLoad(b *testing.B) {
	p := newProject(b)
	content := strings.Repeat("\tresult = append(result, item)\n", 300)
	var pins []string
	for i := range 200 {
		p.write(fmt.Sprint("src/", i, ".go"), content)
		pins = append(pins, fmt.Sprintf(`{"uri":"src/%d.go","start_line":10,"end_line":30}`, i))
	}
	p.write(contextPath, `{"contexts":[`+strings.Join(pins, ",")+`]}`)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			p.store = NewStore(privacy.NewGate(p.root))
			p.load()
		}
	})
	b.Run("one file changed", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			p.write("src/7.go", strings.Repeat("//\n", i%2)+content)
			p.load()
		}
	})
}
