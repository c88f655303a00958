package main

import (
	"strings"

	"snek/server/internal/decode"
	"snek/server/internal/predict/fit"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/text"
)

// A cutBlock has the cuts of each of its paths.
type cutBlock struct {
	tracedBlock
	cuts [][]decode.Cut
}

// fitRule returns the rule that saves most, with the lowest threshold at which enough suggestions are useful.
func fitRule(blocks []cutBlock, useful float64) decode.Rule {
	rule := decode.Rule{KeyWorth: 0.1, WordShare: 0.2, WrongCost: 0.3, Floor: leastRight}
	saved := func() float64 {
		if rule.Floor < leastRight || rule.KeyWorth < 0 || rule.WordShare < 0 || rule.WrongCost < 0 {
			return 0
		}
		low, high := float32(leastRight), float32(2)
		for range 9 {
			if rule.Threshold = (low + high) / 2; play(blocks, rule).Useful >= useful {
				high = rule.Threshold
			} else {
				low = rule.Threshold
			}
		}
		rule.Threshold = high
		return play(blocks, rule).Saved
	}
	fit.Search([]fit.Parameter{
		{Value: &rule.KeyWorth, Step: 0.1}, {Value: &rule.WordShare, Step: 0.2}, {Value: &rule.WrongCost, Step: 0.2}, {Value: &rule.Floor, Step: 0.08},
	}, saved)
	saved()
	return rule
}

// play scores a rule as the engine would use it: what is on screen stays while it is typed through, and may only grow.
func play(blocks []cutBlock, rule decode.Rule) ghost.Score {
	var typed, taken, accepts, shown, useful int
	for _, block := range blocks {
		onScreen, used, at := "", false, 0
		for at < len(block.paths) {
			if offered := block.paths[at].Text[:rule.Choose(block.cuts[at]).Length]; offered != "" && strings.HasPrefix(offered, onScreen) {
				if strings.TrimSpace(onScreen) == "" {
					shown, used = shown+1, false
				}
				onScreen = offered
			}
			key := ghost.NextKey(block.text[at:])
			if part := takenOf(onScreen, block.text[at:]); part != "" {
				key, taken, accepts = part, taken+text.NonBlankCount(part), accepts+1
				if !used {
					used, useful = true, useful+1
				}
			}
			rest, agrees := strings.CutPrefix(onScreen, key)
			if onScreen, at = rest, at+len(key); !agrees {
				onScreen = ""
			}
		}
		typed += text.NonBlankCount(block.text[:at])
	}
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	return ghost.Score{Saved: share(taken-accepts, typed), Useful: share(useful, shown), PerAccept: share(taken, accepts), Typed: typed}
}

// takenOf returns the suggestion, or else its first word, if that is wanted and saves a key.
func takenOf(suggestion, wanted string) string {
	if text.CommonPrefix(suggestion, wanted) < 2 {
		return ""
	}
	if !strings.HasPrefix(wanted, suggestion) {
		suggestion = text.FirstWord(suggestion)
	}
	if !strings.HasPrefix(wanted, suggestion) || text.NonBlankCount(suggestion) < 2 {
		return ""
	}
	return suggestion
}
