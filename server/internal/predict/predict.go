// Package predict is the contract between the engine and everything that
// predicts. Each prompt format, and the built-in predictor, is a package below it.
package predict

import (
	"context"
	"slices"

	"snek/server/internal/history"
	"snek/server/internal/text"
)

// A Request is everything a provider may know. It is immutable, and holds no excluded file.
type Request struct {
	File   text.File
	Cursor int
	// Manual is set when the user asked, so an unsure answer is better than none.
	Manual bool
	// Typing is set in a mode where keys insert text.
	Typing bool
	// Informed is set when the only reason to ask is that a language server has said something new.
	Informed bool
	// Alternative is 0 for the best answer, and n for the nth request for a different one.
	Alternative int
	// Open holds the editor's other files, the most recently used first.
	Open []text.File
	// History holds the editor's recent edits and actions, across files.
	History history.Log
	// ThisFileOnly is set when the editor cannot take an edit to another file.
	ThisFileOnly bool
	// Context is what goes into a prompt besides the current file.
	Context Context
	// Eagerness says how unsure an automatic suggestion may be.
	Eagerness Eagerness
	// Builtin, if set, gives the built-in predictor's continuations of lead, which is any text after
	// the cursor. It draws on files that no model may see, so its choices must stay out of prompts.
	// It may be called only until Predict returns, and by one goroutine at a time.
	Builtin func(lead string) []Continuation
	// Idle is set when nobody is typing, and the request only warms a server's cache.
	Idle bool
}

// A Continuation is a token, or the rest of one, that may come next in a text. Those of one
// text exclude each other, and the probability that they leave is that of none of them.
type Continuation struct {
	Text        string
	Probability float32
}

// Eagerness trades more suggestions against fewer wrong ones.
type Eagerness int8

// The levels of eagerness.
const (
	Quiet Eagerness = iota - 1
	Balanced
	Eager
)

var eagernessNames = []string{"quiet", "balanced", "eager"}

// EagernessOf returns the level that a value of completion.eagerness names, or else Balanced.
func EagernessOf(name string) Eagerness {
	if at := slices.Index(eagernessNames, name); at >= 0 {
		return Quiet + Eagerness(at)
	}
	return Balanced
}

func (e Eagerness) String() string { return eagernessNames[e-Quiet] }

// Context is material for a prompt, already ranked and fitted to its budget.
type Context struct {
	// Messages are the team's conventions, in order.
	Messages []Message
	// Snippets come with the most stable first, so that a server's prompt cache keeps hitting.
	Snippets []Snippet
	// MaxTokens caps the reply when it is above 0.
	MaxTokens int
}

// A Message is one turn of a conversation. Role is "system", "user" or "assistant".
type Message struct{ Role, Content string }

// A Snippet is a piece of another file, or a note shaped like one.
type Snippet struct {
	URI, Path, Language, Description string
	// StartLine counts from 0 and EndLine is exclusive.
	StartLine, EndLine int
	Text               string
}

// A Prediction is a set of edits against a known text. Ghost text is one
// insertion at the cursor. The zero Prediction means "nothing".
type Prediction struct {
	// File is the text that Edits apply to: the request's, or another file's.
	File text.File
	// Edits are sorted and do not overlap.
	Edits []text.Edit
	// Confidence estimates the chance that the user wants this, or is 0 when unknown.
	Confidence float64
	// Draft marks early ghost text that is not certain enough to show. It only
	// tells the engine whether the user's typing still matches the answer.
	Draft bool
	// Remaining counts the places that are left of a rename that a language server has confirmed, these included.
	Remaining int
	// Note says what the edits do, where they do not show it.
	Note string
	// Stay is set for edits, such as an import, that are made without taking the cursor there.
	Stay bool
	// Mends is set on the fix for a diagnostic, which may undo the user's own edit.
	Mends bool
	// Jump, in place of edits, is a place that needs the user's attention.
	Jump *Jump
	// Mixed is set when the built-in predictor's probabilities went into the answer, even an empty one, so
	// that its own answer adds nothing. Such a predictor keeps its work, and should be asked again at every key.
	Mixed bool
	// Final marks an early prediction that is the whole answer. Predict then only prepares for the next keys, until its context ends.
	Final bool
	// Token is the provider's own note, which comes back with Feedback. A model's Token that is a Listener gets the Feedback too.
	Token any
}

// A Jump is a place in a file, with the reason to go there.
type Jump struct {
	File    text.File
	Offset  int
	Message string
}

// Ghost returns the prediction that inserts s at the request's cursor.
func Ghost(req Request, s string) Prediction {
	if s == "" {
		return Prediction{}
	}
	return Prediction{File: req.File, Edits: []text.Edit{text.Insert(req.Cursor, s)}}
}

// A Predictor predicts for one editor. Predict may run concurrently with itself.
type Predictor interface {
	// Predict returns when it has the whole answer or ctx ends. Before that it
	// may pass early the part that is already certain, each time a longer one.
	// A failed or cut reply must never be read as a deletion.
	Predict(ctx context.Context, req Request, early func(Prediction)) (Prediction, error)
}

// An Observer is a Predictor that follows its editor's files. Calls arrive in
// order, on the typing path, never for an excluded file, and possibly while Predict runs.
type Observer interface {
	Opened(text.File)
	Changed(text.Change)
	Closed(uri string)
}

// An Outcome is what became of a prediction.
type Outcome uint8

// A prediction is Shown, and then has at most one of the other outcomes.
const (
	Shown Outcome = iota
	// Accepted means that the user took all or part of it.
	Accepted
	// Rejected means that the user dismissed it.
	Rejected
	// Ignored means that the user did something else.
	Ignored
)

// A Listener wants to know what became of its predictions.
type Listener interface {
	// Feedback is called on the typing path and must not block.
	Feedback(Prediction, Outcome)
}
