package llamacpp

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const (
	// /infill silently keeps three quarters of a batch of the prefix, which then slides with each
	// key and misses the cache. maxPrefix fits the batch of 1024 that llama.cpp's presets use.
	maxPrefix  = 2048
	prefixStep = 512
	// The suffix follows the prefix, so the server reads it again at every key.
	maxSuffix = 384
	// The server drops extra context that does not fit beside a whole batch, by default 2048 tokens.
	minContextForExtra = 4096
	// separator is a control token, so prompt.Build leaves none in the text.
	separator = "<|file_sep|>"
)

type chunk struct {
	Filename string `json:"filename"`
	Text     string `json:"text"`
}

// infill fills in the fields of /infill.
func (b *body) infill(req predict.Request, tokens, contextSize int) (prompt.Parts, error) {
	parts, err := prompt.Build(req, tokens, prompt.Layout{
		Snippet: func(s predict.Snippet) string { return s.Path + "\n" + prompt.Described(s) + separator },
	})
	for rendered := range strings.SplitSeq(parts.Context, separator) {
		if name, content, ok := strings.Cut(rendered, "\n"); ok {
			b.Extra = append(b.Extra, chunk{name, content})
		}
	}
	start := 0
	if over := len(parts.Before) - maxPrefix; over > 0 {
		start = boundary(parts.Before, (over+prefixStep-1)/prefixStep*prefixStep)
		if contextSize >= minContextForExtra {
			b.Extra = append(b.Extra, chunk{prompt.Label(req.File.Path), parts.Before[:start]})
		}
	}
	end := len(parts.After)
	if end > maxSuffix {
		end = boundary(parts.After, maxSuffix)
	}
	b.Prefix, b.Suffix = new(parts.Before[start:]), new(parts.After[:end])
	return parts, err
}

// boundary returns the start of a line shortly before offset, or else of the character there.
func boundary(s string, offset int) int {
	const reach = 192
	if start := strings.LastIndexByte(s[:offset], '\n') + 1; offset-start <= reach {
		return start
	}
	for offset > 0 && !utf8.RuneStart(s[offset]) {
		offset--
	}
	return offset
}
