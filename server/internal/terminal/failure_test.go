package terminal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"snek/server/internal/privacy"
	"snek/server/internal/terminal/record"
)

// A bench is a workspace with one terminal.
type bench struct {
	*Registry
	t       *testing.T
	root    string
	filter  atomic.Pointer[privacy.Filter]
	changed chan struct{}
}

func (*bench) Notify(string, any)         {}
func (b *bench) Context() context.Context { return b.t.Context() }

func newBench(t *testing.T) *bench {
	base, _ := filepath.EvalSymlinks(t.TempDir())
	b := &bench{t: t, root: filepath.Join(base, "project"), changed: make(chan struct{}, 100)}
	err := os.MkdirAll(filepath.Join(b.root, "sub"), 0o755)
	err = errors.Join(err, os.Mkdir(filepath.Join(b.root, "secrets"), 0o755), os.WriteFile(filepath.Join(b.root, ".snekignore"), []byte("secrets/\n"), 0o644))
	for _, name := range []string{"store.go", "other.go", ".env", "secrets/a.py", "../outside.go"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(b.root, name), nil, 0o644))
	}
	gate := privacy.NewGate(b.root)
	b.filter.Store(&privacy.Filter{})
	b.Registry = NewRegistry(t.Context(), Options{
		Root: b.root, Changed: func() { b.changed <- struct{}{} },
		Excluded: func(ctx context.Context, paths []string) []bool {
			return Excluded(ctx, gate, []privacy.Filter{*b.filter.Load()}, paths)
		},
	})
	if err = errors.Join(err, os.Symlink("../outside.go", filepath.Join(b.root, "link.go")), b.Open(b, Opening{Terminal: "t"})); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) runAt(host, dir, command string, exitCode int, output string) {
	ended := record.Ended{Hostname: host, Command: record.Command{
		Command: &command, Cwd: new(filepath.Join(b.root, dir)), ExitCode: &exitCode, Output: &output,
	}}
	if err := b.End(b, Ending{"t", ended}); err != nil {
		b.t.Fatal(err)
	}
}

// next waits for the failure to change.
func (b *bench) next() Failure {
	b.t.Helper()
	select {
	case <-b.changed:
	case <-time.After(30 * time.Second):
		b.t.Fatal("the failure never changed")
	}
	failure, _ := b.Failure()
	return failure
}

func (b *bench) fail(command, output string) Failure {
	b.t.Helper()
	b.runAt("", "", command, 1, output)
	return b.next()
}

func TestAFailureStandsUntilTheSameCommandSucceeds(t *testing.T) {
	b := newBench(t)
	if failure := b.fail("go test", "no"); failure.ID != 1 || failure.Command != "go test" || failure.Output != "no" {
		t.Fatalf("%+v", failure)
	}
	b.runAt("", "", "ls", 0, "")
	b.runAt("", "sub", "go test", 0, "")
	b.runAt("", "", "sleep 9", 130, "^C")
	b.runAt("", "", "exit", 1, "")
	b.runAt("", "..", "make", 2, "outside the workspace")
	b.runAt("other.invalid", "", "make", 2, "store.go:1: on another machine")
	b.Recheck()
	if failure := b.next(); failure.ID != 1 {
		t.Fatalf("%+v", failure)
	}
	b.runAt("", "", "go  test ", 0, "ok")
	if failure := b.next(); failure.ID != 0 {
		t.Errorf("%+v", failure)
	}
}

func TestTargetsStayInsideTheWorkspace(t *testing.T) {
	b := newBench(t)
	got := b.fail("make", "../outside.go:1: a\nlink.go:2: b\n.env:3: c\nstore.go:41:7: d\nstore.go:41:9: e").Targets
	if want := []Target{{filepath.Join(b.root, "store.go"), 41, 7, "d"}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestExcludedFilesAndSecretsStayOut(t *testing.T) {
	b := newBench(t)
	for command, output := range map[string]string{
		"cat .env; false":     "hidden",
		"diff .en* store.go":  "hidden",
		"grep -r x . ; no":    ".env:hidden\nstore.go:shown",
		"lint":                ".env:3:1: bad\n    3 | hidden\n      | ^\nstore.go:1: shown",
		"grep -rC1 x .":       ".env-hidden\nstore.go:shown",
		"rg x":                ".env\n1:hidden\n--\n7-hidden\n\nstore.go\n1:shown",
		"git diff":            "diff --git a/gone.pem b/gone.pem\n@@\n-hidden\ndiff --git a/store.go b/store.go\n+shown",
		"git show @:.env":     "hidden",
		"xargs head":          "==> .env <==\nhidden\n==> store.go <==\nshown",
		"make":                "shown\ncat .env\nhidden",
		"sh":                  "shown\nme@here:~$ tail -n 3 .env\nhidden",
		"cd sub; cat ../.env": "hidden",
		"cat a.pem; rm a.pem": "hidden",
		"go test ./... a.b":   "shown\nconnect: no .env file",
		"cc -o .env":          "shown",
		"pytest":              "___ test_a ___\n    shown\n_ _ _\n>   hidden\nE   no\n\nsecrets/a.py:2: KeyError",
		"jest":                "shown\n    1 | hidden\n  > 2 | hidden\n      | ^\n\n    at f (secrets/a.py:2:1)",
		"deploy":              "shown\nPASSWORD=hidden9Xk2Lm4Qw8Zr",
	} {
		got := b.fail(command, output).Output
		if strings.Contains(got, "hidden") || strings.Contains(got, "shown") != strings.Contains(output, "shown") {
			t.Errorf("%s: %q", command, got)
		}
	}
	b.fail("vet", "other.go:1: hidden")
	b.filter.Store(new(privacy.NewFilter([]string{"other.go"}, nil)))
	b.Recheck()
	at, _ := b.Failure()
	if later := b.next(); strings.Contains(at.Output+later.Output, "hidden") || len(later.Targets) > 0 {
		t.Errorf("after a new exclusion: %+v, then %+v", at, later)
	}
}
