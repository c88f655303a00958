package install_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
)

// The steps share one clone, since each copy of the sources has to be compiled.
func TestAPluginFromAGitURLBuildsItselfAndFollowsUpdates(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.lendGo()
	origin := m.home("dépôt public", "snek")
	m.publish(origin)
	plugin := m.home(".local/share/nvim/site/pack/core/opt/snek")
	init := fmt.Sprintf("vim.pack.add({ %q }, { confirm = false })\n%s", lspclient.FileURI(origin), setup)
	if probe := m.neovim(""); probe.eval("vim.pack") == "nil" {
		m.sh(m.home(), `git clone -q "$1" "$2"`, lspclient.FileURI(origin), plugin)
		init = "vim.cmd.packadd('snek')\n" + setup
	}

	first := m.neovim(init)
	first.wantMessage("building in the background")
	first.press("ityped meanwhile")
	harness.Becomes(t, "the line", "typed meanwhile", func() string { return first.eval("vim.api.nvim_get_current_line()") })
	first.wantMessage("ready")
	first.wantWorking()
	if changes := m.sh(plugin, "git status --porcelain"); changes != "" {
		t.Errorf("the build would block a plugin manager's update:\n%s", changes)
	}

	t.Run("make", func(t *testing.T) { testInstallAndDist(t, plugin) })

	update := func(line string) {
		m.sh(origin, `echo "$1" >>shim/main.go && `+commit, line)
		m.sh(plugin, "git fetch -q origin HEAD && git checkout -q FETCH_HEAD")
	}
	update("// A later version.")
	elsewhere := m.neovim(from(plugin, fmt.Sprintf("bin_dir = [[%s/bin]]", plugin)))
	elsewhere.wantWorking()
	elsewhere.wantNoBuild()
	harness.Check(t, elsewhere.Quit())

	second := m.neovim(init)
	second.wantMessage("the plugin was updated")
	second.wantMessage("ready")
	second.wantWorking()
	first.wantWorking()
	harness.Check(t, first.Quit())
	harness.Becomes(t, "daemons that left", 1, func() int { return strings.Count(m.Log(), harness.StoppedMessage) })

	update("not Go")
	third := m.neovim(init)
	third.wantMessage("the build failed")
	third.wantWorking()
	third.press(":Snek build<CR>")
	harness.Eventually(t, "the compiler's message", func() bool { return third.Screen().Contains("shim/main.go:") })
}

func TestAMissingGoIsNamedOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.publish(m.home("snek"))
	m.sh(m.home(), `mkdir tools; for tool in bash nice dirname mkdir ln rm sed; do ln -s "$(command -v $tool)" tools; done`)
	editor := m.neovim(fmt.Sprintf("vim.env.PATH = [[%s]]\n", m.home("tools")) + from(m.home("snek"), ""))
	editor.wantMessage("Go is missing")
	editor.press("isome keys<Esc>")
	editor.eval(`vim.schedule(function() _G.reported = true end)`) // after the report of those keys
	harness.Becomes(t, "the keys are reported", "true", func() string { return editor.eval("reported") })
	if warnings := editor.eval(`#require("snek.notice").recent`); warnings != "1" || strings.Count(editor.messages(), "snek: ") != 2 {
		t.Errorf("%s warnings, and the messages:\n%s", warnings, editor.messages())
	}
	wantText(t, editor.eval(`require("snek").status().error`), "Go is missing")
}

func TestAReadOnlyCheckoutSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.publish(m.home("snek"))
	if m.dropRoot(); m.sh(m.home(), "id -u") == "0\n" {
		t.Skip("no folder is read-only to root")
	}
	m.sh(m.home(), "chmod a-w snek")
	t.Cleanup(func() { m.sh(m.home(), "chmod u+w snek") })
	editor := m.neovim(from(m.home("snek"), ""))
	editor.wantMessage("snek-shim is missing")
	editor.press(":Snek build<CR>")
	editor.wantMessage("is read-only")
}
