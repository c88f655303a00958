package vim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"snek/server/e2e/mockmodel"
)

// Each step starts and ends in normal mode. A bar is a pause, in which a suggestion arrives.
var steps = []string{
	"Ax = |y|<Esc>", "oif a:|<CR>|b|<CR>else:|<Esc>", "Oabr| |é語|<BS>|<Esc>", "A |<Down>|k<Tab>|<Esc>", "i |<Left>|<Down>|k<Esc>",
	"A some| more| words| that| wrap| here|<Esc>", "wi |k<Tab><Esc>", "ciwq|<C-W>|<Esc>",
	"j", "k", "w", "$", "G", "gg", "x", "dd", "yyp", "J", ">>", "u", "u", "<C-R>", ".", "<C-O>", "ggdG", ":silent! %s/r/R\\r/<CR>",
}

const state = `string([getline(1, "$"), getpos("."), mode(), @", @., getjumplist(), undotree().seq_cur, undotree().seq_last])`

// feed types keys, and returns once Vim has taken them.
func (e *editor) feed(keys string) {
	e.t.Helper()
	e.eval(`feedkeys("` + strings.NewReplacer(`\`, `\\`, "<", `\<`).Replace(keys) + `", "t")`)
	e.want(`state("m")`, "")
}

func TestRandomKeysDoWhatTheyDoWithNoPluginAndTheDaemonFollows(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			box := newBox(t)
			box.Model(mockmodel.Always("zq_offered(1, 2)\n            zq_deeper()"))
			c := config{text: orders, vimrc: "set report=999 textwidth=30 belloff=all\nautocmd FileType * setlocal formatoptions+=t\niabbrev abr the"}
			e, plain := open(t, box, c), start(t, box, c)
			r, offers := rand.New(rand.NewPCG(seed, 0)), 0
			var pressed []string
			for range 40 {
				for keys := range strings.SplitSeq(steps[r.IntN(len(steps))], "|") {
					pressed = append(pressed, keys)
					plain.feed(keys)
					e.feed(keys)
					if got, want := e.eval(state), plain.eval(state); got != want {
						t.Fatalf("after %q\nwith snek: %s\nwithout:   %s", pressed, got, want)
					}
					if e.settle(); strings.Contains(e.screen(), "zq_") {
						offers++
					}
				}
				e.want(`ch_evalexpr(snek#view#Report().connection.job, #{method: "snek/document", params: #{uri: snek#view#Report().uri}}).result.text`,
					e.eval(`join(getline(1, "$"), "\n")`)+"\n")
			}
			if offers < 10 {
				t.Errorf("only %d keys met a suggestion", offers)
			}
		})
	}
}
