// Package arbiter chooses between the answers of the built-in predictor and of a model.
package arbiter

import (
	"strings"

	"snek/server/internal/text"
)

// A built-in answer with at least this confidence is shown without waiting for the model, and is not replaced by it.
const sure = 0.85

// A Choice names a predictor, or says why there is none.
type Choice uint8

// The choices.
const (
	Neither Choice = iota // no answer is worth showing, and no more will come
	Wait                  // an answer that may still come decides
	Builtin
	Model
)

// An Answer is what one predictor has said so far.
type Answer struct {
	// Pending is set while the predictor may say more.
	Pending bool
	// Usable is set when the answer holds something to show. Text is that, if it is an insertion at the cursor.
	Usable bool
	Text   string
	// Confidence is the probability that the first word is right, or 0 when unknown.
	Confidence float64
}

// A Situation is all that a choice depends on.
type Situation struct {
	// GhostText is set when ghost text is sought, and not a next edit.
	GhostText bool
	// Manual is set when the user asked, and Pulled when the editor takes only one answer.
	Manual, Pulled bool
	Builtin, Model Answer
	// Shown is the predictor whose answer is on screen, or Neither. That answer stands in its field above.
	Shown Choice
	// ModelExtends is set when the model's answer starts with all that is on screen.
	ModelExtends bool
	// ModelFinished is set when the model ended its answer itself, and neither failed nor was cancelled.
	ModelFinished bool
	// Mixed is set when the model's answer takes the built-in predictor's probabilities into account.
	Mixed bool
	// BuiltinBias is the log odds by which the user's typing has favoured the built-in predictor. See Contest.
	BuiltinBias float64
}

// Choose returns the predictor whose answer should be on screen. If it had to compare two
// texts that start differently, it also returns their Contest.
func Choose(s Situation) (Choice, Contest) {
	switch {
	case s.Mixed && s.Pulled && s.Model.Pending:
		return Wait, Contest{} // The answer may extend what is on screen, and there is only one reply.
	case s.Shown == Model:
		return Model, Contest{}
	case s.Model.Usable && s.Builtin.Usable:
		return s.compare()
	case s.Model.Usable:
		return Model, Contest{}
	case s.Model.Pending && s.Builtin.Usable && s.Builtin.Confidence >= sure && !s.Manual && !s.Pulled && s.Shown == Neither:
		return Builtin, Contest{}
	case s.Model.Pending, s.Builtin.Pending:
		return Wait, Contest{}
	case s.Builtin.Usable && !s.modelOverrules():
		return Builtin, Contest{}
	}
	return Neither, Contest{}
}

// modelOverrules reports whether the model's empty answer means that nothing should be shown. An unmixed model that
// gives a confidence is merely unsure. A next edit is never overruled, since it may lie outside the model's prompt.
func (s Situation) modelOverrules() bool {
	return s.ModelFinished && s.GhostText && !s.Manual && (s.Mixed || s.Model.Confidence == 0 && s.Builtin.Confidence < sure)
}

// compare chooses between two usable answers.
func (s Situation) compare() (Choice, Contest) {
	switch {
	case s.Shown == Builtin && s.ModelExtends:
		return Model, Contest{}
	case s.Shown == Builtin && s.Builtin.Confidence >= sure:
		return Builtin, Contest{}
	case s.Shown == Neither && (s.Manual || !s.GhostText):
		return Model, Contest{}
	}
	preferred, contest := s.prefersBuiltin()
	switch {
	case !preferred:
		return Model, contest
	case s.Model.Pending && s.Shown == Neither:
		return Wait, contest
	}
	return Builtin, contest
}

// prefersBuiltin compares two ghost texts by their confidence. A model that gives none always wins.
func (s Situation) prefersBuiltin() (bool, Contest) {
	builtin, model := s.Builtin, s.Model
	switch {
	case s.Mixed:
		return s.Shown == Builtin && strings.HasPrefix(builtin.Text, model.Text), Contest{}
	case model.Confidence == 0, strings.HasPrefix(model.Text, builtin.Text):
		return false, Contest{}
	case text.FirstWord(builtin.Text) == text.FirstWord(model.Text):
		return builtin.Confidence > model.Confidence || strings.HasPrefix(builtin.Text, model.Text), Contest{}
	}
	margin := logOdds(builtin.Confidence) - logOdds(model.Confidence) + s.BuiltinBias
	return margin > 0, Contest{builtin.Text, model.Text, margin}
}
