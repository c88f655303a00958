package ghost

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/text"
)

const (
	maxTokens = 48
	maxLines  = 5
	// maxWork stops guesses from growing in text where everything is like the cursor's context.
	maxWork = 24_000
	// A guess stops growing when its chance falls below this share of its opening's.
	faintShare = 0.25
)

// A composer turns forecasts into guesses at one cursor.
type composer struct {
	corpus   corpus
	evidence evidence
	model    model
	layout   layout
	// asked holds the forecasts that were made, to learn from.
	asked []asked
}

// An asked is a forecast for what follows the text lead after the cursor.
type asked struct {
	lead string
	*forecast
}

// An opening is the first token of a guess.
type opening struct {
	*choice
	// ended is the choice that the word before the cursor is whole, when the token follows that word.
	ended  *choice
	chance float32
	rivals []choice
}

// A cut is a place where a guess may end, with the chance that it is right that far.
type cut struct {
	text   string
	chance float32
	// unclosed is set when it ends inside a block that it opened.
	unclosed bool
}

func (c *composer) ask(lead string, q question) *forecast {
	q.following = c.layout.following
	f := c.model.forecast(&c.corpus, &c.evidence, q)
	c.asked = append(c.asked, asked{lead, f})
	return f
}

// branch runs try, and then takes back the tokens that it added.
func (c *composer) branch(try func()) {
	length, state := len(c.corpus.tokens), c.corpus.reading
	c.corpus.brackets = slices.Clone(state.brackets)
	try()
	c.corpus.tokens, c.corpus.reading = c.corpus.tokens[:length], state
}

// openings returns the ways to go on from the cursor, likeliest first.
func (c *composer) openings() (found []opening) {
	first := c.ask("", question{word: c.layout.word, spaced: c.layout.gap != "" && c.corpus.column > 0})
	for i := range first.choices {
		ch := &first.choices[i]
		if ch.text != "" {
			found = append(found, opening{choice: ch, chance: ch.chance, rivals: first.choices})
			continue
		}
		if ch.chance < rivalChance/2 {
			continue
		}
		c.branch(func() {
			c.corpus.push(ch.symbol, c.layout.gap)
			second := c.ask("", question{})
			for j := range second.choices {
				if next := &second.choices[j]; !c.fuses(next) {
					found = append(found, opening{next, ch, ch.chance * next.chance, second.choices})
				}
			}
		})
	}
	slices.SortStableFunc(found, func(a, b opening) int { return cmp.Compare(b.chance, a.chance) })
	return found
}

// fuses reports whether a choice would run into the word before it.
func (c *composer) fuses(ch *choice) bool {
	return !ch.spaced && c.corpus.terms[ch.symbol].shape == anyWord && c.corpus.tokens[len(c.corpus.tokens)-1].shape == anyWord
}

// extend follows an opening with the likeliest token, again and again, and returns the cuts.
func (c *composer) extend(o opening) (cuts []cut) {
	c.branch(func() {
		typedGap := c.layout.gap
		if o.ended != nil {
			c.corpus.push(o.ended.symbol, typedGap)
			typedGap = ""
		}
		start := len(c.corpus.tokens)
		guess, chance, ch := "", o.chance, o.choice
		for n := 0; n < maxTokens && chance >= o.chance*faintShare; n++ {
			gap := c.layout.gapBefore(&c.corpus, ch, typedGap, n == 0 && o.ended == nil)
			if c.layout.stops(&c.corpus, ch.symbol, start) || strings.Count(guess, "\n") >= maxLines {
				return
			}
			c.corpus.push(ch.symbol, typedGap+gap)
			if n == 0 {
				cuts = o.partCuts(gap)
				chance = o.chanceOf(ch.text)
			}
			guess, typedGap = guess+gap+ch.text, ""
			next := c.ask(guess, question{})
			last := len(next.choices) == 0 || c.fuses(&next.choices[0])
			// A guess may end inside its first line, but not inside a later one.
			spans := strings.Contains(guess, "\n")
			whole := !spans || !last && next.choices[0].symbol == newline
			if spans && whole && endsInALoop(guess) {
				return
			}
			if whole && ch.symbol != newline && !c.layout.repeatsBelow(guess) {
				cuts = append(cuts, cut{guess, chance, spans && c.corpus.innermost().position >= start})
			}
			if last || c.evidence.work > maxWork {
				return
			}
			if n == 0 {
				chance = o.chance
			}
			ch = &next.choices[0]
			chance *= ch.chance
		}
	})
	return cuts
}

// endsInALoop reports whether a guess's last line says again what the one before it does.
func endsInALoop(guess string) bool {
	lines := strings.Split(guess, "\n")
	last := len(lines) - 1
	return last > 1 && text.NonBlankCount(lines[last]) > 0 && lines[last] == lines[last-1]
}

// partCuts returns the cuts inside an opening's word, where its rivals may still agree with it.
func (o opening) partCuts(gap string) (cuts []cut) {
	for end := partLength(o.text); end < len(o.text); end += partLength(o.text[end:]) {
		cuts = append(cuts, cut{text: gap + o.text[:end], chance: o.chanceOf(o.text[:end])})
	}
	return cuts
}

// chanceOf returns the chance that the first token starts with prefix.
func (o opening) chanceOf(prefix string) (chance float32) {
	for i := range o.rivals {
		if rival := &o.rivals[i]; rival.spaced == o.spaced && strings.HasPrefix(rival.text, prefix) {
			chance += rival.chance
		}
	}
	if o.ended != nil {
		chance *= o.ended.chance
	}
	return chance
}
