package endpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// standIn is the built testdata/snek.
var standIn string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "snek")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	standIn = filepath.Join(dir, "snek")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", standIn, "./testdata/snek").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shortDir returns a folder whose path leaves room for a socket, as t.TempDir's may not.
func shortDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "snek")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func newEndpoint(t *testing.T) Endpoint {
	t.Helper()
	t.Setenv("XDG_RUNTIME_DIR", shortDir(t))
	t.Setenv("TMPDIR", shortDir(t))
	t.Setenv("XDG_STATE_HOME", shortDir(t))
	return endpointFor(t, shortDir(t), standIn)
}

func endpointFor(t *testing.T, root, binary string) Endpoint {
	t.Helper()
	e, err := For(root, binary)
	must(t, err)
	return e
}

func listen(t *testing.T, e Endpoint) *Listener {
	t.Helper()
	l, err := e.Listen()
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func TestFindWorkspace(t *testing.T) {
	dir := resolve(t.TempDir())
	for _, folder := range []string{"repo/.git", "repo/a/b", "repo/own/.snek", "repo/sub", "plain"} {
		must(t, os.MkdirAll(filepath.Join(dir, folder), 0o700))
	}
	for _, file := range []string{"repo/sub/.git", "repo/a/.snek", "plain/a.go"} {
		must(t, os.WriteFile(filepath.Join(dir, file), nil, 0o600))
	}
	must(t, os.Symlink("repo/a/b", dir+"/link"))
	for start, want := range map[string]string{
		"repo": "repo", "repo/a/b": "repo", "link": "repo", "repo/own": "repo/own", "repo/sub": "repo/sub", "plain": "plain", "plain/a.go": "plain",
	} {
		if root, project := FindWorkspace(filepath.Join(dir, start)); root != filepath.Join(dir, want) || project != (want != "plain") {
			t.Errorf("%s gave %s, %v", start, root, project)
		}
	}
}

func TestOneEndpointPerWorkspaceAndBuild(t *testing.T) {
	e := newEndpoint(t)
	long := filepath.Join(e.Root, strings.Repeat("w", 150))
	must(t, os.Mkdir(long, 0o700))
	must(t, os.Symlink(e.Root, long+"-link"))
	program, err := os.ReadFile(standIn)
	must(t, err)
	must(t, os.WriteFile(long+"/copy", program, 0o700))

	if same := endpointFor(t, long+"-link", long+"/copy"); same.Socket != e.Socket || same.Root != e.Root {
		t.Errorf("a link and a copy gave %+v, not %+v", same, e)
	}
	build, workspace := endpointFor(t, e.Root, os.Args[0]), endpointFor(t, long, standIn)
	if build.Socket == e.Socket || build.Log != e.Log || workspace.Socket == e.Socket || workspace.Log == e.Log {
		t.Errorf("%+v, %+v and %+v overlap wrongly", e, build, workspace)
	}
	if !strings.HasPrefix(e.Log, os.Getenv("XDG_STATE_HOME")+"/snek/") {
		t.Errorf("the log is %s", e.Log)
	}
	listen(t, workspace)
	listen(t, build)
	old := listen(t, e)
	for _, want := range []int{2, 1} {
		if running, err := Running(e.Root); err != nil || len(running) != want {
			t.Errorf("running: %v, %v; want %d", running, err, want)
		}
		old.Close()
	}
}

func TestForPassesOverAnUnfitFolder(t *testing.T) {
	for name, spoil := range map[string]func(t *testing.T, runtime string){
		"unset":   func(t *testing.T, _ string) { t.Setenv("XDG_RUNTIME_DIR", "") },
		"missing": func(t *testing.T, runtime string) { must(t, os.RemoveAll(runtime)) },
		"open":    func(t *testing.T, runtime string) { must(t, os.Chmod(runtime+"/snek", 0o777)) },
		"a link": func(t *testing.T, runtime string) {
			must(t, os.Rename(runtime+"/snek", runtime+"/other"))
			must(t, os.Symlink("other", runtime+"/snek"))
		},
		"too long": func(t *testing.T, runtime string) {
			long := filepath.Join(runtime, strings.Repeat("r", 90))
			must(t, os.Mkdir(long, 0o700))
			t.Setenv("XDG_RUNTIME_DIR", long)
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := newEndpoint(t).Root
			spoil(t, os.Getenv("XDG_RUNTIME_DIR"))
			if e := endpointFor(t, root, standIn); !strings.HasPrefix(e.Socket, os.Getenv("TMPDIR")+"/snek-") {
				t.Errorf("the socket is %s", e.Socket)
			}
		})
	}
}

func TestListenElectsOneDaemon(t *testing.T) {
	e := newEndpoint(t)
	must(t, os.WriteFile(e.Socket, nil, 0o666))
	if _, err := e.Dial(); !errors.Is(err, ErrNotRunning) {
		t.Errorf("dialling a stale path gave %v", err)
	}
	first := listen(t, e)
	if _, err := e.Listen(); !errors.Is(err, ErrTaken) {
		t.Errorf("a second Listen gave %v", err)
	}
	for path, want := range map[string]os.FileMode{e.Socket: 0o600, filepath.Dir(e.Socket): 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %+v, %v", path, info, err)
		}
	}
	must(t, first.Close())
	if _, err := e.Dial(); !errors.Is(err, ErrNotRunning) {
		t.Errorf("dialling after Close gave %v", err)
	}

	second := listen(t, e)
	must(t, os.RemoveAll(filepath.Dir(e.Socket)))
	listen(t, e)
	must(t, second.Close())
	conn, err := e.Dial()
	if err != nil {
		t.Fatalf("a daemon removed its successor's socket: %v", err)
	}
	conn.Close()
}

func TestAcceptDropsAnotherUser(t *testing.T) {
	e := newEndpoint(t)
	l := listen(t, e)
	l.uid++
	go func() {
		if conn, err := l.Accept(); err == nil {
			fmt.Fprint(conn, "served")
			conn.Close()
		}
	}()
	conn, err := e.Dial()
	must(t, err)
	defer conn.Close()
	if got, _ := io.ReadAll(conn); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestHelloCarriesOnlySettingsAndKeys(t *testing.T) {
	sent := map[string]bool{
		"SNEK_MODEL": true, "HOME": true, "PATH": true, "XDG_CONFIG_HOME": true, "MY_API_KEY": true, "HF_TOKEN": true,
		"DB_PASSWORD": false, "XDG_SESSION_ID": false, "MONKEY": false,
	}
	for name := range sent {
		t.Setenv(name, "ж=1")
	}
	var out bytes.Buffer
	must(t, WriteHello(&out))
	header, body, _ := strings.Cut(out.String(), "\r\n\r\n")
	var message struct {
		JSONRPC, Method string
		Params          Hello
	}
	must(t, json.Unmarshal([]byte(body), &message))
	if header != fmt.Sprint("Content-Length: ", len(body)) || message.JSONRPC != "2.0" || message.Method != HelloMethod {
		t.Errorf("header %q, version %q, method %q", header, message.JSONRPC, message.Method)
	}
	for name, want := range sent {
		if (message.Params.Env[name] == "ж=1") != want {
			t.Errorf("%s sent: want %v", name, want)
		}
	}
}
