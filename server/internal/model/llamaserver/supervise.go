package llamaserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"snek/server/internal/model/modelstore"
	"snek/server/internal/watch"
)

const (
	// IdleTime is how long a server outlives its last request.
	IdleTime = 15 * time.Minute

	gracePeriod = 3 * time.Second
	// A server that ends sooner than steadyTime has failed, and each such failure doubles the pause.
	steadyTime = 30 * time.Second
	firstPause = 250 * time.Millisecond
	maxPause   = time.Minute
)

// arguments tunes the server for one typist. LLAMA_ARG_* variables set whatever is not named here.
func (s Server) arguments() []string {
	args := []string{"--model", s.Model.Path, "--host", s.Socket, "--ctx-size", "8192", "--offline", "--no-webui", "--no-slots"}
	if modelstore.RewriteFormat(s.Model.Name) == "" {
		// One slot answers the keys while the other reads a longer prompt. Idle threads sleep and do not spin.
		return append(args, "--parallel", "2", "--cache-ram", "0", "--poll", "0")
	}
	// One slot keeps every request on the same cache, and other files' prompts wait in memory.
	// A rewrite mostly copies its prompt, so runs of the prompt make good drafts.
	return append(args, "--parallel", "1", "--cache-ram", "1024",
		"--spec-type", "ngram-simple", "--spec-ngram-simple-size-n", "6", "--spec-ngram-simple-size-m", "24")
}

// Supervise runs program as the server, restarting it when it ends, until ctx ends or nobody
// has renewed the lease for idle. It returns at once if the model has a supervisor already.
func (s Server) Supervise(ctx context.Context, program string, idle time.Duration) error {
	lock := s.lock()
	defer lock.Close()
	// Running holds the lock for a moment too.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	won, _ := lock.TryLockContext(brief, 10*time.Millisecond)
	if cancel(); !won {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.Log), 0o700); err != nil {
		return err
	}
	defer os.Remove(s.fault())
	defer os.Remove(s.Socket)
	_ = os.Remove(s.fault())

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.watchLease(ctx, idle, stop)
	for pause := time.Duration(0); ; pause = min(max(2*pause, firstPause), maxPause) {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		began := time.Now()
		ending := s.run(ctx, program)
		if time.Since(began) >= steadyTime {
			pause = 0
		} else if pause > 0 && ctx.Err() == nil {
			fault := fmt.Sprintf("llama-server keeps stopping (%s): see %s", ending, s.Log)
			if err := os.WriteFile(s.fault(), []byte(fault), 0o600); err != nil {
				return err
			}
		}
	}
}

func (s Server) watchLease(ctx context.Context, idle time.Duration, stop func()) {
	defer stop()
	watcher := watch.New(0)
	defer watcher.Close()
	watcher.SetFiles([]string{s.lease()})
	for {
		lease, err := os.Stat(s.lease())
		if err != nil || time.Since(lease.ModTime()) > idle {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-watcher.Batches():
		case <-time.After(idle - time.Since(lease.ModTime())):
		}
	}
}

// run runs the server once, and says how it ended.
func (s Server) run(ctx context.Context, program string) string {
	log, err := os.OpenFile(s.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err.Error()
	}
	defer log.Close()
	_ = os.Remove(s.Socket)
	cmd := serverCommand(ctx, program, s.arguments()...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, diesWithParent()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = gracePeriod
	// The kernel's idea of the parent is the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer time.AfterFunc(steadyTime, func() { _ = os.Remove(s.fault()) }).Stop()
	if err = StartAtLowPriority(cmd); err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return err.Error()
	}
	return cmd.ProcessState.String()
}
