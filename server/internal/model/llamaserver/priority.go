package llamaserver

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// niceness is that of nice(1). A server keeps every core busy, and would otherwise delay the editor's echo of a key.
const niceness = 10

// StartAtLowPriority starts a server in a session of its own, behind other programs. If the system refuses the
// priority, the server runs at the usual one.
func StartAtLowPriority(cmd *exec.Cmd) error {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, niceness)
	// Where Linux shares the processor by session, only the session's niceness counts. See sched(7).
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/autogroup", cmd.Process.Pid), []byte(strconv.Itoa(niceness)), 0)
	return nil
}
