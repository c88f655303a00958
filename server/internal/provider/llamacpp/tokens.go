package llamacpp

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"snek/server/internal/decode"
	"snek/server/internal/model"
)

// errNoProbabilities comes from a server that has never listed tokens, and has just ignored a request to.
var errNoProbabilities = errors.New("the server gives no token probabilities")

// A TokenServer is a llama-server as a decode.Server.
type TokenServer struct {
	Client *model.Client
	// Name is the model's, for a server that has several.
	Name string
	// listed is set once a reply has had a list. A later one lacks it if the likeliest token is half a character.
	listed atomic.Bool
	// overflowed is set after a prompt was too long. The pause that this began is not meant for the shorter one that follows.
	overflowed atomic.Bool
}

type tokenBody struct {
	Model       string   `json:"model,omitempty"`
	Prompt      any      `json:"prompt"`
	Predict     int      `json:"n_predict"`
	Probs       int      `json:"n_probs"`
	Samplers    []string `json:"samplers"`
	TopK        int      `json:"top_k"`
	Slot        int      `json:"id_slot"`
	CachePrompt bool     `json:"cache_prompt"`
	Fields      []string `json:"response_fields"`
}

// NextTokens implements decode.Server.
func (s *TokenServer) NextTokens(ctx context.Context, query decode.Query) (decode.Reply, error) {
	b := tokenBody{
		Model: s.Name, Prompt: query.Text, Predict: 1, Probs: query.Count, Slot: query.Slot, CachePrompt: true,
		// The list is made before sampling, so the cheapest sampler will do.
		Samplers: []string{"top_k"}, TopK: 1, Fields: []string{"completion_probabilities", "timings"},
	}
	if len(query.IDs) > 0 {
		parts := []any{query.Text}
		for _, id := range query.IDs {
			parts = append(parts, id)
		}
		b.Prompt = parts
	}
	answer, err := s.Client.Fetch(ctx, model.Request{Path: "/completion", Body: b, Manual: s.overflowed.Load()})
	if s.overflowed.Store(errors.Is(err, model.ErrOverflow)); err != nil {
		return decode.Reply{}, err
	}
	reply := readTokens(answer)
	if len(reply.Tokens) > 0 {
		s.listed.Store(true)
	} else if query.Count > 0 && !s.listed.Load() {
		return decode.Reply{}, errNoProbabilities
	}
	return reply, nil
}

func readTokens(answer gjson.Result) decode.Reply {
	timings := answer.Get("timings")
	reply := decode.Reply{
		Read: int(timings.Get("prompt_n").Int()), Cached: -1,
		ReadTime: time.Duration(timings.Get("prompt_ms").Num * float64(time.Millisecond)),
	}
	if cached := timings.Get("cache_n"); cached.Exists() {
		reply.Cached = int(cached.Int())
	}
	answer.Get("completion_probabilities.0.top_logprobs").ForEach(func(_, entry gjson.Result) bool {
		text, bytes, logprob := entry.Get("token").Str, entry.Get("bytes"), entry.Get("logprob")
		// The text of a control token is empty, and that of one that ends inside a character is shorter than its bytes.
		whole := text != "" && (!bytes.Exists() || strings.Count(bytes.Raw, ",")+1 == len(text))
		if whole && logprob.Type == gjson.Number && logprob.Num <= 0 {
			// The clone lets go of the reply, which text is a part of.
			token := decode.Token{ID: int(entry.Get("id").Int()), Text: strings.Clone(text), Probability: float32(math.Exp(logprob.Num))}
			reply.Tokens = append(reply.Tokens, token)
		}
		return true
	})
	return reply
}
