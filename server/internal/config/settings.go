// Package config merges snek's settings from their layers.
package config

// Settings is the merged result for one editor. The JSON names are the user's.
//
// The tags define each setting:
//
//	default   its value when no layer sets it
//	min, max  a number's range
//	form      a string's entry in forms
//	env       its variable; in edit.model, SNEK_EDIT_ replaces SNEK_
//	trust     "needed" when an untrusted workspace may not set it; "to negate"
//	          when it may not add negated patterns; "to lower" when it may only
//	          raise a whole number. It may only lower every other whole number.
//	auto      present when a number's min leaves the choice to snek: the most
//	          frugal value that snek then chooses
//	latch     present when no layer may turn off what another turned on
type Settings struct {
	// Provider makes ghost text. Load moves a next-edit provider named here to Edit.
	Provider   string     `json:"provider" default:"builtin" form:"provider" env:"SNEK_PROVIDER" trust:"needed"`
	Model      Model      `json:"model"`
	Completion Completion `json:"completion"`
	Edit       Edit       `json:"edit"`
	Privacy    Privacy    `json:"privacy"`
	LSP        LSP        `json:"lsp"`
	Daemon     Daemon     `json:"daemon"`
}

// Model says where a model is and how to ask it.
type Model struct {
	// BaseURL includes its /v1. Empty means the provider's own default.
	BaseURL string `json:"base_url" form:"url" env:"SNEK_API_BASE_URL" trust:"needed"`
	// Name is empty to take the server's only model.
	Name string `json:"model_name" env:"SNEK_MODEL" trust:"needed"`
	// APIKey is, once merged, the key that was set for BaseURL, or empty.
	APIKey string `json:"api_key" env:"SNEK_API_KEY" trust:"needed"`
	// APIKeyEnv names the editor's environment variable that holds the key.
	APIKeyEnv string `json:"api_key_env" form:"variable" trust:"needed"`
	// MaxTokens caps the reply; 0 leaves it to the provider.
	MaxTokens   int     `json:"max_tokens" min:"0" max:"1000000" auto:"256"`
	Temperature float64 `json:"temperature" min:"0" max:"2"`
	// ContextTokens is the budget for the whole prompt.
	ContextTokens int `json:"context_tokens" default:"2000" min:"64" max:"1000000"`
	// TimeoutMS is the deadline for one request.
	TimeoutMS int `json:"timeout_ms" default:"10000" min:"1" max:"600000"`
	// Format is a prompt format's name, or "auto" to choose from the model's name.
	Format string `json:"format" default:"auto" form:"name" env:"SNEK_FORMAT"`
	// ServerCommand is the llama-server that the local provider runs. Empty means the one on PATH.
	ServerCommand string `json:"server_command" trust:"needed"`
	// ExtraBody is a JSON object to merge into each request for text.
	ExtraBody string `json:"extra_body" form:"object" env:"SNEK_EXTRA_BODY" trust:"needed"`
	// CAFile is a PEM file of certificate authorities to trust beside the system's.
	CAFile string `json:"ca_file" form:"path" env:"SNEK_CA_FILE" trust:"needed"`
	// Network is no setting. It comes from the editor's environment.
	Network Network `json:"-"`
}

// Edit sets up next-edit prediction.
type Edit struct {
	// Provider is, once merged, a next-edit model's provider, or empty for the built-in predictor alone.
	Provider string `json:"provider" form:"edit provider" env:"SNEK_EDIT_PROVIDER" trust:"needed"`
	// Model holds, once merged, whatever it inherits from the main one.
	Model Model `json:"model"`
	// HistoryTokens is the budget for recent edits in a prompt.
	HistoryTokens int `json:"history_tokens" default:"1000" min:"0" max:"100000"`
	// CopilotCommand is the path or name of Copilot's language server.
	CopilotCommand string `json:"copilot_command" default:"copilot-language-server" trust:"needed"`
}

// Completion tunes ghost text.
type Completion struct {
	// MaxLines is the longest suggestion.
	MaxLines int `json:"max_lines" default:"12" min:"1" max:"1000"`
	// DebounceMS is the wait between a key and a model request; -1 adapts it.
	DebounceMS int `json:"debounce_ms" default:"-1" min:"-1" max:"60000" auto:"300" trust:"to lower"`
	// Eagerness is how unsure an automatic suggestion may be: "quiet", "balanced" or "eager".
	Eagerness string `json:"eagerness" default:"balanced" form:"eagerness" env:"SNEK_EAGERNESS"`
}

// Privacy says what may be collected and where it may go.
type Privacy struct {
	// Exclude holds gitignore-style patterns. Each layer adds to the list.
	Exclude []string `json:"exclude" trust:"to negate"`
	// Allow holds patterns that lift a default or git exclusion. Each layer adds to the list.
	Allow []string `json:"allow" trust:"needed"`
	// Feedback tells a hosted next-edit provider what became of its suggestions.
	Feedback bool `json:"feedback" trust:"needed"`
	// LocalOnly refuses every provider that is not on this machine.
	LocalOnly bool `json:"local_only" latch:""`
	// ShareTerminal lets terminal output into prompts.
	ShareTerminal bool `json:"share_terminal" trust:"needed"`
	// Unclear is no setting. It says why the user's privacy settings are not all known,
	// or is empty. While it is set, no model may be given any text.
	Unclear string `json:"-"`
}

// LSP holds the server's own settings.
type LSP struct {
	// DebounceMS is how long the file watcher lets changes settle.
	DebounceMS int `json:"debounce_ms" default:"200" min:"0" max:"60000"`
	// LogLevel is "debug", "info", "warn" or "error".
	LogLevel string `json:"log_level" default:"info" form:"level" env:"SNEK_LOG_LEVEL"`
	// GhostText is how a plain LSP editor gets it: "inline", "menu", or "auto" to go by its capabilities.
	GhostText string `json:"ghost_text" default:"auto" form:"ghost delivery"`
	// NextEdit is how it gets next edits: "hint", "request", or "auto".
	NextEdit string `json:"next_edit" default:"auto" form:"edit delivery"`
}

// Daemon holds settings of the process that all of a workspace's editors share.
type Daemon struct {
	// IdleTimeoutMS is how long the daemon outlives its last connection.
	IdleTimeoutMS int `json:"idle_timeout_ms" default:"300000" min:"1" max:"2147483647" env:"SNEK_IDLE_TIMEOUT_MS"`
	// IndexMiB bounds the workspace text held in memory.
	IndexMiB int `json:"index_mib" default:"48" min:"0" max:"4096"`
	// Libraries lets ghost text learn from the installed standard library and dependencies.
	Libraries bool `json:"libraries" default:"true" env:"SNEK_LIBRARIES"`
}
