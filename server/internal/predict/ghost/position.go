package ghost

import (
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost/lex"
)

// A Position gives the predictor's probabilities for the text at one cursor, so that they can be
// mixed with a model's. It is for one goroutine at a time.
type Position struct {
	decoder *decoder
	known   map[string][]Continuation
}

// A Continuation is the rest of a word, or one word, line end or other character with the white space before it.
type Continuation struct {
	Text        string
	Probability float32
}

// At returns the position at a request's cursor, or nil where nothing is predicted: before or
// inside a word. It learns nothing. Close it when done.
func (p *Predictor) At(req predict.Request) *Position {
	d := p.decoderAt(req)
	if d == nil {
		return nil
	}
	return &Position{d, map[string][]Continuation{}}
}

// Close frees the position's buffers for reuse. It must not be used afterwards.
func (pos *Position) Close() { decoders.Put(pos.decoder) }

// Next returns what may follow lead, which is any text after the cursor, likeliest first. The
// continuations exclude each other, and the probability that they leave is that of none of them.
// The caller must not change the result.
func (pos *Position) Next(lead string) []Continuation {
	found, ok := pos.known[lead]
	if ok {
		return found
	}
	d := pos.decoder
	d.after(lead, func() {
		for _, first := range d.firstTokens() {
			d.branch(func() {
				_, gap := d.enter(first)
				found = append(found, Continuation{gap + first.text, first.probability})
			})
		}
	})
	pos.known[lead] = found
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
