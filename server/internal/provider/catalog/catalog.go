// Package catalog makes a model provider from its name and settings.
package catalog

import (
	"fmt"
	"strings"

	"snek/server/internal/completion"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/chat"
	"snek/server/internal/provider/codestral"
	"snek/server/internal/provider/fim"
	"snek/server/internal/provider/inline"
	"snek/server/internal/provider/llamacpp"
	"snek/server/internal/provider/ollama"
)

type constructor func(*model.Client, config.Model, config.Completion) (p predict.Predictor, note string, err error)

// localServer is where llama.cpp's code completion presets listen.
var localServer = model.Defaults{BaseURL: "http://127.0.0.1:8012/v1"}

var table = []struct {
	name     string
	defaults model.Defaults
	new      constructor
}{
	{"inline", localServer, ghostText(inline.Format)},
	{"fim", localServer, fillInMiddle},
	{"chat", model.Defaults{BaseURL: "https://api.openai.com/v1", Hosted: true}, ghostText(chat.Format)},
	{"codestral", model.Defaults{BaseURL: "https://api.mistral.ai/v1", Name: "codestral-latest", Hosted: true}, ghostText(codestral.Format)},
	{"llamacpp", localServer, native(llamacpp.New)},
	{"ollama", model.Defaults{BaseURL: "http://127.0.0.1:11434/v1"}, native(ollama.New)},
}

// Names lists the providers that New makes.
func Names() []string {
	names := make([]string, len(table))
	for i, row := range table {
		names[i] = row.name
	}
	return append(names, Local)
}

// New returns the named provider, for one editor. It does no I/O.
func New(name string, m config.Model, c config.Completion, pool *model.Pool) (Entry, error) {
	if strings.EqualFold(name, Local) {
		return localGhostText(m, c, pool)
	}
	for _, row := range table {
		if !strings.EqualFold(row.name, name) {
			continue
		}
		client, err := pool.Client(m, row.defaults)
		if err != nil {
			return Entry{}, err
		}
		p, note, err := row.new(client, m, c)
		if err != nil {
			return Entry{}, err
		}
		return Entry{Name: row.name, provider: p, Local: client.Local(), Endpoint: client.Endpoint(), Note: note, client: client}, nil
	}
	return Entry{}, fmt.Errorf("unknown provider %q: use one of builtin, %s", name, strings.Join(Names(), ", "))
}

func ghostText(format func(tokens int) completion.Format) constructor {
	return func(client *model.Client, m config.Model, c config.Completion) (predict.Predictor, string, error) {
		return completion.Provider{Client: client, Model: m, Completion: c, Format: format(m.ContextTokens)}, "", nil
	}
}

func native(create func(*model.Client, config.Model, config.Completion) (predict.Predictor, error)) constructor {
	return func(client *model.Client, m config.Model, c config.Completion) (predict.Predictor, string, error) {
		p, err := create(client, m, c)
		return p, "", err
	}
}

func fillInMiddle(client *model.Client, m config.Model, c config.Completion) (predict.Predictor, string, error) {
	p, err := fim.New(client, m, c)
	if err != nil {
		return nil, "", err
	}
	return p, p.Note(), nil
}
