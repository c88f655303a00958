package llamaserver

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"snek/server/internal/model/modelstore"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}

// supervise runs a script as the server. Each run adds its process id to what pids returns.
func supervise(t *testing.T, script string) (s Server, pids func() []string) {
	dir := t.TempDir()
	s = Server{Model: modelstore.Model{Name: "coder"}, Socket: filepath.Join(dir, "model.sock"), Log: filepath.Join(dir, "log")}
	program, done := filepath.Join(dir, "server"), make(chan error)
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho $$ >>\"$0.pids\"\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := s.Renew(); err != nil {
		t.Fatal(err)
	}
	go func() { done <- s.Supervise(t.Context(), program, time.Hour) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	pids = func() []string {
		raw, _ := os.ReadFile(program + ".pids")
		return strings.Fields(string(raw))
	}
	eventually(t, "the server starts", func() bool { return len(pids()) > 0 })
	return s, pids
}

func signal(pid string, signal syscall.Signal) error {
	id, err := strconv.Atoi(pid)
	if err != nil {
		return err
	}
	return syscall.Kill(id, signal)
}

func TestOneServerRestartsAndStops(t *testing.T) {
	s, pids := supervise(t, "exec sleep 600")
	if err := s.Supervise(t.Context(), "second", time.Hour); err != nil || !s.Running() || len(pids()) != 1 {
		t.Fatalf("a second supervisor: %v, with servers %v", err, pids())
	}
	if err := signal(pids()[0], syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a restart", func() bool { return len(pids()) == 2 })
	if err := s.Start(""); err != nil {
		t.Errorf("one crash is reported as %v", err)
	}
	if err := s.Stop(t.Context()); err != nil || signal(pids()[1], 0) == nil {
		t.Errorf("the server outlived Stop: %v", err)
	}
}

func TestServerRunsAtLowPriority(t *testing.T) {
	_, pids := supervise(t, "exec sleep 600")
	server, _ := strconv.Atoi(pids()[0])
	// Linux reports 20 less the niceness, and macOS the niceness, which is the same for 10.
	eventually(t, "the server has a niceness of 10", func() bool {
		priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, server)
		return priority == 10
	})
}

func TestIdleServerStops(t *testing.T) {
	s, pids := supervise(t, "exec sleep 600")
	if err := os.Chtimes(s.lease(), time.Time{}, time.Now().Add(-2*time.Hour)); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the supervisor and its server end", func() bool { return !s.Running() && signal(pids()[0], 0) != nil })
}

func TestServerThatKeepsStoppingIsReported(t *testing.T) {
	s, _ := supervise(t, "exit 3")
	eventually(t, "a fault that names the log", func() bool {
		err := s.Start("")
		return err != nil && strings.Contains(err.Error(), "exit status 3): see "+s.Log)
	})
}

func TestMissingProgramNamesTheFix(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for command, want := range map[string]string{"": "install llama.cpp", "absent": "model.server_command"} {
		if _, err := Program(command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", command, err)
		}
	}
}
