package editor

import (
	"context"
	"iter"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic"
	"snek/server/internal/text"
)

// Semantic returns the predictor that takes what the editor reports of its language servers.
func (e *Editor) Semantic() *semantic.Predictor { return e.semantic }

// PendingQuestions counts what the language servers have yet to answer.
func (e *Editor) PendingQuestions() int { return e.questions.Pending() }

// Cut implements engine.Reviewer.
func (e *Editor) Cut(file text.File, cursor int, ghost string) string {
	return e.semantic.Cut(file, cursor, ghost)
}

// Overrules implements engine.Reviewer.
func (e *Editor) Overrules(prediction predict.Prediction) bool {
	return e.semantic.Overrules(prediction)
}

// checkWithServers returns the part of any predictor's answer that the language servers have nothing against.
func (e *Editor) checkWithServers(ctx context.Context, job engine.Job, prediction predict.Prediction) predict.Prediction {
	switch {
	case prediction.Draft || len(prediction.Edits) == 0:
	case job.Request.Kind == engine.NextEdit:
		if e.semantic.Overrules(prediction) {
			return predict.Prediction{}
		}
	default:
		ghost := prediction.Edits[0]
		kept := e.semantic.AwaitCut(ctx, job.View.File, ghost.Start, ghost.Text)
		if kept == "" {
			prediction.Edits = nil
		} else if kept != ghost.Text {
			prediction.Edits = []text.Edit{text.Insert(ghost.Start, kept)}
		}
	}
	return prediction
}

// savedFiles is the index without what this editor excludes. It implements journal.Disk.
type savedFiles struct{ editor *Editor }

func (f savedFiles) Text(path string) (string, bool) {
	if f.editor.Snapshot().rules.Excludes(path) {
		return "", false
	}
	return f.editor.shared.Index.Snapshot().Text(path)
}

func (f savedFiles) Files() iter.Seq2[string, string] {
	return func(yield func(path, content string) bool) {
		rules := f.editor.Snapshot().rules
		for path, content := range f.editor.shared.Index.Snapshot().Files() {
			if !rules.Excludes(path) && !yield(path, content) {
				return
			}
		}
	}
}
