package sandbox

import (
	"fmt"
	"slices"
	"syscall"
	"time"
)

// Processes returns the ids of the live processes that run this sandbox's own copy of Snek or Shim.
func (s *Sandbox) Processes(name string) []int {
	pids := running(s.Program(name))
	slices.Sort(pids)
	return pids
}

// KillAll kills the sandbox's shims and daemons, and waits until they have gone.
func (s *Sandbox) KillAll() error {
	// Shims go first, since they start daemons.
	return kill(func() []int { return append(s.Processes(Shim), s.Processes(Snek)...) })
}

// KillStarted kills whatever was started in the sandbox, since an installed daemon or a language server may still write to it.
func (s *Sandbox) KillStarted() error {
	return kill(func() []int { return inheriting(rootVariable + "=" + s.Root) })
}

// kill kills the listed processes until none is listed.
func kill(list func() []int) error {
	deadline := time.Now().Add(10 * time.Second)
	for pids := list(); len(pids) > 0; pids = list() {
		if time.Now().After(deadline) {
			return fmt.Errorf("processes %v outlived SIGKILL", pids)
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just exited.
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}
