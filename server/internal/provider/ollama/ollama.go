// Package ollama asks Ollama for ghost text through its own API.
package ollama

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"snek/server/internal/completion"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/provider/fim"
)

type api struct {
	client *model.Client
	model  config.Model
	// template is nil when the model's own template is to add its tokens.
	template *fim.Template
	last     *atomic.Pointer[body]
}

// New returns a provider, or an error for an unknown Model.Format.
func New(client *model.Client, m config.Model, c config.Completion) (predict.Predictor, error) {
	if strings.HasPrefix(m.Name, model.OllamaPrefix) && cmp.Or(m.Format, "auto") == "auto" {
		m.Format = fim.FormatOf(m.Name) // Ollama has no template for it.
	}
	template, err := fim.TemplateOf(m.Format)
	if err != nil {
		return nil, err
	}
	l := &loader{Native: completion.Native{Provider: completion.Provider{Client: client, Model: m, Completion: c}}}
	l.API = api{client: client, model: m, template: template, last: &l.last}
	return l, nil
}

// Describe implements completion.API.
func (a api) Describe(ctx context.Context, manual bool) (completion.Facts, error) {
	facts := completion.Facts{Name: a.model.Name, Context: model.OllamaContext(a.model), Infills: true}
	if model.IsDryRun(ctx) {
		return facts, nil // the request for the facts is not the one to be shown
	}
	if facts.Name == "" {
		list, err := a.client.Fetch(ctx, model.Request{Path: "/api/tags", Manual: manual})
		if err != nil {
			return completion.Facts{}, err
		}
		names := list.Get("models.#.name").Array()
		if len(names) != 1 {
			return completion.Facts{}, fmt.Errorf("%s lists %d models: name one with SNEK_MODEL", a.client.Endpoint(), len(names))
		}
		facts.Name = names[0].Str
	}
	shown, err := a.client.Fetch(ctx, model.Request{Path: "/api/show", Body: map[string]string{"model": facts.Name}, Manual: manual})
	if trained := int(shown.Get(`model_info.*\.context_length`).Int()); trained > 0 {
		facts.Context = min(facts.Context, trained)
	}
	if abilities := shown.Get("capabilities"); abilities.Exists() {
		facts.Infills = slices.ContainsFunc(abilities.Array(), func(ability gjson.Result) bool { return ability.Str == "insert" })
	}
	return facts, err
}

type body struct {
	Model     string `json:"model"`
	Prompt    string `json:"prompt"`
	Suffix    string `json:"suffix,omitempty"`
	Raw       bool   `json:"raw,omitempty"`
	Stream    bool   `json:"stream"`
	KeepAlive string `json:"keep_alive"`
	Logprobs  bool   `json:"logprobs"`
	// Think is sent as false, since a model that can reason does so by default.
	Think bool `json:"think"`
	// Truncate and Shift are sent as false, so that an overlong prompt is an error.
	Truncate bool    `json:"truncate"`
	Shift    bool    `json:"shift"`
	Options  options `json:"options"`
}

type options struct {
	Context     int      `json:"num_ctx"`
	Predict     int      `json:"num_predict"`
	Temperature *float64 `json:"temperature"`
	// RepeatPenalty is 1, since code repeats itself and Ollama's default punishes that.
	RepeatPenalty float64  `json:"repeat_penalty"`
	Stop          []string `json:"stop,omitempty"`
}

// Render implements completion.API.
func (a api) Render(req predict.Request, sampling model.Body, facts completion.Facts, tokens int) (completion.Exchange, error) {
	b := &body{
		Model: sampling.Model, Raw: true, Stream: true, KeepAlive: model.OllamaKeepAlive, Logprobs: true,
		Options: options{Context: facts.Context, Predict: sampling.MaxTokens, Temperature: sampling.Temperature, RepeatPenalty: 1},
	}
	exchange := completion.Exchange{Path: "/api/generate", Body: b, Decode: decode}
	var err error
	if a.template != nil {
		exchange.Parts, b.Prompt, err = a.template.Render(req, tokens)
		exchange.Stops, b.Options.Stop = a.template.Stops(), a.template.Stops()
	} else if exchange.Parts, b.Prompt, err = prompt.BuildPlain(req, tokens, !facts.Infills); facts.Infills {
		// Ollama takes an empty suffix for a chat.
		b.Raw, b.Suffix = false, cmp.Or(exchange.Parts.After, "\n")
	}
	b.Prompt = cmp.Or(b.Prompt, "\n") // an empty prompt only loads the model
	a.last.Store(&body{Model: b.Model, KeepAlive: model.OllamaKeepAlive, Options: b.Options})
	return exchange, err
}

func decode(event gjson.Result) (piece string, probability float64, progress model.Progress) {
	done := event.Get("done")
	switch {
	case !done.IsBool():
		return "", 1, model.Unrelated
	case !done.Bool():
		progress = model.Going
	case event.Get("done_reason").Str == "stop":
		progress = model.Finished
	default:
		progress = model.Limited
	}
	logprob := 0.0
	for _, token := range event.Get("logprobs.#.logprob").Array() {
		logprob += token.Num
	}
	return event.Get("response").Str, math.Exp(logprob), progress
}
