package mockmodel

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// A Request is one POST as it arrived.
type Request struct {
	// Index counts the server's POSTs from 0.
	Index  int
	Path   string
	Header http.Header
	// Raw is the body as sent, after any decompression, and Body the same decoded.
	Raw  string
	Body map[string]any
	At   time.Time
}

// Field returns a string field of the body, or "" when there is none.
func (r Request) Field(name string) string {
	value, _ := r.Body[name].(string)
	return value
}

// Prompt returns the raw prompt, or the content of the last chat message.
func (r Request) Prompt() string {
	messages, _ := r.Body["messages"].([]any)
	if len(messages) == 0 {
		return r.Field("prompt")
	}
	last, _ := messages[len(messages)-1].(map[string]any)
	content, _ := last["content"].(string)
	return content
}

// Markers that come just before, and just after, the text before the cursor.
var (
	openers = []string{
		"<|fim_prefix|>", "<｜fim▁begin｜>", "<fim_prefix>", "<PRE> ", "[PREFIX]", "<[fim-prefix]>", "<code_before_cursor>\n",
	}
	closers = []string{
		"<|fim_suffix|>", "<｜fim▁hole｜>", "<fim_suffix>", "<fim_middle>", " <SUF>", "<[fim-middle]>", "</code_before_cursor>",
	}
)

// BeforeCursor returns text that ends at the cursor, whatever the prompt's
// format. In formats without cross-file tokens, the context comes first.
func (r Request) BeforeCursor() string {
	before := r.Prompt()
	for _, opener := range openers {
		if at := strings.LastIndex(before, opener); at >= 0 {
			before = before[at+len(opener):]
		}
	}
	for _, closer := range closers {
		before, _, _ = strings.Cut(before, closer)
	}
	return before
}

func (r Request) isChat() bool {
	return slices.ContainsFunc([]string{"/chat/completions", "/fim/completions", "/edit/completions"}, func(path string) bool {
		return strings.HasSuffix(r.Path, path)
	})
}
