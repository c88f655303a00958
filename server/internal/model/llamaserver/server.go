// Package llamaserver runs one llama-server for each user and model, which all workspaces share.
//
// A supervisor process owns the server. Its users keep a lease file fresh, and the supervisor
// stops once that has gone stale or been deleted. No process is ever found by its id.
package llamaserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"snek/server/endpoint"
	"snek/server/internal/model/modelstore"
)

// A Server is where one model is served, whether or not it is running.
type Server struct {
	Model modelstore.Model
	// Socket is in a folder that only this user can enter.
	Socket, Log string
}

// For returns a model's server.
func For(m modelstore.Model) (Server, error) {
	self, err := os.Executable()
	if err != nil {
		return Server{}, err
	}
	// Only the folder of a daemon's socket is wanted.
	daemon, err := endpoint.For("/", self)
	if err != nil {
		return Server{}, err
	}
	id := sha256.Sum256([]byte(m.Path))
	return Server{
		Model:  m,
		Socket: filepath.Join(filepath.Dir(daemon.Socket), fmt.Sprintf("model-%x.sock", id[:10])),
		Log:    filepath.Join(endpoint.StateDir(), "logs", "model-"+m.Name+".log"),
	}, nil
}

func (s Server) beside(suffix string) string { return strings.TrimSuffix(s.Socket, ".sock") + suffix }

func (s Server) lock() *flock.Flock { return flock.New(s.beside(".lock")) }
func (s Server) lease() string      { return s.beside(".lease") }

// fault holds the reason why the server is down, while it is.
func (s Server) fault() string { return s.beside(".fault") }

// Running reports whether the model has a supervisor.
func (s Server) Running() bool {
	probe := s.lock()
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Renew tells the supervisor that the server is still wanted.
func (s Server) Renew() error { return os.WriteFile(s.lease(), []byte("\n"), 0o600) }

// Start gives the model a supervisor if it has none, and does not wait for it.
// The error is the reason why the server cannot be expected to come up.
func (s Server) Start(command string) error {
	if err := s.Renew(); err != nil {
		return err
	}
	if s.Running() {
		if fault, _ := os.ReadFile(s.fault()); len(fault) > 0 {
			return errors.New(string(fault))
		}
		return nil
	}
	program, err := Program(command)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "model", "serve", s.Model.Name, program)
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	// LLAMA_API_KEY would lock us out, and no other key is the server's business.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "SNEK_") || strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_TOKEN")
	})
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start llama-server's supervisor: %w", err)
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// Stop ends the server and waits for that. The next request for the model starts it again.
func (s Server) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 4*gracePeriod)
	defer cancel()
	for s.Running() {
		if err := os.Remove(s.lease()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the server of %s did not stop: see %s", s.Model.Name, s.Log)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}
