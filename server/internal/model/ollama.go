package model

import "snek/server/internal/config"

const (
	// OllamaPrefix starts the name of each model that `snek model use` has given to Ollama.
	OllamaPrefix = "snek-"
	// OllamaKeepAlive outlasts a pause for thought, which Ollama's five minutes do not.
	OllamaKeepAlive = "30m"
	// ollamaContextStep is Ollama's default context. Each other size that it is asked for reloads the model.
	ollamaContextStep = 4096
	ollamaPort        = "11434"
)

// IsOllama reports whether the server is on Ollama's port. Its OpenAI API wraps a raw prompt in the chat template.
func (c *Client) IsOllama() bool { return c.base.Port() == ollamaPort }

// OllamaContext returns the context size to ask Ollama for. It has room to spare,
// since code often takes more tokens than the budget's estimate.
func OllamaContext(m config.Model) int {
	return ((m.ContextTokens*3/2+m.MaxTokens)/ollamaContextStep + 1) * ollamaContextStep
}
