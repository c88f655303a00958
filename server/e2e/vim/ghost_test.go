package vim_test

import (
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
)

const (
	sum   = "total = ‸a + b"
	block = "if ready ‸and able:\n    start()"
)

func (e *editor) offerSum() {
	e.t.Helper()
	e.press("Atotal = ")
	e.wantScreen("total = a + b")
}

func TestTheBuiltinPredictorNeedsNoSettings(t *testing.T) {
	const text = "connection.commit_changes()\nfirst = 1\nconnection.commit_changes()\nsecond = 2\nconnection.commit_changes()\nthird = 3\n"
	e := open(t, newBox(t), config{text: text})
	e.press("Goconnection.com")
	e.wantScreen("third = 3\nconnection.commit_changes()")
	e.wantText(text + "connection.com‸")
	e.press("<Tab>")
	e.want("getline(7)", "connection.commit_changes()")
}

func TestGhostTextIsTakenWholeOrByWordOrLine(t *testing.T) {
	e := completing(t, config{text: "\nlater()\n", vimrc: `let g:snek = #{keys: #{accept_line: "<C-J>"}}`}, "if ready ‸größe able:\n    start()")
	e.press("iif ready ")
	e.wantScreen("if ready größe able:\n    start()\nlater()")
	e.wantText("if ready ‸\nlater()")
	e.press("<S-Tab>")
	e.wantText("if ready größe‸\nlater()")
	e.press("<C-J>")
	e.wantText("if ready größe able:‸\nlater()")
	e.press("<Tab>")
	e.wantText("if ready größe able:\n    start()‸\nlater()")
}

func TestGhostTextInTheMiddleOfALine(t *testing.T) {
	e := completing(t, config{text: "é = max()\n"}, "max(a‸, b")
	e.press("$ia")
	e.wantScreen("é = max(a, b)")
	e.press("<Tab>")
	e.wantText("é = max(a, b‸)")
}

func TestUndoTakesBackOnlyTheAcceptedText(t *testing.T) {
	e := completing(t, config{}, sum)
	e.offerSum()
	e.press("<Tab><Esc>u")
	e.want("mode()", "n")
	e.wantText("total = ")
	e.wantNothingDrawn()
	e.press("<C-R>")
	e.wantText("total = a + b")
	e.wantNothingDrawn()
}

func TestDotRepeatsTypedAndAcceptedText(t *testing.T) {
	e := completing(t, config{text: "\n\n"}, block)
	e.press("Aif ready ")
	e.wantScreen("    start()")
	e.press("<Tab> # go<Esc>j.")
	e.wantText(strings.Repeat("if ready and able:\n    start() # go\n", 2))
}

func TestAcceptedTextIgnoresIndentingAndMappingsAndKeepsMarks(t *testing.T) {
	const rest = "and able:\n    # go <Esc>\n  start(1)"
	e := completing(t, config{text: "if ready\nlater()\n", vimrc: "set formatoptions+=ro ruler| inoremap ( ()<Left>| iabbrev able ABLE"}, "if ready ‸"+rest)
	const options = `execute("set all") .. execute("setlocal all") .. execute("setglobal all")`
	e.press("wmajmbkA ")
	e.wantScreen("  start(1)")
	before := e.eval(options)
	e.press("<Tab>")
	e.wantText("if ready " + rest + "‸\nlater()")
	e.want(`line("'a") .. col("'a") .. line("'b")`, "144")
	if e.eval(options) != before {
		t.Error("an option has changed")
	}
}

func TestAcceptedProseWrapsAsTyped(t *testing.T) {
	e := completing(t, config{file: "notes.md", vimrc: "set textwidth=20"}, "The quick ‸brown fox jumps over the lazy dog.")
	e.press("iThe quick ")
	e.wantScreen("lazy dog.")
	e.press("<Tab>")
	e.wantText("The quick brown fox\njumps over the lazy\ndog.‸")
}

func TestBracketsLeftOpenArePairedIfTypedOnesAre(t *testing.T) {
	e := completing(t, config{file: "main.go", vimrc: "inoremap { {}<Left>"}, "func run() ‸error {")
	e.press("ifunc run() ")
	e.wantScreen("error {")
	e.press("<Tab>")
	e.wantText("func run() error {‸}")
}

func TestTypingThroughAndAcceptingNeedNoDaemon(t *testing.T) {
	e := completing(t, config{}, sum)
	e.offerSum()
	e.box.Signal(syscall.SIGSTOP)
	e.press("a ")
	e.wantText("total = a ‸")
	e.wantScreen("total = a + b")
	e.press("<Tab> + 1")
	e.wantText("total = a + b + 1‸")
}

func TestAStaleSuggestionIsNeverAccepted(t *testing.T) {
	for name, c := range map[string]struct{ keys, want string }{
		"another letter": {"x<Tab>", "total = xT‸"},
		"a move":         {"<Left><Tab>", "total =T‸ "},
		"a new line":     {"<CR><Tab>", "total = \nT‸"},
	} {
		t.Run(name, func(t *testing.T) {
			e := completing(t, config{vimrc: "autocmd BufEnter * inoremap <buffer> <Tab> T"}, sum)
			e.offerSum()
			e.press(c.keys)
			e.wantText(c.want)
			e.wantNothingDrawn()
		})
	}
}

func TestAltKeysCycleAndTheLettersThatVimTakesThemForAreTyped(t *testing.T) {
	box := newBox(t)
	model := box.Model(harness.Knows(sum))
	e := open(t, box, config{})
	for _, letter := range []string{"Ý", "Û"} {
		e.offerSum()
		e.press(letter + "<CR><Esc>")
		e.want(`getline(line(".") - 1) .. mode()`, "total = "+letter+"n")
	}
	e.offerSum()
	e.settle()
	model.Handle(harness.Knows("total = ‸other()"))
	e.press("<M-]>")
	e.wantScreen("total = other()")
}

func TestACRLFFileKeepsItsLineEnds(t *testing.T) {
	e := completing(t, config{text: "x = 1\r\n"}, block)
	e.press("oif ready ")
	e.wantScreen("    start()")
	e.press("<Tab><Esc>:silent write<CR>")
	harness.Becomes(t, "the file", "x = 1\r\nif ready and able:\r\n    start()\r\n", func() string { return e.box.Read("main.py") })
}

func TestAMacroHoldsOnlyWhatWasTyped(t *testing.T) {
	e := completing(t, config{file: "notes.txt", text: "\n\n"}, sum)
	e.press("qqAtotal = ")
	e.wantText("total = ‸\n\n")
	e.settle()
	e.press("<Tab><Esc>qj@q")
	e.wantText("total = \t\ntotal = \t")
}

func TestALateAnswerDrawsNothing(t *testing.T) {
	for name, c := range map[string]struct{ keys, arrived string }{
		"after Ctrl-C":    {"<C-C>", `mode() == "n"`},
		"in another file": {"<C-O>:hide edit twin.py<CR>", `bufname() == "twin.py"`},
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t)
			handler, release := harness.Held(t, harness.Knows(sum))
			model := box.Model(handler)
			e := open(t, box, config{})
			e.press("itotal = ")
			model.Asked("total = ")
			e.press(c.keys)
			e.want(c.arrived, "1")
			release()
			e.settle()
			e.wantNothingDrawn()
		})
	}
}

func TestAKilledDaemonIsReplaced(t *testing.T) {
	e := completing(t, config{}, sum)
	e.box.WantGone(e.box.Signal(syscall.SIGKILL))
	// Keys that reach the shim before it has seen the connection end start nothing.
	harness.Eventually(t, "a key starts another daemon", func() bool {
		e.feed("Ax<BS><Esc>")
		return len(e.box.Processes(sandbox.Snek)) > 0
	})
	e.offerSum()
	e.press("<Tab>")
	e.wantText("total = a + b‸")
}

func TestABufferIsJudgedAgainWhenItsNameChanges(t *testing.T) {
	for _, rename := range []string{"write", "saveas", "file"} {
		t.Run(rename, func(t *testing.T) {
			box := newBox(t)
			model := box.Model(harness.Knows(sum))
			box.Write(".gitignore", "*.vault\n")
			e := open(t, box, config{})
			e.press(":enew<CR>")
			e.offerSum()
			e.press("<Esc>:silent " + rename + " bank.vault<CR>ocanary, total = ")
			e.want("snek#Statusline()", "snek off")
			e.press("<Esc>:silent hide edit main.py<CR>")
			e.want("bufname()", "main.py")
			e.press("ialso, total = ")
			e.wantScreen("also, total = a + b")
			if model.Saw("canary") {
				t.Error("the model saw the excluded file")
			}
		})
	}
}

func TestCommandsShowTheirOutput(t *testing.T) {
	e := open(t, newBox(t), config{})
	e.press(":Snek doctor<CR>")
	e.wantScreen("ok     daemon")
	e.press("q:Snek toggle<CR>")
	e.want("snek#Statusline()", "snek off")
}

func TestTheSetUpForAnLSPPluginIsStillPrinted(t *testing.T) {
	if lines := newBox(t).Run("setup", "vim-lsp"); !strings.Contains(lines, "LspAddServer") {
		t.Errorf("got %q", lines)
	}
}
