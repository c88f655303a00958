// Package gather picks what a model sees besides the current file. Sources
// collect in parallel and ahead of time, and one budgeter fits what they find.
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
	// Collect returns masked items, the most wanted first. Calls never overlap.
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
	// Steady is set for a server that reads a changed prompt slowly. The less urgent sources then look once a Step.
	Steady bool
	// Step is set by the Gatherer.
	Step *Step
}

// A Buffer is an open file, with what its editor has said about it.
type Buffer struct {
	text.File
	Cursor int
	// Diagnostics and Scope are nil until the editor sends them.
	Diagnostics *Diagnostics
	Scope       *Scope
}

// A new Step begins once the cursor has gone stepBytes. One that no request has used
// yet is in no server's cache, so it follows the cursor more closely.
const (
	stepBytes       = 800
	unusedStepBytes = 120
	minStepBytes    = 16
)

// A Step is where the user was when they came to their present part of a file. A source
// that looks from there, and not from the cursor, leaves the prompt alone from key to key.
type Step struct {
	text.File
	Cursor int
	// others and latest tell when the other open files have changed.
	others int
	latest text.Doc
}

func newStep(q *Query) Step {
	step := Step{File: q.File, Cursor: q.Cursor, others: len(q.Others)}
	if len(q.Others) > 0 {
		step.latest = q.Others[0].Doc
	}
	return step
}

func (s *Step) holds(now Step, used bool) bool {
	if s == nil || s.URI != now.URI || s.others != now.others || s.latest != now.latest {
		return false
	}
	// A little typing changes what a short file is about.
	reach := min(stepBytes, max(s.Doc.Len()/2, minStepBytes))
	if !used {
		reach = min(reach, unusedStepBytes)
	}
	return distance(s.Cursor, now.Cursor) < reach && distance(s.Doc.Len(), now.Doc.Len()) < reach
}

func distance(a, b int) int { return max(a-b, b-a) }
