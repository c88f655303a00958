package terminal_test

import (
	"strconv"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/internal/terminal/record"
)

func seq(last int, separator string) string {
	numbers := make([]string, last)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(numbers, separator)
}

func TestNeovimRecordsOneCommand(t *testing.T) {
	box := newBox(t)
	editor := box.Edit(harness.Config{Width: 40})
	// Neovim 0.11 drops the scrollback that arrives while the terminal opens, so the output waits for that.
	const line = "until [ -e opened ]; do sleep 0.02; done; seq 100; printf '\\033[31mred\\033[m '; seq -s ' ' 20; exit 3"
	editor.Command("terminal " + line)
	box.Write("opened", "")
	wantCommand(t, awaitCommand(t, box), line, 3, seq(100, "\n")+"\nred "+seq(20, " "))
	editor.Want(`require("snek").terminal_snapshot({ scope = "recent" }).commands[1].exit_code`, "3")
	editor.Want(`select(2, require("snek").terminal_snapshot({ scope = "all" })):match("^scope must be")`, "scope must be")
}

func TestNeovimFollowsAShellsMarks(t *testing.T) {
	t.Parallel()
	for _, user := range []setup{bash, zsh, fish} {
		t.Run(user.shell, func(t *testing.T) {
			box := user.with(user.load).install(t)
			box.Write("a b/file", "")
			editor := box.Edit(harness.Config{Before: "vim.o.scrollback = 50"})
			editor.Command("terminal")
			editor.Press("i")
			const erase = `printf '\033[H\033[2J\033[3J'`
			lines := []string{"seq 200", "sh -c 'echo 本; printf two; exit 7'", "cd 'a b'", erase + "; seq 45", "echo last"}
			for i, line := range lines {
				awaitPrompt(t, box, i)
				editor.Press(line + "<CR>")
			}
			s := awaitPrompt(t, box, len(lines))
			if output := record.Text(s.Commands[0].Output); !strings.HasSuffix(output, "\n199\n200") {
				t.Errorf("past the scrollback, the output is %q", output)
			}
			wantCommand(t, s.Commands[1], lines[1], 7, "本\ntwo")
			wantCommand(t, s.Commands[3], lines[3], 0, seq(45, "\n"))
			wantCommand(t, s.Commands[4], "echo last", 0, "last")
			if *s.Cwd != box.Path("a b") || len(s.CwdHistory) != 1 || !strings.Contains(s.VisibleText, "\nlast\nready>") {
				t.Errorf("in %s, after %d moves, the screen is %q", *s.Cwd, len(s.CwdHistory), s.VisibleText)
			}
			editor.Want(`require("snek").terminal_snapshot().total_commands`, "5")
		})
	}
}

// fish 4 and snek both mark a command, and Neovim 0.11 can report the second pair after the next prompt.
func TestNeovimCountsATwiceMarkedCommandOnce(t *testing.T) {
	box := newBox(t)
	const prompt = "\033]133;A\aready> \033]133;B\a"
	run := func(line string) string {
		return line + "\n\033]133;C;cmdline_url=" + line + "\aout\n\033]133;D;0\a" + prompt
	}
	const late = "\033]7633;C;cmdline_url=ls\a\033]7633;D;0\a"
	box.Write("marks", prompt+run("ls")+late+run("ls")+late+run("last"))
	editor := box.Edit(harness.Config{})
	editor.Command("terminal sh")
	editor.Press("icat marks<CR>")
	s := await(t, box, "the last command ends", func(s record.Snapshot) bool {
		return len(s.Commands) > 0 && record.Text(s.Commands[len(s.Commands)-1].Command) == "last"
	})
	if len(s.Commands) != 3 {
		t.Fatalf("got %d commands, want 3", len(s.Commands))
	}
	for i, line := range []string{"ls", "ls", "last"} {
		wantCommand(t, s.Commands[i], line, 0, "out")
	}
}

// zsh ends a command before its end-of-line sign and again after it, and Neovim can report the second first.
func TestNeovimEndsACommandAtTheEarlierOfItsEnds(t *testing.T) {
	editor := newBox(t).Edit(harness.Config{})
	editor.Want(`(function()
		local buf = vim.api.nvim_create_buf(false, true)
		vim.api.nvim_buf_set_lines(buf, 0, -1, false, { "two%", "ready>" })
		local output
		local recorder = require("snek.terminal.recorder").new(require("snek.terminal.screen").new(buf), "/", function(ended)
			output = ended.command.output
		end)
		local function ending(line, col)
			return { kind = "D", payload = "D;7", line = line, col = col, dropped = 0, time = 0 }
		end
		recorder:begin("output", { row = 0, col = 0 }, 0, "printf two")
		recorder:take_next({ ending(2, 0), ending(1, 3) })
		return output
	end)()`, "two")
}
