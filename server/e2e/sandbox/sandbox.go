// Package sandbox installs snek in a throwaway home, beside an empty git workspace. Nothing of the
// user's settings, keys or daemons reaches it. The tests, the demo and the benchmark all run in one.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The names of the two programs.
const (
	Snek = "snek"
	Shim = "snek-shim"
)

// rootVariable marks the processes that were started in a sandbox.
const rootVariable = "SANDBOX_ROOT"

// Sandbox is one installation with its home and workspace.
type Sandbox struct {
	// Root holds everything, and Plugin is the folder for 'runtimepath'.
	Root, Plugin string
	// Workspace and Env are given to the programs that are started from now on.
	Workspace string
	Env       map[string]string
}

// Checkout returns the root of the repository, which must hold the working directory.
func Checkout() (string, error) {
	dir, err := os.Getwd()
	for err == nil {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			err = errors.New("run this inside snek's repository")
		}
		dir = filepath.Dir(dir)
	}
	return "", err
}

// New installs the checkout's plugin and the programs in the folder binaries. The caller must
// call Close.
func New(binaries string) (*Sandbox, error) {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(temp, "snek")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{
		Root:   root,
		Plugin: filepath.Join(root, "plugin"),
		Env:    map[string]string{"PATH": os.Getenv("PATH"), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1", rootVariable: root},
	}
	if err := errors.Join(s.makeHome(), s.install(binaries)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.UseWorkspace("project"); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Sandbox) makeHome() error {
	for variable, folder := range map[string]string{
		"HOME": "home", "TMPDIR": "tmp", "XDG_RUNTIME_DIR": "run", "XDG_CONFIG_HOME": "config",
		"XDG_STATE_HOME": "state", "XDG_CACHE_HOME": "cache", "XDG_DATA_HOME": "data",
	} {
		s.Env[variable] = filepath.Join(s.Root, folder)
		if err := os.Mkdir(s.Env[variable], 0o700); err != nil {
			return err
		}
	}
	return nil
}

// install gives the programs a path of their own, by which Processes knows them.
func (s *Sandbox) install(binaries string) error {
	checkout, err := Checkout()
	if err != nil {
		return err
	}
	for _, folder := range []string{"lua", "doc"} {
		err := os.CopyFS(filepath.Join(s.Plugin, folder), os.DirFS(filepath.Join(checkout, folder)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(s.Program(Snek)), 0o755); err != nil {
		return err
	}
	for _, name := range []string{Snek, Shim} {
		if err := Clone(filepath.Join(binaries, name), s.Program(name)); err != nil {
			return err
		}
	}
	return nil
}

// Clone gives a program a second path: a hard link, or a copy on another file system.
func Clone(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// A child forked during the write would hold the file open, and running it would fail.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(to, content, 0o755)
}

// UseWorkspace makes an empty git repository under Root the workspace.
func (s *Sandbox) UseWorkspace(name string) error {
	s.Workspace = filepath.Join(s.Root, name)
	if err := os.MkdirAll(s.Workspace, 0o755); err != nil {
		return err
	}
	if output, err := s.Command("git", "init", "--quiet", "--template=").CombinedOutput(); err != nil {
		return fmt.Errorf("git init: %w: %s", err, output)
	}
	return nil
}

// Program returns the installed path of Snek or Shim.
func (s *Sandbox) Program(name string) string {
	return filepath.Join(s.Plugin, "bin", name)
}

// Path resolves a name against the workspace. An absolute name stays as it is.
func (s *Sandbox) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Workspace, name)
}

// WriteFile writes a file at Path(name), and makes its folders.
func (s *Sandbox) WriteFile(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(s.Path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(s.Path(name), []byte(content), 0o644)
}

// Environ returns Env as a process takes it.
func (s *Sandbox) Environ() []string {
	var environ []string
	for name, value := range s.Env {
		environ = append(environ, name+"="+value)
	}
	slices.Sort(environ)
	return environ
}

// Command prepares a program to run in the workspace, with the sandbox's environment.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Workspace, s.Environ()
	return cmd
}

// LogFiles returns the daemons' logs.
func (s *Sandbox) LogFiles() []string {
	var files []string
	// The callback returns no error, and a missing folder only means that nothing was logged.
	_ = filepath.WalkDir(filepath.Join(s.Env["XDG_STATE_HOME"], "snek"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// Log returns the text of the daemons' logs.
func (s *Sandbox) Log() string {
	var log strings.Builder
	for _, file := range s.LogFiles() {
		content, _ := os.ReadFile(file) // It may have been rotated away.
		log.Write(content)
	}
	return log.String()
}

// Close kills the sandbox's shims and daemons, and deletes it.
func (s *Sandbox) Close() error {
	return errors.Join(s.KillAll(), os.RemoveAll(s.Root))
}
