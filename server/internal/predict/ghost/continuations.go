package ghost

import (
	"strings"
	"sync"

	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
)

// Continuations returns the function for predict.Request.Builtin. Its results come likeliest first, and must not be changed. Each is the
// rest of a word, or one word, line end or other character with the white space before it. There are none before or inside a word.
// It learns nothing, and no work is done before the first call of next. Call done after the last.
func (p *Predictor) Continuations(req predict.Request) (next func(lead string) []predict.Continuation, done func()) {
	var d *decoder
	open := sync.OnceFunc(func() { d = p.decoderAt(req) })
	known := map[string][]predict.Continuation{}
	next = func(lead string) []predict.Continuation {
		open()
		if _, ok := known[lead]; !ok && d != nil {
			known[lead] = d.continuations(lead)
		}
		return known[lead]
	}
	return next, func() {
		if d != nil {
			decoders.Put(d)
		}
	}
}

func (d *decoder) continuations(lead string) (found []predict.Continuation) {
	d.after(lead, func() {
		for _, first := range d.firstTokens() {
			d.branch(func() {
				_, gap := d.enter(first)
				found = append(found, predict.Continuation{Text: gap + first.text, Probability: first.probability})
			})
		}
	})
	return found
}

// after runs try as if lead had been typed.
func (d *decoder) after(lead string, try func()) {
	around := d.surroundings
	defer func() { d.surroundings, d.steps = around, nil }()
	d.branch(func() {
		typed := around.gap + around.word + lead
		rest := lex.TrimLastWord(typed)
		whole := strings.TrimRight(rest, " \t")
		d.corpus.append(whole)
		d.surroundings.word, d.surroundings.gap = typed[len(rest):], rest[len(whole):]
		d.surroundings.dedented = around.dedented && lead == ""
		if len(d.surroundings.word) <= lex.MaxWord {
			try()
		}
	})
}
