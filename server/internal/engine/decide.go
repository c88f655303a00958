package engine

import (
	"snek/server/internal/engine/arbiter"
	"snek/server/internal/predict"
)

var choiceOf = [sources]arbiter.Choice{Builtin: arbiter.Builtin, Model: arbiter.Model}

// candidate returns a source's answer as a suggestion, or none. A pull, and a request for an alternative, take only a whole answer.
func (t *transition) candidate(source Source) Suggestion {
	if t.jobs[source].isAwaited() && (t.search.Pulled || t.search.Alternative > 0) {
		return Suggestion{}
	}
	return t.newSuggestion(source, t.search.answers[source])
}

// decide acts on the arbiter's choice after a source has answered. It reports whether it sent a suggestion.
func (t *transition) decide(answered Source) bool {
	candidates := [sources]Suggestion{t.candidate(Builtin), t.candidate(Model)}
	situation := t.situation(candidates)
	choice, contest := arbiter.Choose(situation)
	if contest != (arbiter.Contest{}) {
		t.contest, t.contestView = contest, t.view
	}
	winner := Builtin
	switch choice {
	case arbiter.Wait:
		return false
	case arbiter.Neither:
		t.finishSearch()
		return false
	case arbiter.Model:
		winner = Model
	case arbiter.Builtin:
	}
	if !candidates[answered].exists() && situation.Shown == choice {
		if !situation.Builtin.Pending && !situation.Model.Pending {
			t.finishSearch()
		}
		return false
	}
	if t.search.Kind == NextEdit {
		t.needsNextEdit = false
	}
	switch {
	case t.search.Alternative > 0 && t.suggestion.exists():
		t.showAlternative(candidates[winner].ghost)
	case winner == answered || situation.Shown == arbiter.Neither:
		t.show(candidates[winner])
	default:
		t.keepAsAlternative(candidates[answered])
	}
	t.deliver()
	return true
}

// situation describes the search for the arbiter.
func (t *transition) situation(candidates [sources]Suggestion) arbiter.Situation {
	var answers [sources]arbiter.Answer
	for source, candidate := range candidates {
		answers[source] = arbiter.Answer{
			Pending: t.jobs[source].isAwaited(), Usable: candidate.exists(), Text: candidate.ghost,
			Confidence: t.search.answers[source].Confidence,
		}
	}
	s := arbiter.Situation{
		GhostText: t.search.Kind == GhostText, Manual: t.search.Manual, Pulled: t.search.Pulled,
		ModelFinished: t.search.modelFinished, BuiltinBias: t.builtinBias,
		Mixed: t.mixed && t.search.Kind == GhostText && !t.search.Manual,
	}
	// An alternative is chosen as if the screen were empty.
	if shown := t.suggestion; shown.exists() && t.search.Alternative == 0 {
		s.Shown, s.ModelExtends = choiceOf[shown.Source], candidates[Model].exists() && candidates[Model].extends(shown)
		own := &answers[shown.Source]
		own.Usable, own.Text, own.Confidence = true, shown.ghost, shown.Prediction.Confidence
	}
	s.Builtin, s.Model = answers[Builtin], answers[Model]
	return s
}

// show makes a candidate the suggestion. One that extends the suggestion on screen keeps its ID, so that it counts once.
func (t *transition) show(candidate Suggestion) {
	switch old := t.suggestion; {
	case old.exists() && candidate.extends(old):
		t.suggestion.Stages, t.suggestion.Step, t.suggestion.ghost = candidate.Stages, candidate.Step, candidate.ghost
		if candidate.Source == Model {
			t.suggestion.Source, t.suggestion.Prediction = Model, candidate.Prediction
		}
	case old.exists() && old.Source == Model:
		t.keepAsAlternative(candidate) // Replacing one answer of the model by another would flicker.
	default:
		t.reportEnd(predict.Ignored)
		candidate.ID = t.nextID()
		t.suggestion = candidate
	}
}

// deliver sends the suggestion to the waiting pull, or else to the screen.
func (t *transition) deliver() {
	if t.search.Pulled {
		t.search.Pulled = false
		t.emit(Reply{Suggestion: t.suggestion})
		t.display(Event{ID: t.suggestion.ID})
		return
	}
	t.emit(Show{Suggestion: t.suggestion})
	t.prefetch()
}

// settleContest corrects the bias once the user's typing shows which predictor was right.
func (t *transition) settleContest() {
	if t.contest == (arbiter.Contest{}) {
		return
	}
	typed, samePlace := t.view.typedSince(t.contestView)
	settled := !samePlace
	if samePlace {
		t.builtinBias, settled = t.contest.Settle(typed, t.builtinBias)
	}
	if settled {
		t.contest, t.contestView = arbiter.Contest{}, View{}
	}
}
