package nextedit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

var words = []string{"a", "name", "other_name", "é", "e\u0301", "ж", "😀", "👩\u200d💻", "語", " ", " ", "\t", "(", ")", ", "}

func randomLine(r *rand.Rand) string {
	var line strings.Builder
	for range r.IntN(7) {
		line.WriteString(words[r.IntN(len(words))])
	}
	return line.String()
}

// randomPair returns a text that fits the model's window, and the same with lines changed, added and deleted.
func randomPair(r *rand.Rand) (old, updated string) {
	lines := make([]string, 1+r.IntN(19))
	for i := range lines {
		lines[i] = randomLine(r)
	}
	old = joined(lines)
	for range 1 + r.IntN(5) {
		at := []int{0, len(lines) - 1, r.IntN(len(lines)), r.IntN(len(lines))}[r.IntN(4)]
		switch runes := []rune(lines[at]); r.IntN(4) {
		case 0:
			lines = slices.Insert(lines, at+r.IntN(2), []string{randomLine(r), randomLine(r), randomLine(r)}[r.IntN(3):]...)
		case 1:
			lines = slices.Delete(lines, at, min(at+r.IntN(4), len(lines), at+len(lines)-1))
		default:
			from := r.IntN(len(runes) + 1)
			lines[at] = string(runes[:from]) + randomLine(r) + string(runes[from+r.IntN(len(runes)-from+1):])
		}
	}
	return old, joined(lines)
}

// joined never ends in a blank line, which the provider would take for the reply's framing.
func joined(lines []string) string {
	if last := &lines[len(lines)-1]; strings.TrimSpace(*last) == "" {
		*last += "end"
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestAcceptingEveryStageGivesExactlyTheNewText(t *testing.T) {
	for seed, c := range []struct{ mode, lineEnd string }{{"", "\n"}, {"", "\r\n"}, {"i", "\n"}, {"i", "\r\n"}} {
		t.Run(fmt.Sprintf("%q", c), func(t *testing.T) {
			e := withModel(t, "predict-edit", harness.Config{File: "notes.txt", Setup: "manual = true"}, mockmodel.Always(""))
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			for round := range 15 {
				old, updated := randomPair(r)
				name := fmt.Sprintf("round%d.txt", round)
				e.box.Write(name, strings.ReplaceAll(old, "\n", c.lineEnd))
				e.model.Handle(calling(old, updated))
				// The window's height and the cursor's place vary the stages and their order.
				lines := strings.Count(old, "\n")
				e.Command(fmt.Sprintf("silent edit %s | silent only | %dsplit | %d", name, 4+r.IntN(12), max(lines-10, 1)+r.IntN(min(lines, 20-lines))))
				t.Logf("%q to %q", old, updated)
				e.Press(c.mode + "<Plug>(snek-predict)")
				e.acceptUntil(updated, r)
				e.Press("<Esc>")
				e.Command("silent write")
				if got := e.box.Read(name); got != strings.ReplaceAll(updated, "\n", c.lineEnd) {
					t.Fatalf("saved %q", got)
				}
			}
		})
	}
}

// acceptUntil takes whatever is on offer, whole or in parts, until the buffer is text.
func (e editor) acceptUntil(text string, r *rand.Rand) {
	e.t.Helper()
	for steps := 0; e.Text()+"\n" != text; steps++ {
		if steps == 200 {
			e.t.Fatalf("stuck at %q", e.Text())
		}
		e.Want(`require("snek").is_visible()`, "true")
		e.Press([]string{"<Plug>(snek-accept)", "<Plug>(snek-accept-line)", "<Plug>(snek-accept-word)"}[r.IntN(3)])
	}
}

var commands = []string{
	"dd", "3dd", "J", "gJ", "yyp", "yyP", "u", "u", "<C-R>", "g-", "g+", "x", "rж", "~", ">>", "ddp", "dG", "dgg", "ggdG", "ggVjd", "vjd", "vjp", ".",
	"<C-V>jI語<Esc>", "<C-V>jld", "oone 😀<CR>two<Esc>", "Othree<Esc>", "A<CR><CR><Esc>", "I<BS><Esc>", "Rover<CR>type<Esc>", "ccnew<C-W><C-W><Esc>",
	":sort<CR>", `:silent! %s/e/\r/<CR>`, `:silent! %s/\n//<CR>`, ":silent! g/t/m0<CR>", ":silent! g/^$/d<CR>", ":t.<CR>", ":retab 2<CR>", "gqG",
	":silent %!sort -r<CR>", ":silent read notes.txt<CR>", ":silent edit!<CR>", ":silent earlier 3<CR>", "j", "k", "G", "gg", "w",
}

// The daemon's copy is read from the prompt of a request made at the end of the buffer.
func TestTheDaemonsCopyEqualsTheBufferAfterAnyEditing(t *testing.T) {
	for seed, lineEnd := range []string{"\n", "\r\n"} {
		t.Run(fmt.Sprintf("%q", lineEnd), func(t *testing.T) {
			box := sandbox(t)
			model := box.Model(mockmodel.Always(""))
			text := strings.ReplaceAll("alpha beta\n\tгамма 😀\n\ndelta e\u0301\nepsilon zeta\n", "\n", lineEnd)
			e := open(t, box, harness.Config{File: "notes.txt", Text: text, Before: "vim.o.report = 999", Setup: "manual = true"})
			r := rand.New(rand.NewPCG(uint64(seed), 1))
			for range 80 {
				var run []string
				for range 1 + r.IntN(5) {
					run = append(run, commands[r.IntN(len(commands))])
					e.Press(run[len(run)-1])
				}
				asked := model.Count()
				e.Press("mzGA<Plug>(snek-trigger)")
				harness.Eventually(t, "a request", func() bool { return model.Count() > asked })
				prompt := model.Requests()[asked].Prompt()
				if want := "<|fim_prefix|>" + e.Text() + "<|fim_suffix|>\n<|fim_middle|>"; !strings.HasSuffix(prompt, want) {
					t.Fatalf("after %q the prompt is %q, want it to end in %q", run, prompt, want)
				}
				e.Press("<Esc>`z")
			}
		})
	}
}
