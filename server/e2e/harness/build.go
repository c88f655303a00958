// Package harness runs snek's real programs for end-to-end tests: a Box holds the workspace and
// daemons, an Editor is Neovim with the plugin, and a Client is a plain LSP editor. Every helper
// fails the test on an error.
//
// A test package needs only:
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
// Tests that open Neovim belong under server/e2e/editor, which `make test` runs on each version.
package harness

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"github.com/gofrs/flock"

	"snek/server/e2e/sandbox"
)

// binaries is the folder of the programs under test.
var binaries string

// Main builds the programs, runs the tests and exits.
func Main(m *testing.M) {
	// These tests mostly wait, so more of them fit than there are cores. A flag still overrides this.
	_ = flag.Set("test.parallel", strconv.Itoa(min(3*runtime.NumCPU(), 16)))

	var err error
	if binaries, err = os.MkdirTemp("", "snek-bin"); err == nil {
		err = build(binaries)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	os.RemoveAll(binaries)
	os.Exit(code)
}

// build links in a folder that all test packages share, so only the first pays for it. It hands
// out copies, because a later build would touch the programs of a running test.
func build(into string) error {
	checkout, err := sandbox.Checkout()
	if err != nil {
		return err
	}
	shared := filepath.Join(checkout, ".tools", "e2e", "plain")
	args, cgo := []string{"build"}, "CGO_ENABLED=0"
	if raceDetectorIsOn() {
		shared = filepath.Join(checkout, ".tools", "e2e", "race")
		args, cgo = append(args, "-race"), "CGO_ENABLED=1"
	}
	if err := os.MkdirAll(shared, 0o755); err != nil {
		return err
	}
	lock := flock.New(shared + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	for name, source := range map[string]string{sandbox.Snek: "./server/cmd/snek", sandbox.Shim: "./shim"} {
		program := filepath.Join(shared, name)
		cmd := exec.Command("go", slices.Concat(args, []string{"-ldflags=-w", "-o", program, source})...)
		cmd.Dir, cmd.Env = checkout, append(os.Environ(), cgo)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("build %s: %w\n%s", source, err, output)
		}
	}
	return os.CopyFS(into, os.DirFS(shared))
}

func raceDetectorIsOn() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
