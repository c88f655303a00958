package llamacpp

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"snek/server/internal/model"
)

const (
	maxHeldBack = 16
	// rivals is how many tokens' probabilities it takes to judge one that had to match typed text.
	rivals = 12
)

// openToken matches an end of text that the next keys may turn into a longer token.
var openToken = regexp.MustCompile(`(?:[ \t[:punct:]]?(?:[A-Z][a-z]+|[A-Z]+|[a-z]+)| ?[[:punct:]]+|[ \t])$`)

// holdBack takes a half-typed token off the prompt, and has the reply start with it instead. Models
// continue badly from the middle of a token, since no text that they learnt from was cut there.
func (b *body) holdBack(before string) (held string) {
	held = openToken.FindString(before[max(len(before)-maxHeldBack, 0):])
	if b.Prompt = strings.TrimSuffix(b.Prompt, held); b.Prompt == "" {
		b.Prompt = "\n" // the server refuses an empty prompt
	}
	if held != "" {
		b.Grammar, b.Probs = "root ::= "+strconv.Quote(held)+" .*", rivals
	}
	return held
}

// A reader decodes one reply.
type reader struct {
	// owed is what the reply has yet to repeat of the text that was held back.
	owed string
}

func (r *reader) decode(event gjson.Result) (piece string, probability float64, progress model.Progress) {
	stop := event.Get("stop")
	switch {
	case !stop.IsBool():
		return "", 1, model.Unrelated
	case !stop.Bool():
		progress = model.Going
	case event.Get("stop_type").Str == "limit":
		progress = model.Limited
	default:
		progress = model.Finished
	}
	piece, probability = event.Get("content").Str, 1
	for _, token := range event.Get("completion_probabilities").Array() {
		probability *= r.probability(token)
	}
	switch {
	case strings.HasPrefix(r.owed, piece):
		piece, r.owed = "", r.owed[len(piece):]
	default:
		piece, r.owed = strings.TrimPrefix(piece, r.owed), ""
	}
	return piece, probability, progress
}

// probability returns a token's probability, given the text that it had to match.
func (r *reader) probability(token gjson.Result) float64 {
	own := math.Exp(token.Get("logprob").Num)
	if r.owed == "" {
		return own
	}
	total, listed := own, false
	for _, rival := range token.Get("top_logprobs").Array() {
		text := rival.Get("token").Str
		switch {
		case rival.Get("id").Num == token.Get("id").Num:
			listed = true
		case text != "" && (strings.HasPrefix(text, r.owed) || strings.HasPrefix(r.owed, text)):
			total += math.Exp(rival.Get("logprob").Num)
		}
	}
	if !listed || own == 0 {
		return 0.5 // its rivals are not listed either
	}
	return own / total
}
