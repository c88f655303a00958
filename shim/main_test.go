package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// bin holds the shim, and as snek a daemon that echoes and ends with "goodbye".
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "snek"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, ".", "../server/endpoint/testdata/snek").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns the shim, to be run in a new folder that also holds its sockets.
func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "snek")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	must(t, os.Mkdir(dir+"/.snek", 0o700))
	ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, []string{"XDG_RUNTIME_DIR=" + dir, "HOME=" + dir, "SNEK_MODEL=mine"}
	return cmd
}

func copyOfShim(t *testing.T) string {
	t.Helper()
	program, err := os.ReadFile(bin + "/shim")
	must(t, err)
	path := filepath.Join(t.TempDir(), "shim")
	must(t, os.WriteFile(path, program, 0o700))
	return path
}

// converse starts cmd and returns its streams, past the echo of the hello.
func converse(t testing.TB, cmd *exec.Cmd) (io.WriteCloser, *bufio.Reader) {
	t.Helper()
	in, err := cmd.StdinPipe()
	must(t, err)
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	out := bufio.NewReader(pipe)
	var length int
	_, err = fmt.Fscanf(out, "Content-Length: %d\r\n\r\n", &length)
	must(t, err)
	_, err = out.Discard(length)
	must(t, err)
	return in, out
}

func TestItRelaysEverythingAndWaitsForLastReplies(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(bin+"/shim", link))
	beside, onPath := command(t, link, "--stdio"), command(t, copyOfShim(t))
	onPath.Env = append(onPath.Env, "PATH="+bin)
	input := strings.Repeat("ж\x00\xff\r\n", 1<<19)
	for _, cmd := range []*exec.Cmd{beside, onPath} {
		var stderr bytes.Buffer
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
		out, err := cmd.Output()
		hello, whole := strings.CutSuffix(string(out), input+"goodbye")
		if err != nil || stderr.Len() > 0 || !whole {
			t.Fatalf("%v, %q, %d bytes", err, &stderr, len(out))
		}
		if !strings.HasPrefix(hello, "Content-Length: ") || !strings.Contains(hello, `"snek/hello"`) || !strings.Contains(hello, `"SNEK_MODEL":"mine"`) {
			t.Errorf("the hello is %q", hello)
		}
	}
}

func TestItLeavesWithTheDaemon(t *testing.T) {
	root := t.TempDir()
	cmd := command(t, bin+"/shim", "--workspace-dir", root)
	in, _ := converse(t, cmd)
	defer in.Close()
	start, err := os.ReadFile(root + "/starts")
	must(t, err)
	var daemon struct{ PID int }
	must(t, json.Unmarshal(start, &daemon))
	must(t, syscall.Kill(daemon.PID, syscall.SIGKILL))
	must(t, cmd.Wait())
}

func TestErrorsAreOneLineOnStderr(t *testing.T) {
	dying := command(t, bin+"/shim")
	must(t, os.WriteFile(dying.Dir+"/fail", []byte("the disk is full"), 0o600))
	for want, cmd := range map[string]*exec.Cmd{
		"make build":                command(t, copyOfShim(t)),
		"--help":                    command(t, bin+"/shim", "--bogus"),
		`argument "serve"`:          command(t, bin+"/shim", "serve"),
		"cannot open the workspace": command(t, bin+"/shim", "--workspace-dir", "missing"),
		"the disk is full":          dying,
	} {
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		if err == nil || len(out) > 0 || !strings.Contains(stderr.String(), want) || strings.Count(stderr.String(), "\n") != 1 {
			t.Errorf("want %q; got %v, stdout %q, stderr %q", want, err, out, &stderr)
		}
	}
}

func TestHelp(t *testing.T) {
	if out, err := command(t, bin+"/shim", "--help").Output(); err != nil || string(out) != usage {
		t.Errorf("got %q, %v", out, err)
	}
}

// BenchmarkRoundTrip compares an echo through the shim and a daemon with one through cat.
func BenchmarkRoundTrip(b *testing.B) {
	for name, args := range map[string][]string{
		"shim": {bin + "/shim"},
		"cat":  {"sh", "-c", `printf 'Content-Length: 0\r\n\r\n'; exec cat`},
	} {
		b.Run(name, func(b *testing.B) {
			cmd := command(b, args[0], args[1:]...)
			in, out := converse(b, cmd)
			message := make([]byte, 300)
			for b.Loop() {
				_, err := in.Write(message)
				must(b, err)
				_, err = io.ReadFull(out, message)
				must(b, err)
			}
			must(b, in.Close())
			must(b, cmd.Wait())
		})
	}
}
