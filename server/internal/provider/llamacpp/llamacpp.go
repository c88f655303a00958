// Package llamacpp asks llama.cpp's server for ghost text through its own API.
package llamacpp

import (
	"cmp"
	"context"
	"strings"

	"snek/server/internal/completion"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/provider/fim"
	"snek/server/internal/text"
)

const (
	// guessedContext serves when a proxy hides /props. A smaller context says so, and the prompt shrinks.
	guessedContext = 4096
	// predictMS ends an automatic suggestion at the first line end after it has passed.
	predictMS = 1000
	// cacheReuse is the fewest tokens that the server should move in its cache when the window slides.
	cacheReuse = 64
)

type api struct {
	client *model.Client
	name   string
	// template is nil when the server is to add the model's tokens.
	template *fim.Template
	settings completion.Provider
	decoding decoding
}

// New returns a provider, or an error for an unknown Model.Format.
func New(client *model.Client, m config.Model, c config.Completion) (predict.Predictor, error) {
	template, err := fim.TemplateOf(m.Format)
	if err != nil {
		return nil, err
	}
	settings := completion.Provider{Client: client, Model: m, Completion: c}
	return &completion.Native{Provider: settings, API: &api{client: client, name: m.Name, template: template, settings: settings}}, nil
}

// Describe implements completion.API. Only a 501 from /infill tells that a model cannot fill in.
func (a *api) Describe(ctx context.Context, manual bool) (completion.Facts, error) {
	props, err := a.client.Fetch(ctx, model.Request{Path: "/props", Manual: manual})
	size := max(int(props.Get("default_generation_settings.n_ctx").Int()), 0)
	return completion.Facts{
		Name: a.name, Context: cmp.Or(size, guessedContext), Infills: true, Slots: int(props.Get("total_slots").Int()),
		ListsTokens: props.Get("default_generation_settings.params.n_probs").Exists(), File: props.Get("model_path").Str,
	}, err
}

type body struct {
	Model  string  `json:"model,omitempty"`
	Extra  []chunk `json:"input_extra,omitempty"`
	Prefix *string `json:"input_prefix,omitempty"`
	Suffix *string `json:"input_suffix,omitempty"`
	Prompt string  `json:"prompt,omitempty"`

	Grammar     string   `json:"grammar,omitempty"`
	Stop        []string `json:"stop,omitempty"`
	Predict     int      `json:"n_predict"`
	PredictMS   int      `json:"t_max_predict_ms,omitempty"`
	Indent      int      `json:"n_indent,omitempty"`
	Temperature *float64 `json:"temperature"`
	Probs       int      `json:"n_probs"`

	Slot        *int `json:"id_slot,omitempty"`
	CachePrompt bool `json:"cache_prompt"`
	CacheReuse  int  `json:"n_cache_reuse"`
	Stream      bool `json:"stream"`
}

// Render implements completion.API.
func (a *api) Render(req predict.Request, sampling model.Body, facts completion.Facts, tokens int) (completion.Exchange, error) {
	b := &body{
		Model: sampling.Model, Predict: sampling.MaxTokens, Temperature: sampling.Temperature,
		Probs: 1, CachePrompt: true, CacheReuse: cacheReuse, Stream: true,
	}
	if !req.Manual {
		b.PredictMS = predictMS
	}
	if facts.Slots > 1 && a.client.Local() {
		// While a cancelled request winds down, the next would otherwise get a slot with a cold cache.
		b.Slot = new(0)
	}
	if _, decoder := a.decoding.get(); decoder != nil {
		tokens = min(tokens, cmp.Or(decoder.PromptTokens(), tokens))
		decoder.Evicted()
	}
	exchange, r := completion.Exchange{Path: "/completion", Body: b}, &reader{}
	var err error
	switch {
	case a.template != nil:
		exchange.Parts, b.Prompt, err = a.template.Render(req, tokens)
		exchange.Stops, b.Stop = a.template.Stops(), a.template.Stops()
	case facts.Infills:
		exchange.Path = "/infill"
		exchange.Parts, err = b.infill(req, tokens, facts.Context)
	default:
		exchange.Parts, b.Prompt, err = prompt.BuildPlain(req, tokens, true)
	}
	if exchange.Path == "/completion" {
		r.owed = b.holdBack(exchange.Parts.Before)
	}
	b.Indent = leastIndent(exchange.Parts)
	exchange.Decode = r.decode
	return exchange, err
}

// leastIndent returns the indentation below which a line belongs neither to the cursor's block nor before what follows.
func leastIndent(parts prompt.Parts) int {
	current := parts.Before[strings.LastIndexByte(parts.Before, '\n')+1:]
	_, below, _ := strings.Cut(parts.After, "\n")
	return min(len(text.Indentation(current)), len(text.Indentation(strings.TrimLeft(below, "\n"))))
}
