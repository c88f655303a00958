package editor

import (
	"context"
	"iter"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic"
	"snek/server/internal/text"
)

// maxQuestions may be under way at once. An editor stops asking a server that owes it four answers, and may ask two things itself.
const maxQuestions = 2

// servers returns a client whose questions wait their turn, and are logged.
func (e *Editor) servers() langserver.Client {
	client, slots := e.events.Servers, make(chan struct{}, maxQuestions)
	if client.Ask == nil {
		return client
	}
	client.Ask = func(ctx context.Context, question langserver.Question) []langserver.Answer {
		slots <- struct{}{}
		defer func() { <-slots }()
		if ctx.Err() != nil {
			return nil
		}
		// A question that is no longer wanted keeps its slot until it is answered, since the server is still busy with it.
		began, answers := time.Now(), e.events.Servers.Ask(e.ctx, question)
		log := e.Snapshot().providers.log
		log.Debug().Str("method", question.Method).Dur("ms", time.Since(began)).Int("answers", len(answers)).Msg("language server")
		return answers
	}
	return client
}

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
