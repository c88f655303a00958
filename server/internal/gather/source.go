// Package gather picks what a model sees besides the current file. Sources
// collect in parallel and ahead of time, and their results are then fitted to one budget.
package gather

import (
	"context"

	"snek/server/internal/history"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Source finds one kind of context.
type Source interface {
	// Key returns a comparable value that changes whenever Collect would find something
	// else, or nil when there is nothing to find. It runs for every request: it must
	// take microseconds, and may run while Collect does.
	Key(q *Query) any
	// Collect returns masked items, the most relevant first. Calls never overlap.
	Collect(ctx context.Context, q *Query) []Item
}

// An Item is one piece of context.
type Item struct {
	predict.Snippet
	// Role is set when Text is a message, and not a snippet.
	Role string
	// Brief, if set, stands in for a Text that does not fit.
	Brief string
	// Order sorts a source's items in the prompt.
	Order int
	// Withheld is the reason when the item may not be sent. It then has no text.
	Withheld string
}

// A Query is what sources know of a request. It is immutable.
type Query struct {
	Buffer
	// Others are the editor's other files of the workspace, the most recently used first.
	Others  []Buffer
	History history.Log
	// Tokens is the budget for the whole prompt.
	Tokens int
	// ShareTerminal is set when the endpoint may see terminal output.
	ShareTerminal bool
	// Steady is set for a server that reads a changed prompt slowly. Sources that are not urgent then collect once for each Anchor.
	Steady bool
	// Anchor is set by the Gatherer.
	Anchor *Anchor
}

// A Buffer is an open file, with what its editor has said about it.
type Buffer struct {
	text.File
	Cursor int
	// Diagnostics and Scope are nil until the editor sends them.
	Diagnostics *Diagnostics
	Scope       *Scope
}
