// Package models_test covers `snek model`, `snek doctor` and `snek eval`. Its live tests need
// real servers and a model, which `make test-models` passes as flags.
package models_test

import (
	"flag"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

var (
	llamaProgram  = flag.String("llama", "", "the llama-server to test with")
	ollamaProgram = flag.String("ollama", "", "the ollama to test with")
	gguf          = flag.String("gguf", "", "the model file to test with")
)

func TestMain(m *testing.M) { harness.Main(m) }

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// wantFailure runs a command that must fail, and returns all that it printed.
func wantFailure(t *testing.T, b *harness.Box, args ...string) string {
	t.Helper()
	outcome := b.Try(args...)
	if outcome.Code == 0 {
		t.Errorf("snek %s succeeded: %+v", strings.Join(args, " "), outcome)
	}
	return outcome.Stdout + outcome.Stderr
}
