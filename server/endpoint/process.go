package endpoint

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// A process is a daemon that this client started.
type process struct {
	stderrPath string
	done       chan struct{}
	// result may be read once done is closed.
	result error
}

// start runs the daemon apart from this client's session, folder, streams and
// settings, since it will serve other editors too.
func (e Endpoint) start() (*process, error) {
	if e.binary == "" {
		return nil, errors.New("the endpoint belongs to another build")
	}
	p := &process{stderrPath: e.beside(".stderr"), done: make(chan struct{})}
	// A pipe would kill the daemon on its first write after this client has gone.
	stderr, err := os.OpenFile(p.stderrPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stderr.Close() }()
	cmd := exec.Command(e.binary, "daemon", "--workspace-dir", e.Root)
	cmd.Dir, cmd.Stderr = "/", stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return isEditorsOwn(name)
	})
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.result = cmd.Wait()
		close(p.done)
	}()
	return p, nil
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// failure explains an early exit by the first line that the daemon wrote.
func (p *process) failure() error {
	err := errors.New("the daemon stopped as it started")
	if p.result != nil {
		err = fmt.Errorf("%w (%w)", err, p.result)
	}
	file, openErr := os.Open(p.stderrPath)
	if openErr != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	if reason, _, _ := strings.Cut(strings.TrimSpace(string(head)), "\n"); reason != "" {
		return fmt.Errorf("%w: %s", err, reason)
	}
	return err
}
