package llamaserver

import "syscall"

// macOS has no such tie, so a server outlives a supervisor that gets SIGKILL.
func diesWithParent() *syscall.SysProcAttr { return nil }
