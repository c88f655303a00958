package selection

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"snek/server/internal/model/modelstore"
)

// A Speed is how long a model takes on this machine.
type Speed struct {
	// TokenMS is the time for one more token, with the prompt cached.
	TokenMS float64 `json:"token_ms"`
	// PromptMS is the time for each token of a prompt that is not cached.
	PromptMS float64 `json:"prompt_token_ms"`
}

// enough gives three tokens between a fast typist's keys, which come every 130 ms, and reads a few lines in half a second.
var enough = Speed{TokenMS: 45, PromptMS: 8}

func (s Speed) keepsUp() bool { return s.TokenMS <= enough.TokenMS && s.PromptMS <= enough.PromptMS }

// scaled estimates another preset's speed. Fixed costs make it err on the slow side for a larger one.
func (s Speed) scaled(from, to modelstore.Preset) Speed {
	ratio := float64(to.MiB) / float64(from.MiB)
	return Speed{s.TokenMS * ratio, s.PromptMS * ratio}
}

func (s Speed) String() string {
	return fmt.Sprintf("%.0f ms to write a token and %.1f ms to read one", s.TokenMS, s.PromptMS)
}

// An ask has a server continue a prompt by a token. It returns the time for that, and for each token that it had to read.
type ask func(prompt string) (Speed, error)

// measure has a server read about 500 tokens of made-up code, and then adds a word at a time, as a typist would.
func measure(ask ask) (Speed, error) {
	// The first request pages the weights in.
	if _, err := ask("import os\n"); err != nil {
		return Speed{}, err
	}
	var prompt strings.Builder
	fmt.Fprintf(&prompt, "# %d\n", time.Now().UnixNano()) // so that no server has it cached
	for i := range 20 {
		fmt.Fprintf(&prompt, "def scale_%d(width, height):\n    return width * height + %d\n\n", i, i)
	}
	prompt.WriteString("# This is")
	first, err := ask(prompt.String())
	if err != nil {
		return Speed{}, err
	}
	var tokens []float64
	for word := range strings.FieldsSeq("the end of a file that has no more lines to read") {
		prompt.WriteString(" " + word)
		next, err := ask(prompt.String())
		if err != nil {
			return Speed{}, err
		}
		tokens = append(tokens, next.TokenMS)
	}
	slices.Sort(tokens)
	return Speed{TokenMS: tokens[len(tokens)/2], PromptMS: first.PromptMS}, nil
}
