package models_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/e2e/harness"
)

// withSmallestPreset installs the test's model under the smallest preset's name, beside a hub that has no other.
func withSmallestPreset(t *testing.T) *harness.Box {
	needLive(t)
	b := harness.New(t)
	hub := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(hub.Close)
	b.Env["HF_ENDPOINT"] = hub.URL
	harness.Check(t, os.Symlink(*gguf, b.Path("smollm2-135m.gguf")))
	b.Run("model", "pull", "smollm2-135m.gguf")
	b.Write(filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json"), `{"model": {"timeout_ms": 100000}}`)
	b.Write("a.py", habit+"price")
	return b
}

func wantTimedAndWorking(t *testing.T, b *harness.Box) {
	t.Helper()
	outcome := b.Try("model", "use", "--json")
	t.Log(outcome.Stderr, outcome.Stdout)
	if got := gjson.Parse(outcome.Stdout); got.Get("model").Str != "smollm2-135m" || got.Get("speed.token_ms").Num <= 0 || got.Get("speed.prompt_token_ms").Num <= 0 {
		t.Fatalf("got %+v", outcome)
	}
	wantText(t, gjson.Get(b.Run("model", "list", "--json"), "models.#(in_use==true).name").Str, "smollm2-135m")
	wantText(t, b.Run("complete", "a.py:7:14"), " + tax")
}

func TestLiveModelUseTimesLlamaServe(t *testing.T) {
	b := withSmallestPreset(t)
	// llama.cpp's single program has the server as a subcommand.
	b.Write("llama", "#!/bin/sh\n[ \"$1\" = serve ] && shift && exec '"+*llamaProgram+"' \"$@\"\n")
	harness.Check(t, os.Chmod(b.Path("llama"), 0o700))
	only(t, b, map[string]string{"llama": b.Path("llama")})
	t.Cleanup(func() { b.Run("model", "stop") })
	wantTimedAndWorking(t, b)
}

func TestLiveModelUseTimesOllama(t *testing.T) {
	b := withSmallestPreset(t)
	only(t, b, map[string]string{"ollama": *ollamaProgram})
	b.Env["OLLAMA_HOST"] = freeAddress(t)
	wantText(t, wantFailure(t, b, "model", "use"), "ollama serve")

	server := exec.Command(*ollamaProgram, "serve")
	server.Env = append(os.Environ(), "HOME="+t.TempDir(), "OLLAMA_MODELS="+t.TempDir(), "OLLAMA_HOST="+b.Env["OLLAMA_HOST"])
	launch(t, server)
	await(t, "Ollama starts", func() error {
		list := exec.Command(*ollamaProgram, "list")
		list.Env = server.Env
		return list.Run()
	})
	wantTimedAndWorking(t, b)
}
