package completion

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// minProbability is the least probability that a line, as far as it is offered, is right.
var minProbability = map[predict.Eagerness]float64{predict.Quiet: 0.5, predict.Balanced: 0.3, predict.Eager: 0.15}

// A cutoff follows a reply's token probabilities, to end it where the model starts to guess.
type cutoff struct {
	// least is the request's minProbability. It is 0 when the user asked, since an unsure answer is then better than none.
	least float64
	sure  strings.Builder
	// unsure is the first piece that took its line below least.
	unsure string
	// line is the probability of the current line, and opening that of the reply's first word.
	line, opening float64
	opened, known bool
}

func newCutoff(req predict.Request) *cutoff {
	c := &cutoff{line: 1, opening: 1}
	if !req.Manual && req.Alternative == 0 {
		c.least = minProbability[req.Eagerness]
	}
	return c
}

func (c *cutoff) add(piece string, probability float64) {
	if piece == "" || c.doubts() {
		return
	}
	c.known = c.known || probability < 1
	soFar := c.sure.String()
	if c.line *= probability; c.line < c.least {
		c.unsure = piece
		return
	}
	if c.opened = c.opened || text.NonBlankCount(soFar) > 1 && !joinsWord(soFar, piece); !c.opened {
		c.opening *= probability
	}
	if strings.Contains(piece, "\n") && strings.TrimSpace(soFar+piece) != "" {
		c.line = 1
	}
	c.sure.WriteString(piece)
}

func (c *cutoff) doubts() bool { return c.unsure != "" }

// confidence is the probability of the first word, or 0 when the server gives no probabilities.
func (c *cutoff) confidence() float64 {
	if !c.known {
		return 0
	}
	return c.opening
}

// cut returns the sure part of a reply: whole lines, or whole words of the first line with text.
func (c *cutoff) cut(reply model.Reply) model.Reply {
	if !c.doubts() {
		return reply
	}
	kept := c.sure.String()
	if strings.Contains(strings.TrimLeftFunc(kept, unicode.IsSpace), "\n") {
		return model.Reply{Text: kept, Cut: !strings.HasPrefix(c.unsure, "\n")}
	}
	if joinsWord(kept, c.unsure) {
		kept = strings.TrimRightFunc(kept, text.IsWordRune)
	}
	if text.NonBlankCount(kept) < 2 {
		return model.Reply{} // accepting takes a key too
	}
	return model.Reply{Text: strings.TrimRightFunc(kept, unicode.IsSpace)}
}

func joinsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return text.IsWordRune(last) && text.IsWordRune(first)
}
