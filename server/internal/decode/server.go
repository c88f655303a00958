package decode

import (
	"context"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

// A Server gives a model's probabilities for the token after a prompt.
type Server interface {
	NextTokens(ctx context.Context, query Query) (Reply, error)
}

// A Query is one request to a Server.
type Query struct {
	// Text is the prompt, and IDs are tokens that follow it.
	Text string
	IDs  []int
	// Slot names the server's cache to use. Each keeps its last prompt, and only what is new in the next is read.
	Slot int
	// Count is how many of the likeliest tokens are wanted. With 0 the prompt is only read.
	Count int
}

// A Reply answers a Query.
type Reply struct {
	// Tokens come with the likeliest first. Those that are not text, such as the end of the reply, are left out.
	Tokens []Token
	// Cached and Read count the prompt's tokens that the slot had, and those that were read in ReadTime. Cached is -1 if unknown.
	Cached, Read int
	ReadTime     time.Duration
}

// A Token is a piece of text in the model's vocabulary, with its probability of coming next.
type Token struct {
	ID          int
	Text        string
	Probability float32
}

// A Format writes one kind of model's prompts.
type Format struct {
	// Snippets renders a request's context in at most room bytes.
	Snippets func(req predict.Request, room int) string
	// Head renders the start of a prompt, to which the text that follows before is then added.
	Head func(file text.File, snippets, before, after string) string
	// ReadsAfter is set when Head uses the text after the cursor.
	ReadsAfter bool
}

// Plain is the Format of a model that only continues text.
var Plain = Format{
	Snippets: prompt.PlainSnippets,
	Head: func(file text.File, snippets, before, _ string) string {
		return snippets + prompt.Comment(file.Language, prompt.Label(file.Path)) + before
	},
}
