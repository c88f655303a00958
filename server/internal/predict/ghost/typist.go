package ghost

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/text"
)

// A Score says how a simulated typist fared, who takes a suggestion, or else its first word, whenever that is exactly right.
type Score struct {
	// Saved is the share of non-blank characters that were taken, less one key for each accept.
	Saved float64
	// Useful is the share of suggestions from which something was taken.
	Useful float64
	// Whole is the share of suggestions that were right in full, so that Tab would have inserted nothing wrong.
	Whole float64
	// PerAccept is how many non-blank characters one accept took, on average.
	PerAccept float64
	Typed     int
}

// NextKey returns what the first key of wanted inserts. The editor supplies a new line's indentation.
func NextKey(wanted string) string {
	_, size := utf8.DecodeRuneInString(wanted)
	if wanted[0] == '\n' {
		size += lex.BlankLength(wanted[1:])
	}
	return wanted[:size]
}

type typist struct {
	policy *policy
	level  predict.Eagerness
	adaptation
	typed, taken, accepts, shown, useful, whole int
}

func (r Replay) play(p *policy, level predict.Eagerness) Score {
	t := typist{policy: p, level: level}
	for _, session := range r {
		t.adaptation = adaptation{}
		for _, block := range session {
			t.enter(block)
		}
	}
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	return Score{share(t.taken-t.accepts, t.typed), share(t.useful, t.shown), share(t.whole, t.shown), share(t.taken, t.accepts), t.typed}
}

func (t *typist) enter(block *Block) {
	t.typed += text.NonBlankCount(block.text)
	onScreen, used := "", false
	for at := 0; at < len(block.text); {
		wanted := block.text[at:]
		var best suggestion
		for _, cuts := range block.cuts[at] {
			if sug := t.policy.bestCut(cuts, predict.FewestKeys); sug.text != "" && (best.text == "" || sug.saving > best.saving) {
				best = sug
			}
		}
		if continues(best.text, onScreen) {
			onScreen = best.text
		} else if t.policy.passes(best, t.level, t.thresholdShift) {
			onScreen, used, t.shown = best.text, false, t.shown+1
			if strings.HasPrefix(wanted, onScreen) {
				t.whole++
			}
			useful, _ := predict.IsUseful(onScreen, wanted)
			t.learnOutcome(t.level, useful)
		}
		key := NextKey(wanted)
		for _, part := range []string{onScreen, firstWord(onScreen)} {
			if keys := text.NonBlankCount(part); keys >= predict.FewestKeys && strings.HasPrefix(wanted, part) {
				key, t.taken, t.accepts = part, t.taken+keys, t.accepts+1
				if !used {
					used, t.useful = true, t.useful+1
				}
				break
			}
		}
		rest, agrees := strings.CutPrefix(onScreen, key)
		if onScreen, at = rest, at+len(key); !agrees {
			onScreen = ""
		}
	}
}
