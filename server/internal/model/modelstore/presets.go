package modelstore

import "strings"

// DefaultName is the model of a user who names none: the best that keeps up with typing on most laptops.
const DefaultName = "qwen2.5-coder-1.5b"

// A Preset is a short name for a model on the hub.
type Preset struct{ Name, Repository, About string }

// Presets lists the models that suit snek.
var Presets = []Preset{
	{"qwen2.5-coder-0.5b", "ggml-org/Qwen2.5-Coder-0.5B-Q8_0-GGUF", "ghost text without a GPU"},
	{DefaultName, "ggml-org/Qwen2.5-Coder-1.5B-Q8_0-GGUF", "ghost text on most laptops; the default"},
	{"qwen2.5-coder-3b", "ggml-org/Qwen2.5-Coder-3B-Q8_0-GGUF", "ghost text with 6 GB of video memory"},
	{"qwen2.5-coder-7b", "ggml-org/Qwen2.5-Coder-7B-Q8_0-GGUF", "ghost text with 12 GB of video memory"},
	{"sweep-next-edit-0.5b", "sweepai/sweep-next-edit-0.5B", "next edits without a GPU"},
	{"sweep-next-edit-1.5b", "sweepai/sweep-next-edit-1.5B", "next edits on most laptops"},
}

// RewriteFormat returns the next-edit provider that a model was trained for, or "" for any other model.
func RewriteFormat(name string) string {
	switch name = NameOf(name); {
	case strings.Contains(name, "sweep"):
		return "sweep"
	case strings.Contains(name, "zeta-2"), strings.Contains(name, "zeta2"):
		return "zeta-2"
	case strings.Contains(name, "zeta"):
		return "zeta"
	}
	return ""
}
