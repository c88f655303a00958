// Package install_test installs snek in each documented way, outside the checkout and in a path
// with spaces and accents, and then uses it.
package install_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

func TestMain(m *testing.M) { harness.Main(m) }

// nobody is the user who stands in when the tests run as root.
const nobody = 65534

// A machine is a home with no snek on its PATH or 'runtimepath'.
type machine struct {
	*harness.Box
	t *testing.T
	// unprivileged is set once commands run as nobody.
	unprivileged bool
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{Box: harness.New(t), t: t}
	home := filepath.Join(m.Root, "Zoé à la maison")
	harness.Check(t, os.Mkdir(home, 0o755))
	m.Env["HOME"], m.Env["XDG_DATA_HOME"] = home, filepath.Join(home, ".local", "share")
	m.Env["SNEK_IDLE_TIMEOUT_MS"] = "1000" // Tests of upgrades wait for the old daemon to leave.
	m.Model(harness.Knows("total = ‸a + b"))
	return m
}

func (m *machine) home(names ...string) string {
	return filepath.Join(append([]string{m.Env["HOME"]}, names...)...)
}

// lendGo lets builds use this user's Go caches, as a first build takes minutes.
func (m *machine) lendGo() {
	m.t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN"}
	output, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	harness.Check(m.t, err)
	for i, value := range strings.Split(string(output), "\n")[:len(names)] {
		m.Env[names[i]] = value
	}
	m.Env["GOFLAGS"] += " -trimpath=false"
}

// dropRoot hands the machine to nobody, if the tests run as root and nobody can run Neovim.
func (m *machine) dropRoot() {
	m.t.Helper()
	if os.Geteuid() != 0 {
		return
	}
	probe := exec.Command("setpriv", append(asNobody, sandbox.Neovim(), "--version")...)
	if output, err := probe.CombinedOutput(); err != nil {
		m.t.Logf("staying root, as another user cannot run Neovim: %v: %s", err, output)
		return
	}
	harness.Check(m.t, filepath.WalkDir(m.Root, func(path string, _ fs.DirEntry, err error) error {
		if path == m.Plugin {
			return fs.SkipDir // Its programs are hard links, which other tests share.
		}
		return cmp.Or(err, os.Lchown(path, nobody, nobody))
	}))
	m.unprivileged = true
}

var asNobody = []string{"--reuid=" + strconv.Itoa(nobody), "--regid=" + strconv.Itoa(nobody), "--clear-groups"}

// try runs a shell command in a folder, with args as $1 and on.
func (m *machine) try(dir, script string, args ...string) (string, error) {
	cmd := m.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = dir
	if m.unprivileged {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (m *machine) sh(dir, script string, args ...string) string {
	m.t.Helper()
	output, err := m.try(dir, script, args...)
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

const commit = "git add -A && git -c user.name=test -c user.email=test@example.org commit -qm change"

// publish copies the checkout, as it is on disk, into a new repository.
func (m *machine) publish(dir string) {
	m.t.Helper()
	checkout, err := sandbox.Checkout()
	harness.Check(m.t, err)
	m.sh(checkout, `mkdir -p "$1"; tar -cf - --exclude node_modules .gitignore LICENSE Makefile go.mod go.sum doc docs lua scripts server shim | tar -xf - -C "$1"`, dir)
	m.sh(dir, "git init -q && "+commit)
}

// An editor is Neovim with nothing but the lines that a user would add.
type editor struct {
	*nvimui.Editor
	t *testing.T
}

func (m *machine) neovim(init string) editor {
	m.t.Helper()
	m.Write(filepath.Join(m.Env["XDG_CONFIG_HOME"], "nvim", "init.lua"), init)
	program := sandbox.Neovim()
	if m.unprivileged {
		m.Env["REAL_NVIM"], program = program, filepath.Join(m.Root, "nvim")
		m.sh(m.Root, `printf '%s\n' '#!/bin/sh' "$1" >nvim; chmod +x nvim`, fmt.Sprintf(`exec setpriv %s "$REAL_NVIM" "$@"`, strings.Join(asNobody, " ")))
	}
	inner, err := nvimui.Start(nvimui.Options{Program: program, Args: []string{"main.py"}, Dir: m.Workspace, Env: m.Environ(), Width: 200})
	harness.Check(m.t, err)
	m.t.Cleanup(func() {
		if m.t.Failed() {
			m.t.Logf("screen:\n%s", strings.ReplaceAll(inner.Screen().String(), "\n~", ""))
		}
		inner.Kill()
	})
	return editor{inner, m.t}
}

// from is the configuration for a plugin in a folder.
func from(plugin, options string) string {
	return fmt.Sprintf("vim.opt.runtimepath:prepend([[%s]])\nrequire('snek').setup({ %s })", plugin, options)
}

func (e editor) eval(expression string) (value string) {
	e.t.Helper()
	harness.Check(e.t, e.Lua("return tostring(("+expression+"))", &value))
	return value
}

func (e editor) press(keys string) {
	e.t.Helper()
	_, err := e.Press(keys)
	harness.Check(e.t, err)
}

func (e editor) messages() string { return e.eval(`vim.fn.execute("messages")`) }

// wantMessage is patient enough for a build with a cold cache.
func (e editor) wantMessage(text string) {
	e.t.Helper()
	for deadline := time.Now().Add(8 * time.Minute); !strings.Contains(e.messages(), text); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) || strings.Contains(e.messages(), "failed") && !strings.Contains(text, "failed") {
			e.t.Fatalf("no message holds %q:\n%s", text, e.messages())
		}
	}
}

// wantNoBuild runs the check for outdated programs, and checks that nothing comes of it.
func (e editor) wantNoBuild() {
	e.t.Helper()
	// The check runs git, and each of its two later steps is scheduled.
	harness.Check(e.t, e.Lua(`
		local system = vim.system
		vim.system = function(...) system(...):wait() end
		require("snek.build").update()
		vim.system = system
		vim.schedule(vim.schedule_wrap(function() _G.checked = true end))`, nil))
	harness.Becomes(e.t, "the check has ended", "true", func() string { return e.eval("checked") })
	if messages := e.messages(); strings.Contains(messages, "build") {
		e.t.Errorf("a build began:\n%s", messages)
	}
}

// wantWorking types on a new line and accepts the model's suggestion.
func (e editor) wantWorking() {
	e.t.Helper()
	harness.Check(e.t, sandbox.AwaitDaemon(e.Editor))
	e.press("<Esc>ototal = ")
	harness.Eventually(e.t, "the suggestion", func() bool {
		screen := e.Screen()
		return screen.Line(screen.CursorRow) == "total = a + b" && e.eval(`require("snek").is_visible()`) == "true"
	})
	e.press("<Tab><Esc>")
	harness.Becomes(e.t, "the line", "total = a + b", func() string { return e.eval("vim.api.nvim_get_current_line()") })
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q is not in:\n%s", want, got)
	}
}
