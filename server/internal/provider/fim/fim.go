// Package fim asks a model to fill in the middle between a prefix and a suffix.
package fim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"snek/server/internal/completion"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/provider/inline"
)

const (
	auto   = "auto"
	suffix = "suffix"
	// maxStops is the most that OpenAI's API and vLLM take.
	maxStops = 4
)

// A Provider fills in the middle with a family's tokens, or with the server's suffix field.
type Provider struct {
	ghost completion.Provider
	// format is auto or suffix, or the name of family.
	format string
	family *family
	// noSuffix is set once the server has refused the suffix field that auto chose.
	noSuffix atomic.Bool
}

// New returns a provider, or an error for an unknown Model.Format.
func New(client *model.Client, m config.Model, c config.Completion) (*Provider, error) {
	p := &Provider{format: cmp.Or(strings.ToLower(strings.TrimSpace(m.Format)), auto)}
	p.ghost = completion.Provider{Client: client, Model: m, Completion: c, Format: p.render}
	if p.format == auto || p.format == suffix {
		return p, nil
	}
	names := []string{auto, suffix}
	for i := range families {
		if strings.HasPrefix(dropSeparators.Replace(p.format), families[i].name) {
			p.family = &families[i]
			return p, nil
		}
		names = append(names, families[i].name)
	}
	return nil, fmt.Errorf("unknown model.format %q: use one of %s", m.Format, strings.Join(names, ", "))
}

// Note says which setting to fix when the format is a guess, and is empty otherwise.
func (p *Provider) Note() string {
	name := p.ghost.Model.Name
	if _, known := familyOf(name); known || name == "" || p.format != auto {
		return ""
	}
	return fmt.Sprintf("model %q is of no known family, so the server's suffix field is tried: set model.format to choose", name)
}

// Predict implements predict.Predictor.
func (p *Provider) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	triesSuffix := p.format == auto && !p.noSuffix.Load()
	prediction, err := p.ghost.Predict(ctx, req, early)
	if triesSuffix && errors.Is(err, model.ErrNoSuffix) {
		p.noSuffix.Store(true)
		return p.ghost.Predict(ctx, req, early)
	}
	return prediction, err
}

func (p *Provider) render(req predict.Request, body model.Body) (completion.Question, error) {
	family, tokens := p.family, p.ghost.Model.ContextTokens
	if p.format == auto && !p.ghost.Client.IsOllama() {
		family, _ = familyOf(body.Model)
	}
	switch {
	case family != nil:
		return family.question(req, body, tokens)
	case p.noSuffix.Load():
		return inline.Format(tokens)(req, body)
	}
	parts, prefix, err := prompt.BuildPlain(req, tokens, false)
	// Ollama takes an empty suffix for a chat.
	body.Prompt, body.Suffix = &prefix, cmp.Or(parts.After, "\n")
	return completion.Question{Call: model.Call{Path: "completions", Body: body}, Parts: parts}, err
}

func (f *family) question(req predict.Request, body model.Body, tokens int) (completion.Question, error) {
	path := prompt.Label(req.File.Path)
	heading := f.heading(path)
	fixed := len(f.render(page{context: " ", heading: heading, path: path}))
	parts, err := prompt.Build(req, tokens, prompt.Layout{Fixed: fixed, Snippet: f.snippet})
	if parts.Context == "" {
		heading = ""
	}
	body.Prompt = new(f.render(page{context: parts.Context, heading: heading, path: path, before: parts.Before, after: parts.After}))
	body.Stop = f.stops[:min(len(f.stops), maxStops)]
	return completion.Question{Call: model.Call{Path: "completions", Body: body}, Parts: parts, Stops: f.stops}, err
}
