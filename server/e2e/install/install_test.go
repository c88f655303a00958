package install_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

const setup = `require("snek").setup({})`

// testInstallAndDist takes a checkout that has been built.
func testInstallAndDist(t *testing.T, source string) {
	builder := newMachine(t)
	builder.lendGo()

	// Builds that start together take turns, and pass over a lock whose holder has died.
	builder.sh(source, `sh -c 'ln -s $$ .tools/build/lock'; make build & first=$!; make build; wait $first`)

	t.Run("a staged installation works wherever it is unpacked", func(t *testing.T) {
		m := newMachine(t)
		m.lendGo()
		m.sh(source, `make install DESTDIR="$1/staging área" PREFIX=/opt/snek; mv "$1/staging área/opt/snek" "$1/moved"`, m.home())
		editor := m.neovim(from(m.home("moved/share/nvim/site/pack/snek/start/snek"), ""))
		editor.wantWorking()
	})

	t.Run("a commit that changes no Go source needs no build", func(t *testing.T) {
		m := newMachine(t)
		m.sh(source, "echo >>LICENSE && "+commit)
		editor := m.neovim(from(source, ""))
		editor.wantWorking()
		editor.wantNoBuild()
	})

	t.Run("an unknown target is refused", func(t *testing.T) {
		output, _ := builder.try(source, "make dist TARGETS=plan9/386")
		wantText(t, output, "unknown target plan9/386")
	})

	name := fmt.Sprintf("snek_1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	builder.sh(source, `make dist FORMATS=tar.gz VERSION=1.2.3 TARGETS="$1"`, runtime.GOOS+"/"+runtime.GOARCH)
	check := "if command -v sha256sum; then sha256sum -c $1; else shasum -a 256 -c $1; fi"
	wantText(t, builder.sh(filepath.Join(source, "dist"), check, "snek_1.2.3_checksums.txt"), name+".tar.gz: OK")
	unpack := func(t *testing.T) *machine {
		m := newMachine(t)
		m.sh(m.home(), `cp "$1" .`, filepath.Join(source, "dist", name+".tar.gz"))
		m.dropRoot()
		m.sh(m.home(), "tar -xzf $1.tar.gz", name)
		return m
	}

	t.Run("an unpacked archive is a plugin", func(t *testing.T) {
		m := unpack(t)
		editor := m.neovim(from(m.home(name), ""))
		editor.wantWorking()
		editor.wantNoBuild()
		editor.press(":Snek build<CR>")
		editor.wantMessage("has no source")
	})

	t.Run("an archive installs, and is upgraded under a running editor", func(t *testing.T) {
		m := unpack(t)
		m.sh(m.home(), `PREFIX='~/.local' "$1/install.sh" && rm -r "$1"`, name)
		wantText(t, m.sh(m.Workspace, "~/.local/bin/snek --version"), "1.2.3")
		m.sh(m.Workspace, `test -f "$(~/.local/bin/snek setup vim | sed -n 's/.*escape("\(.*\)",.*/\1/p')/plugin/snek.vim"`)
		running := m.neovim(setup)
		running.wantWorking()
		if m.unprivileged && running.eval("vim.uv.getuid()") == "0" {
			t.Fatal("Neovim runs as root")
		}
		running.press(":help snek-options<CR>")
		harness.Becomes(t, "the help file", "snek.txt", func() string { return running.eval(`vim.fn.expand("%:t")`) })
		running.press(":close<CR>")

		// The checkout's own build has another version.
		for _, folder := range []string{"bin", "doc", "docs", "lua", "scripts", "shim/vim"} {
			harness.Check(t, os.CopyFS(m.home("newer", folder), os.DirFS(filepath.Join(source, folder))))
		}
		m.Write(m.home("newer", "LICENSE"), "")
		m.sh(m.home(), "PREFIX=.local newer/scripts/install.sh")
		later := m.neovim(setup)
		later.wantWorking()
		running.wantWorking()
		count := func(message string) int { return strings.Count(m.Log(), message) }
		if count(harness.StartedMessage) != 2 || count(harness.StoppedMessage) != 0 {
			t.Fatal("each build should have its own daemon")
		}
		harness.Check(t, running.Quit())
		harness.Becomes(t, "daemons that left", 1, func() int { return count(harness.StoppedMessage) })
		later.wantWorking()
	})

	t.Run("a prefix that cannot be written is named", func(t *testing.T) {
		m := unpack(t)
		output, _ := m.try(m.home(), `touch file; PREFIX=file/sub "$1/install.sh"`, name)
		wantText(t, output, "cannot write to "+m.home("file/sub"))
	})
}
