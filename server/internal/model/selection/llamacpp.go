package selection

import (
	"context"
	"fmt"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/model/llamaserver"
	"snek/server/internal/model/modelstore"
)

// llamaCpp serves the store's files where they are, through the supervised server.
type llamaCpp struct{ program string }

func (llamaCpp) Name() string { return "llama.cpp" }

func (l llamaCpp) Warning(ctx context.Context) string {
	if missing := llamaserver.UnusedInstructions(ctx, l.program); missing != "" {
		return fmt.Sprintf("%s was built without this processor's %s instructions, as conda-forge's is, and is several times slower for it: %s",
			l.program, missing, llamaserver.InstallAdvice)
	}
	return ""
}

func (llamaCpp) Install(context.Context, modelstore.Model) error { return nil }

func (llamaCpp) Release(ctx context.Context, m modelstore.Model) {
	if server, err := llamaserver.For(m); err == nil {
		_ = server.Stop(ctx) // It also stops by itself once idle.
	}
}

func (llamaCpp) Settings(m modelstore.Model) []config.Assignment {
	return assignments(m, config.Assignment{Name: "provider", Value: "local"}, config.Assignment{Name: "model.model_name", Value: m.Name})
}

func (l llamaCpp) Time(ctx context.Context, m modelstore.Model) (Speed, error) {
	server, err := llamaserver.For(m)
	if err != nil {
		return Speed{}, err
	}
	pool := model.NewPool()
	defer pool.Close()
	client, err := pool.SocketClient("llama-server", func() (string, error) { return server.Socket, nil }, config.Model{TimeoutMS: int(patience.Milliseconds())})
	if err != nil {
		return Speed{}, err
	}
	if err := l.await(ctx, server, client); err != nil {
		return Speed{}, err
	}
	return measure(func(prompt string) (Speed, error) {
		began := time.Now()
		body := map[string]any{"prompt": prompt, "n_predict": 1, "n_probs": 500, "cache_prompt": true, "id_slot": 0}
		reply, err := client.Fetch(ctx, model.Request{Path: "/completion", Body: body, Manual: true})
		return Speed{TokenMS: time.Since(began).Seconds() * 1000, PromptMS: reply.Get("timings.prompt_per_token_ms").Num}, err
	})
}

// await starts a server, and returns once it has loaded its model.
func (l llamaCpp) await(ctx context.Context, server llamaserver.Server, client *model.Client) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		if err := server.Start(l.program); err != nil {
			return err
		}
		if _, err := client.Fetch(ctx, model.Request{Path: "/health", Manual: true}); err == nil || ctx.Err() != nil {
			return err
		}
	}
	return fmt.Errorf("%s did not load within %v: see %s", server.Model.Name, patience, server.Log)
}
