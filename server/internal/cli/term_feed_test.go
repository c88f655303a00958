package cli

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"snek/server/endpoint"
	"snek/server/internal/terminal/record"
)

func TestAfterItsDaemonHasGoneARestingTerminalStartsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &feed{wake: make(chan struct{}), exited: make(chan struct{})}
		attempts := make(chan bool, 1000)
		connect := func(mayStart bool) (bool, error) {
			attempts <- mayStart
			return mayStart, endpoint.ErrNotRunning
		}
		go func() { _ = f.run(connect) }()
		defer close(f.exited)
		after := func(wait time.Duration) (mayStart []bool) {
			time.Sleep(wait)
			synctest.Wait()
			for len(attempts) > 0 {
				mayStart = append(mayStart, <-attempts)
			}
			return slices.Compact(mayStart)
		}
		if got := after(time.Minute); !slices.Equal(got, []bool{true, false}) {
			t.Errorf("at rest: got %v", got)
		}
		f.mu.Lock()
		f.unsent = []record.Ended{{Command: record.Command{StartTime: time.Now().UnixMilli()}}}
		f.mu.Unlock()
		if got := after(time.Minute); !slices.Equal(got, []bool{true, false}) {
			t.Errorf("after a command: got %v", got)
		}
	})
}
