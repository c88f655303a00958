package engine

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// A Suggestion is a prediction, cut into stages for the editor. The zero Suggestion is none.
type Suggestion struct {
	ID     int
	Kind   Kind
	Source Source
	// File is the text that Stages apply to.
	File text.File
	// Stages is all that is left, the next one first. Step is the part of it that is shown now.
	Stages []stage.Stage
	Step   stage.Stage
	// Prediction is the predictor's answer, unchanged.
	Prediction predict.Prediction
	// Latency is the wait for the predictor, debounce included. It is 0 for a cached answer or a later stage.
	Latency time.Duration
	// Manual is set when the user asked for it.
	Manual bool
	// Next, where an Engine knows it, is the suggestion that follows once Step is accepted whole.
	// An editor may draw it without waiting to be told.
	Next *Suggestion

	// view is where the user was when the suggestion was last brought up to date.
	view View
	// ghost is the text of Step when that is drawn as ghost text.
	ghost string
	// alternatives holds the ghost texts to cycle through, once there are two.
	alternatives []string
	// shown is set from the editor's Shown event until the outcome is reported.
	shown bool
	// accepting is set from an Accepted event until its edit arrives; accepted stays set.
	accepting, accepted bool
}

func (s Suggestion) exists() bool { return len(s.Stages) > 0 }

// Ghost returns the step's text when it is drawn as ghost text: an insertion at the cursor of a user who is typing.
func (s Suggestion) Ghost() string { return s.ghost }

// From returns the URI of the file that the user is in, if the suggestion is for another.
func (s Suggestion) From() string {
	if s.view.File.URI == s.File.URI {
		return ""
	}
	return s.view.File.URI
}

// isCurrentIn reports whether the suggestion is up to date in view.
func (s Suggestion) isCurrentIn(view View) bool {
	return s.view.File == view.File && (s.ghost == "" || view.Typing && s.view.Cursor == view.Cursor)
}

// TakenBy reports whether a change accepts the suggestion, for editors that do not say so:
// all of its step, or more of its ghost text than one key would type.
func (s Suggestion) TakenBy(change text.Change) bool {
	doc := change.Before.Doc
	if !s.exists() || s.File.URI != change.Before.URI || s.File.Doc != doc {
		return false
	}
	taken := text.Combine(doc, s.Step)
	if ghost, n := s.ghost, change.Edit.Growth(); n > 0 && n <= len(ghost) && !isOneKey(ghost[:n]) {
		taken.Text = ghost[:n]
	} else if ghost != "" {
		return false
	}
	if taken.Growth() != change.Edit.Growth() {
		return false
	}
	start, end := min(taken.Start, change.Edit.Start), max(taken.End, change.Edit.End)+taken.Growth()
	return end-start <= matchBefore && doc.Apply(taken).Slice(start, end) == change.After.Doc.Slice(start, end)
}

// isOneKey reports whether a single key may have typed s: a character, or Enter with its indentation.
func isOneKey(s string) bool {
	return utf8.RuneCountInString(s) == 1 || text.NonBlankCount(s) == 0
}

// extends reports whether the suggestion's step starts with all of an earlier one's.
func (s Suggestion) extends(earlier Suggestion) bool {
	if earlier.ghost != "" {
		return strings.HasPrefix(s.ghost, earlier.ghost)
	}
	return s.File == earlier.File && startsWith(s.Step, earlier.Step)
}

func startsWith(whole, start stage.Stage) bool {
	return len(whole) >= len(start) && slices.Equal(whole[:len(start)], start)
}

// viewAfter returns the view once some of the suggestion's edits are accepted.
func (s Suggestion) viewAfter(edits stage.Stage) View {
	view, whole := s.view, text.Combine(s.File.Doc, edits)
	view.File.Doc, view.Cursor = s.File.Doc.Apply(whole), whole.Start+len(whole.Text)
	if s.ghost == "" && strings.HasSuffix(edits[len(edits)-1].Text, "\n") {
		view.Cursor-- // The cursor stays on the last new line.
	}
	return view
}

// typedThrough returns the suggestion after the user typed, or accepted, the start of its ghost text.
func (s Suggestion) typedThrough(view View) (Suggestion, bool) {
	typed, ok := view.typedSince(s.view)
	if s.ghost == "" || !ok || !view.Typing || !strings.HasPrefix(s.ghost, typed) {
		return s, false
	}
	var edits []text.Edit
	if rest := s.ghost[len(typed):]; rest != "" {
		edits = append(edits, text.Insert(view.Cursor, rest))
	}
	for _, edit := range slices.Concat(s.Stages[1:]...) {
		if edit.Start > s.view.Cursor {
			edit = edit.Moved(len(typed))
		}
		edits = append(edits, edit)
	}
	slices.SortStableFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	s.File, s.view, s.alternatives = view.File, view, nil
	return s.staged(edits), true
}

// acceptedIn returns the suggestion after the user accepted all or part of a next edit's step.
func (s Suggestion) acceptedIn(view View) (Suggestion, bool) {
	if !s.accepting || s.Kind != NextEdit || s.File.URI != view.File.URI {
		return s, false
	}
	edits, ok := stage.Remaining(s.File.Doc, view.File.Doc, s.Stages)
	s.File, s.view = view.File, view
	return s.staged(edits), ok
}

// stageIsDoneIn reports whether doc has all of the next stage.
func (s Suggestion) stageIsDoneIn(doc text.Doc) bool {
	whole := text.Combine(s.File.Doc, s.Stages[0])
	return doc.Len() == s.File.Doc.Len()+whole.Growth() && doc.Slice(whole.Start, whole.Start+len(whole.Text)) == whole.Text
}
