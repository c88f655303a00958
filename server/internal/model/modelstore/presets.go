package modelstore

import "strings"

// DefaultName is the model of a user who names none, on a machine that has not been timed.
const DefaultName = "qwen2.5-coder-1.5b"

// A Preset is a short name for a model on the hub.
type Preset struct {
	Name, Repository string
	// MiB is about the file's size.
	MiB   int
	About string
}

// Presets lists the models that suit snek, those of each kind from the smallest.
var Presets = []Preset{
	{"smollm2-135m", "ggml-org/SmolLM2-135M-GGUF", 138, "ghost text on two cores"},
	{"smollm2-360m", "QuantFactory/SmolLM2-360M-GGUF", 369, "ghost text on four cores"},
	{"qwen2.5-coder-0.5b", "ggml-org/Qwen2.5-Coder-0.5B-Q8_0-GGUF", 506, "ghost text without a GPU"},
	{DefaultName, "ggml-org/Qwen2.5-Coder-1.5B-Q8_0-GGUF", 1570, "ghost text with a laptop's GPU"},
	{"qwen2.5-coder-3b", "ggml-org/Qwen2.5-Coder-3B-Q8_0-GGUF", 3130, "ghost text with 6 GB of video memory"},
	{"qwen2.5-coder-7b", "ggml-org/Qwen2.5-Coder-7B-Q8_0-GGUF", 7720, "ghost text with 12 GB of video memory"},
	{"sweep-next-edit-0.5b", "sweepai/sweep-next-edit-0.5B", 510, "next edits without a GPU"},
	{"sweep-next-edit-1.5b", "sweepai/sweep-next-edit-1.5B", 1470, "next edits on most laptops"},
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
