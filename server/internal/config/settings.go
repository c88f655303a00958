// Package config merges snek's settings from their layers.
package config

// Settings is the merged result for one editor. The JSON names are the user's.
type Settings struct {
	// Provider makes ghost text.
	Provider   string     `json:"provider"`
	Model      Model      `json:"model"`
	Completion Completion `json:"completion"`
	Privacy    Privacy    `json:"privacy"`
	LSP        LSP        `json:"lsp"`
	Daemon     Daemon     `json:"daemon"`
}

// Model says where a model is and how to ask it.
type Model struct {
	// BaseURL includes its /v1. Empty means the provider's own default.
	BaseURL string `json:"base_url"`
	// Name is empty to take the server's only model.
	Name string `json:"model_name"`
	// APIKey is, once merged, the key that was set for BaseURL, or empty.
	APIKey string `json:"api_key"`
	// APIKeyEnv names the editor's environment variable that holds the key.
	APIKeyEnv string `json:"api_key_env"`
	// MaxTokens caps the reply; 0 leaves it to the provider.
	MaxTokens   int     `json:"max_tokens"`
	Temperature float64 `json:"temperature"`
	// ContextTokens is the budget for the whole prompt. Default 2000.
	ContextTokens int `json:"context_tokens"`
	// TimeoutMS is the deadline for one request. Default 10000.
	TimeoutMS int `json:"timeout_ms"`
	// Format is a prompt format's name, or "auto" (the default) to choose from the model's name.
	Format string `json:"format"`
}

// Completion tunes ghost text.
type Completion struct {
	// MaxLines is the longest suggestion. Default 12.
	MaxLines int `json:"max_lines"`
	// DebounceMS is the wait between a key and a model request; -1 (the default) adapts it.
	DebounceMS int `json:"debounce_ms"`
}

// Privacy says what may be collected and where it may go.
type Privacy struct {
	// Exclude holds gitignore-style patterns. Each layer adds to the list.
	Exclude []string `json:"exclude"`
	// Allow holds patterns that lift a default or git exclusion. Each layer adds to the list.
	Allow []string `json:"allow"`
}

// LSP holds the server's own settings.
type LSP struct {
	// DebounceMS is how long the file watcher lets changes settle. Default 200.
	DebounceMS int `json:"debounce_ms"`
	// LogLevel is "debug", "info" (the default), "warn" or "error".
	LogLevel string `json:"log_level"`
}

// Daemon holds settings of the process that all of a workspace's editors share.
type Daemon struct {
	// IdleTimeoutMS is how long the daemon outlives its last connection. Default 300000.
	IdleTimeoutMS int `json:"idle_timeout_ms"`
	// IndexMiB bounds the workspace text held in memory. Default 48.
	IndexMiB int `json:"index_mib"`
}
