package editor_test

import (
	"testing"

	"snek/server/e2e/harness"
)

func TestWithNothingToAcceptKeysDoWhatTheyDidBefore(t *testing.T) {
	t.Parallel()
	const snippet = `i<Cmd>lua vim.snippet.expand("f($1, $2)")<CR>`
	const menu = `i<Cmd>call complete(1, ["one", "two"])<CR>`
	for name, c := range map[string]struct {
		before string
		keys   []string
		want   string
	}{
		"plain Tab":     {"", []string{"ia<Tab>b"}, "a\tb"},
		"expanded Tab":  {"vim.o.expandtab = true", []string{"ia<Tab>b"}, "a       b"},
		"plain Esc":     {"", []string{"iab<Esc>", "x"}, "a"},
		"mapped Tab":    {`vim.cmd("inoremap <Tab> T")`, []string{"i<Tab>"}, "T"},
		"mapped S-Tab":  {`vim.cmd("inoremap <S-Tab> S")`, []string{"i<S-Tab>"}, "S"},
		"mapped Esc":    {`vim.cmd("inoremap <Esc> E<Esc>")`, []string{"i<Esc>", "a!"}, "E!"},
		"abbreviation":  {`vim.cmd("iabbrev fn func| iunmap <Tab>")`, []string{"ifn<Tab>fn<Esc>"}, "func\tfunc"},
		"recursive map": {`vim.cmd("inoremap <Plug>(x) X| imap <Tab> <Plug>(x)")`, []string{"i<Tab>"}, "X"},
		"map to itself": {`vim.cmd("imap <Tab> <Tab>x")`, []string{"i<Tab>"}, "\tx"},
		"expression":    {`vim.cmd([[inoremap <expr> <Tab> col(".") . "\<Tab>"]])`, []string{"ia", "<Tab>"}, "a2\t"},
		"Lua expression": {
			`vim.keymap.set("i", "<Tab>", function() return "()<Left>" end, { expr = true })`, []string{"i<Tab>x"}, "(x)",
		},
		"Lua callback": {
			`vim.keymap.set("i", "<Tab>", function() vim.api.nvim_set_current_line("called") end)`, []string{"i<Tab>"}, "called",
		},
		"buffer-local": {`vim.cmd("autocmd BufEnter * inoremap <buffer> <Tab> B")`, []string{"i<Tab>"}, "B"},
		"mapped later": {"", []string{"i<Esc>", ":inoremap <lt>Tab> L<CR>", "i<Tab>"}, "L"},
		"snippet":      {"", []string{snippet, "a", "<Tab>", "b", "<S-Tab>", "c"}, "f(c, b)"},
		"open menu":    {"", []string{menu, "<Tab>"}, "one\t"},
		"menu mapping": {
			`vim.cmd([[inoremap <expr> <Tab> pumvisible() ? "\<C-N>" : "\<Tab>"]])`, []string{menu, "<Tab>"}, "two",
		},
		"normal-mode jump":    {"", []string{"ia<CR>b<CR>c<Esc>", "gg<C-O><Tab>x"}, "\nb\nc"},
		"normal-mode mapping": {`vim.cmd("nnoremap <S-Tab> iN<Esc>")`, []string{"<S-Tab>"}, "N"},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: "notes.txt", Before: c.before})
			for _, keys := range c.keys {
				editor.Press(keys)
			}
			editor.WantText(c.want)
		})
	}
}

func TestTabAcceptsAheadOfTheUsersMappingAndThenGivesItBack(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]string{
		"global":       `vim.cmd("inoremap <Tab> T")`,
		"buffer-local": `vim.cmd("autocmd BufEnter * inoremap <buffer> <Tab> T")`,
		"set later":    `vim.cmd("autocmd InsertEnter * ++once inoremap <Tab> T")`,
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{Before: before}, sum)
			offerSum(t, editor)
			editor.Press("<Tab><Tab>")
			editor.WantText("total = a + bT‸")
		})
	}
}

func TestTabIndentsABlankLine(t *testing.T) {
	editor, _ := edit(t, harness.Config{Text: "def run():\n    if ready:\n\n        stop()\n"})
	editor.Press("jji")
	editor.Press("<Tab>")
	editor.WantText("def run():\n    if ready:\n    ‸\n        stop()")
}

func TestKeysCanBeChanged(t *testing.T) {
	editor, _ := edit(t, harness.Config{
		File: "notes.txt", Setup: `keys = { accept = "<C-L>", accept_line = "<C-J>", dismiss = "<C-E>" }`,
	}, "if ready ‸and able:\n    start()", sum)
	editor.Type("iif ready ")
	editor.WantScreen("    start()")
	editor.Press("<C-J>")
	editor.WantText("if ready and able:‸")
	editor.Press("<C-L>")
	editor.WantText("if ready and able:\n    start()‸")

	editor.Type("; total = ")
	editor.WantGhost("a + b")
	editor.Press("<C-E>")
	editor.WantNoGhost()
	editor.Want("vim.fn.mode()", "i")
}

func TestAKeyThatIsOffOrMovedIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, setup := range []string{`keys = { accept = false }`, `keys = { accept = "<C-L>" }`} {
		t.Run(setup, func(t *testing.T) {
			editor, _ := edit(t, harness.Config{File: "notes.txt", Setup: setup}, sum)
			offerSum(t, editor)
			editor.Press("<Tab>")
			editor.WantText("total = \t‸")
		})
	}
}

func TestSetupCanRunAgain(t *testing.T) {
	editor, _ := edit(t, harness.Config{Before: `vim.cmd("inoremap <Tab> T")`}, sum)
	editor.Do(`require("snek").setup({ keys = { accept = "<C-L>" } })`)
	editor.WantConnected()
	offerSum(t, editor)
	editor.Press("<C-L><Tab>")
	editor.WantText("total = a + bT‸")
}
