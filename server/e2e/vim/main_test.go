// Package vim_test uses the Vim plugin as a person does: through the keys and the screen of a real Vim on a terminal.
package vim_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
	"snek/server/internal/provider/zeta2"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A config is a user's Vim. The zero one edits an empty main.py.
type config struct {
	file, text string
	// vimrc runs ahead of the lines of `snek setup vim`.
	vimrc string
}

// An editor is Vim. Keys go to its terminal, and questions over a JSON channel.
type editor struct {
	t        *testing.T
	box      *harness.Box
	terminal *os.File
	channel  net.Conn
	answers  *json.Decoder
}

func newBox(t *testing.T) *harness.Box {
	t.Helper()
	if _, err := exec.LookPath("vim"); err != nil && os.Getenv("CI") == "" {
		t.Skip("vim is not installed")
	}
	t.Parallel()
	box := harness.New(t)
	box.Env["TERM"] = "xterm"
	checkout, err := sandbox.Checkout()
	harness.Check(t, err)
	harness.Check(t, os.CopyFS(filepath.Join(box.Plugin, "shim", "vim"), os.DirFS(filepath.Join(checkout, "shim", "vim"))))
	return box
}

// completing opens Vim with a ghost-text model that knows texts.
func completing(t *testing.T, c config, texts ...string) *editor {
	t.Helper()
	box := newBox(t)
	box.Model(harness.Knows(texts...))
	return open(t, box, c)
}

// rewriting opens Vim with a next-edit model that replaces each old text with a new one.
func rewriting(t *testing.T, c config, oldAndNew ...string) *editor {
	t.Helper()
	box := newBox(t)
	box.Model(func(request mockmodel.Request) mockmodel.Reply {
		_, region, _ := strings.Cut(request.Prompt(), zeta2.RegionStart)
		region, _, _ = strings.Cut(region, zeta2.RegionEnd)
		return mockmodel.Reply{Text: strings.NewReplacer(oldAndNew...).Replace(strings.ReplaceAll(region, zeta2.Cursor, ""))}
	})
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_MODEL"] = "zeta-2", "zeta-2"
	return open(t, box, c)
}

// open runs Vim with the plugin, in which F5 asks for a next edit, and waits for the daemon.
func open(t *testing.T, box *harness.Box, c config) *editor {
	t.Helper()
	c.vimrc += "\nnmap <F5> <Plug>(snek-trigger)\n" + box.Run("setup", "vim")
	e := start(t, box, c)
	e.want(`snek#Statusline() =~ '^snek \w'`, "1")
	return e
}

// start runs Vim with no more than c's own vimrc.
func start(t *testing.T, box *harness.Box, c config) *editor {
	t.Helper()
	file := cmp.Or(c.file, "main.py")
	if c.text != "" {
		box.Write(file, c.text)
	}
	folder, err := os.MkdirTemp(box.Root, "vim")
	harness.Check(t, err)
	socket, vimrc := filepath.Join(folder, "s"), filepath.Join(folder, "vimrc")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	harness.Check(t, err)
	defer listener.Close()
	box.Write(vimrc, fmt.Sprintf(`set nocompatible hidden nostartofline noswapfile encoding=utf-8 backspace=2 ttimeout ttimeoutlen=5 shortmess+=IF
filetype plugin indent on
" A channel evaluates in the syntax of whichever script is running, and this function's is fixed.
function g:Eval(expression)
  return eval(a:expression)
endfunction
def g:Screen(): string
  return range(1, &lines)->mapnew((_, row) => range(1, &columns)->mapnew((_, col) => screenstring(row, col))->join('')->trim(' ', 2))->join("\n")
enddef
autocmd VimEnter * let g:test_channel = ch_open("unix:%s")
%s`, socket, c.vimrc))

	vim := box.Command("vim", "-u", vimrc, "-i", "NONE", file)
	terminal, err := pty.StartWithSize(vim, &pty.Winsize{Rows: 24, Cols: 80})
	harness.Check(t, err)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	t.Cleanup(func() {
		_ = vim.Process.Kill()
		_ = vim.Wait()
		terminal.Close()
	})
	harness.Check(t, listener.SetDeadline(time.Now().Add(30*time.Second)))
	channel, err := listener.Accept()
	harness.Check(t, err)
	e := &editor{t: t, box: box, terminal: terminal, channel: channel, answers: json.NewDecoder(channel)}
	t.Cleanup(e.finish)
	return e
}

var vimError = regexp.MustCompile(`\bE\d+:`)

func (e *editor) finish() {
	defer e.channel.Close()
	if e.t.Failed() {
		e.t.Logf("screen:\n%s", regexp.MustCompile(`(\n~)+`).ReplaceAllString(e.screen(), "\n~"))
	} else {
		e.wantNoError()
	}
}

func (e *editor) wantNoError() {
	e.t.Helper()
	if messages := e.eval(`execute("messages")`); vimError.MatchString(messages) {
		e.t.Fatalf("Vim reported an error:\n%s", messages)
	}
}

var keyCodes = strings.NewReplacer(
	"<Tab>", "\t", "<S-Tab>", "\x1b[Z", "<CR>", "\r", "<BS>", "\x7f", "<Left>", "\x1bOD", "<Down>", "\x1bOB", "<F5>", "\x1b[15~",
	"<C-C>", "\x03", "<C-J>", "\n", "<C-L>", "\x0c", "<C-O>", "\x0f", "<C-R>", "\x12", "<C-I>", "\x1b[27;5;105~", "<M-]>", "\x1b[27;3;93~",
	"<Esc>", "\x1b",
)

// press sends keys as one burst, as a terminal encodes them.
func (e *editor) press(keys string) {
	e.t.Helper()
	_, err := e.terminal.WriteString(keyCodes.Replace(keys))
	harness.Check(e.t, err)
}

// eval returns an expression's value as text.
func (e *editor) eval(expression string) string {
	e.t.Helper()
	harness.Check(e.t, e.channel.SetDeadline(time.Now().Add(30*time.Second)))
	harness.Check(e.t, json.NewEncoder(e.channel).Encode([]any{"call", "g:Eval", []string{expression}, -1}))
	var answer [2]any
	harness.Check(e.t, e.answers.Decode(&answer))
	return fmt.Sprint(answer[1])
}

func (e *editor) want(expression, value string) {
	e.t.Helper()
	harness.Becomes(e.t, expression, value, func() string {
		e.wantNoError()
		return e.eval(expression)
	})
}

// wantText waits until the buffer holds text. A cursor mark in it must match too.
func (e *editor) wantText(text string) {
	e.t.Helper()
	lines := `getline(1, "$")`
	if strings.Contains(text, harness.Cursor) {
		lines += `->map({i, l -> i + 1 == line(".") ? strpart(l, 0, col(".") - 1) .. "‸" .. strpart(l, col(".") - 1) : l})`
	}
	e.want(lines+`->join("\n")`, strings.TrimSuffix(text, "\n"))
}

func (e *editor) screen() string {
	return e.eval("g:Screen()")
}

func (e *editor) wantScreen(text string) {
	e.t.Helper()
	harness.Eventually(e.t, fmt.Sprintf("the screen shows %q", text), func() bool {
		e.wantNoError()
		return strings.Contains(e.screen(), text)
	})
}

// wantNothingDrawn waits until the buffer has none of the plugin's text properties.
func (e *editor) wantNothingDrawn() {
	e.t.Helper()
	e.want(`string(prop_list(1, #{end_lnum: -1}))`, "[]")
}

// settle waits until the daemon has seen the buffer as it is, and has no work left.
func (e *editor) settle() {
	e.t.Helper()
	harness.Eventually(e.t, "the daemon is idle", func() bool {
		return e.eval(`ch_evalexpr(snek#view#Report().connection.job, #{method: "snek/status"}).result.pending`) == "0"
	})
}
