package selection

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/model/modelstore"
)

// ollama gets a copy of each model, under model.OllamaPrefix and with no chat template.
type ollama struct{ program string }

func (ollama) Name() string { return "Ollama" }

func (ollama) Warning(context.Context) string { return "" }

// baseURL reads OLLAMA_HOST, in which the scheme, the host and the port are each optional.
func (ollama) baseURL() string {
	address, port := strings.TrimSpace(os.Getenv("OLLAMA_HOST")), ""
	if !strings.Contains(address, "://") {
		address, port = "http://"+address, "11434"
	}
	base, err := url.Parse(address)
	if err != nil {
		return address // The client refuses it, with the reason.
	}
	if port != "" {
		base.Host = net.JoinHostPort(cmp.Or(base.Hostname(), "127.0.0.1"), cmp.Or(base.Port(), port))
	}
	return base.JoinPath("v1").String()
}

func (o ollama) Install(ctx context.Context, m modelstore.Model) error {
	recipe, err := os.CreateTemp("", "snek-modelfile")
	if err != nil {
		return err
	}
	defer os.Remove(recipe.Name())
	_, err = fmt.Fprintf(recipe, "FROM \"%s\"\nTEMPLATE \"{{ .Prompt }}\"\n", m.Path)
	if err = cmp.Or(err, recipe.Close()); err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, o.program, "create", model.OllamaPrefix+m.Name, "--file", recipe.Name()).CombinedOutput(); err != nil {
		_, cause, _ := strings.Cut(string(out), "Error: ")
		return fmt.Errorf("`ollama create` failed, so check that `ollama serve` is running: %s", cmp.Or(strings.TrimSpace(cause), err.Error()))
	}
	return nil
}

func (o ollama) Release(ctx context.Context, m modelstore.Model) {
	_ = exec.CommandContext(ctx, o.program, "rm", model.OllamaPrefix+m.Name).Run() // It may never have been created.
}

func (o ollama) Settings(m modelstore.Model) []config.Assignment {
	return assignments(m,
		config.Assignment{Name: "provider", Value: cmp.Or(modelstore.RewriteFormat(m.Name), "ollama")},
		config.Assignment{Name: "model.model_name", Value: model.OllamaPrefix + m.Name},
		config.Assignment{Name: "model.base_url", Value: o.baseURL()},
	)
}

// Time goes by Ollama's own clock. Its fixed cost for a request would rule out every model alike.
func (o ollama) Time(ctx context.Context, m modelstore.Model) (Speed, error) {
	pool := model.NewPool()
	defer pool.Close()
	client, err := pool.Client(config.Model{BaseURL: o.baseURL(), TimeoutMS: int(patience.Milliseconds())}, model.Defaults{})
	if err != nil {
		return Speed{}, err
	}
	return measure(func(prompt string) (Speed, error) {
		reply, err := client.Fetch(ctx, model.Request{Path: "/api/generate", Manual: true, Body: map[string]any{
			"model": model.OllamaPrefix + m.Name, "prompt": prompt, "raw": true, "stream": false,
			"options": map[string]any{"num_predict": 1, "num_ctx": model.OllamaContext(config.Defaults().Model)},
		}})
		readMS := reply.Get("prompt_eval_duration").Num / 1e6
		return Speed{TokenMS: readMS, PromptMS: readMS / max(reply.Get("prompt_eval_count").Num, 1)}, err
	})
}
