package terminal_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

// A step presses keys, in tmux's notation, and waits for a text.
type step struct{ keys, shows string }

func TestTheScreenEqualsTmuxs(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "line %d: %s\n", i, strings.Repeat([]string{"plain words ", "日本語のテキスト", "cafe\u0301 ✜ ", "😀 "}[i%4], i%13))
	}
	for name, c := range map[string]struct {
		program, command string
		steps            []step
	}{
		"pager": {"less", "less text", []step{{"", "line 3:"}, {"Space j j", "line 24:"}, {"k k k b", "line 0:"}, {"G", "(END)"}, {"q", "finished"}}},
		"editor": {sandbox.Neovim(), sandbox.Neovim() + " --clean -n text", []step{
			{"", "line 3:"}, {"C-e C-e C-e d d O new Escape", "new"}, {":vsplit Enter G", "line 199:"}, {":qa! Enter", "finished"},
		}},
		"coloured build":  {"cc", "cc -fdiagnostics-color=always -Wall broken.c", []step{{"", "finished"}}},
		"wide characters": {"cat", "cat text", []step{{"", "finished"}}},
	} {
		t.Run(name, func(t *testing.T) {
			box := newBox(t, "tmux", c.program)
			box.Write("text", text.String())
			box.Write("broken.c", "int main(void) {\n  int unused;\n  return missing_"+strings.Repeat("name", 20)+" + \"本\";\n}\n")
			socket := filepath.Join(box.Root, "tmux")
			tmux := func(args ...string) string {
				output, err := box.Command("tmux", append([]string{"-S", socket, "-f", "/dev/null", "-u"}, args...)...).Output()
				harness.Check(t, err)
				return strings.TrimRight(string(output), "\n")
			}
			tmux("new-session", "-d", "-x", "71", "-y", "20", box.Program(sandbox.Snek), "term", "run", "sh", "-c", c.command+"; echo finished; read _")
			t.Cleanup(func() { _ = box.Command("tmux", "-S", socket, "kill-server").Run() })
			for _, step := range c.steps {
				tmux(append([]string{"send-keys"}, strings.Fields(step.keys)...)...)
				await(t, box, "snek and tmux both show "+step.shows, func(s record.Snapshot) bool {
					state := fmt.Sprintf("%d %d %d", s.CursorCol, s.CursorRow, map[bool]int{true: 1}[s.AltScreenActive])
					return strings.Contains(s.VisibleText, step.shows) && s.VisibleText == tmux("capture-pane", "-p") &&
						state == tmux("display-message", "-p", "#{cursor_x} #{cursor_y} #{alternate_on}")
				})
			}
		})
	}
}
