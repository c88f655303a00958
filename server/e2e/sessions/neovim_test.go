package sessions_test

import (
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func (p project) awaitOutput(part string, args ...string) {
	p.t.Helper()
	harness.Eventually(p.t, "the list shows "+part, func() bool { return strings.Contains(p.Run(args...), part) })
}

func TestPinsRulesAndThePickerInNeovim(t *testing.T) {
	p := newProject(t)
	nvim := p.Edit(harness.Config{File: "main.py", Text: "one\ntwo\nthree\nfour\n"})
	nvim.Press("jVj:Snek pin --why 100%<CR>")
	nvim.WantScreen("pinned main.py:2-3")
	nvim.Press(":Snek pin<CR>")
	nvim.WantScreen("pinned main.py:1-4")
	p.wantOutput("1 main.py:2-3 --why 100% 2 main.py:1-4", "context", "list")

	nvim.Press("ggOzero<Esc>:2Snek pin<CR>")
	nvim.WantScreen("save the file first")
	nvim.Command("silent write")
	nvim.Press(":5Snek unpin<CR>")
	nvim.WantScreen("removed 1 pin")
	p.wantOutput("1 main.py:3-4 --why 100%", "context", "list")
	nvim.Press(":Snek unpin<CR>")
	p.awaitOutput("[]", "context", "list", "--json")

	nvim.Press(`:Snek rule --json is "always" on | $HOME<CR>`)
	p.awaitOutput(`--json is "always" on | $HOME`, "chat", "list")

	nvim.Do(`vim.ui.select = function(items, options, done) _G.first = options.format_item(items[1]); done(items[#items]) end`)
	nvim.Do(`vim.ui.input = function(_, done) done("-second") end`)
	nvim.Press(":Snek session<CR>")
	p.awaitOutput("* -second", "session", "list")
	nvim.Want("_G.first", "* default (rules: 1, pins: 0)")
	nvim.Do(`vim.ui.select = function(items, _, done) done(items[2]) end`)
	nvim.Press(":Snek session<CR>")
	p.awaitOutput("* default", "session", "list")
}
