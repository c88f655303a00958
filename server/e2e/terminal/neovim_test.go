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
	const line = "seq 100; printf '\\033[31mred\\033[m '; seq -s ' ' 20; exit 3"
	editor.Command("terminal " + line)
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
