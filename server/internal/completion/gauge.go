package completion

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// minChance is the least probability that a line, as far as it is offered, is right.
var minChance = map[predict.Eagerness]float64{predict.Quiet: 0.5, predict.Balanced: 0.3, predict.Eager: 0.15}

// A gauge follows a reply's token probabilities, to end it where the model starts to guess.
type gauge struct {
	// least is the request's minChance. It is 0 when the user asked, since an unsure answer is then better than none.
	least float64
	sure  strings.Builder
	// unsure is the first piece that took its line below least.
	unsure string
	// line is the chance of the current line, and opening that of the reply's first word.
	line, opening float64
	opened, known bool
}

func newGauge(req predict.Request) *gauge {
	g := &gauge{line: 1, opening: 1}
	if !req.Manual && req.Alternative == 0 {
		g.least = minChance[req.Eagerness]
	}
	return g
}

func (g *gauge) add(piece string, chance float64) {
	if piece == "" || g.doubts() {
		return
	}
	g.known = g.known || chance < 1
	soFar := g.sure.String()
	if g.line *= chance; g.line < g.least {
		g.unsure = piece
		return
	}
	if g.opened = g.opened || text.NonBlankCount(soFar) > 1 && !joinsWord(soFar, piece); !g.opened {
		g.opening *= chance
	}
	if strings.Contains(piece, "\n") && strings.TrimSpace(soFar+piece) != "" {
		g.line = 1
	}
	g.sure.WriteString(piece)
}

func (g *gauge) doubts() bool { return g.unsure != "" }

// confidence is the chance of the first word, or 0 when the server gives no probabilities.
func (g *gauge) confidence() float64 {
	if !g.known {
		return 0
	}
	return g.opening
}

// cut returns the sure part of a reply: whole lines, or whole words of the first line with text.
func (g *gauge) cut(reply model.Reply) model.Reply {
	if !g.doubts() {
		return reply
	}
	kept := g.sure.String()
	if strings.Contains(strings.TrimLeftFunc(kept, unicode.IsSpace), "\n") {
		return model.Reply{Text: kept, Cut: !strings.HasPrefix(g.unsure, "\n")}
	}
	if joinsWord(kept, g.unsure) {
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
