package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

type start struct {
	PID, Group int
	Env        []string
}

func checkStarts(t *testing.T, e Endpoint, want int) []start {
	t.Helper()
	lines, _ := os.ReadFile(e.Root + "/starts")
	var all []start
	for line := range bytes.Lines(lines) {
		var s start
		must(t, json.Unmarshal(line, &s))
		all = append(all, s)
	}
	if len(all) != want {
		t.Fatalf("%d daemons were started, want %d", len(all), want)
	}
	return all
}

func checkServed(t *testing.T, e Endpoint) {
	t.Helper()
	conn, err := e.Connect(t.Context())
	if err != nil {
		t.Error(err)
		return
	}
	defer conn.Close()
	_ = conn.(*net.UnixConn).CloseWrite()
	if got, err := io.ReadAll(conn); string(got) != "goodbye" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTenClientsStartOneDetachedDaemon(t *testing.T) {
	e := newEndpoint(t)
	for _, name := range []string{"SNEK_MODEL", "MY_API_KEY", "HF_TOKEN", "HTTPS_PROXY", "SSL_CERT_FILE", "EDITOR"} {
		t.Setenv(name, "mark")
	}
	var group sync.WaitGroup
	for range 10 {
		group.Go(func() { checkServed(t, e) })
	}
	group.Wait()
	daemon := checkStarts(t, e, 1)[0]
	inherited := slices.DeleteFunc(daemon.Env, func(entry string) bool { return !strings.HasSuffix(entry, "=mark") })
	if daemon.Group != daemon.PID || !slices.Equal(inherited, []string{"EDITOR=mark"}) {
		t.Errorf("daemon %d is in group %d and inherited %v", daemon.PID, daemon.Group, inherited)
	}
}

func TestAKilledDaemonIsReapedAndReplaced(t *testing.T) {
	e := newEndpoint(t)
	checkServed(t, e)
	pid := checkStarts(t, e, 1)[0].PID
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	for deadline := time.Now().Add(30 * time.Second); syscall.Kill(pid, 0) == nil; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the daemon is still a zombie")
		}
	}
	if running, err := Running(e.Root); err != nil || len(running) > 0 {
		t.Errorf("running: %v, %v", running, err)
	}
	checkServed(t, e)
	checkStarts(t, e, 2)
}

func TestConnectOutlastsALeavingDaemon(t *testing.T) {
	e := newEndpoint(t)
	old := listen(t, e)
	go func() {
		// It drops one connection unanswered, and leaves the next in its queue.
		if conn, err := old.Accept(); err == nil {
			conn.Close()
		}
		time.Sleep(30 * time.Millisecond)
		old.Close()
	}()
	checkServed(t, e)
	checkStarts(t, e, 1)
}

func TestConnectSaysWhyTheDaemonDied(t *testing.T) {
	e := newEndpoint(t)
	must(t, os.WriteFile(e.Root+"/fail", []byte("the disk is full\nmore"), 0o600))
	if _, err := e.Connect(t.Context()); err == nil || !strings.HasSuffix(err.Error(), "(exit status 1): the disk is full") {
		t.Errorf("got %v", err)
	}
	checkStarts(t, e, 1)
}

func TestConnectGivesUpOnAHungDaemon(t *testing.T) {
	e := newEndpoint(t)
	listen(t, e)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := e.Connect(ctx); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), e.Log) {
		t.Errorf("got %v", err)
	}
	checkStarts(t, e, 0)
}
