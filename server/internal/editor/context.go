package editor

import (
	"path/filepath"

	"snek/server/internal/engine"
	"snek/server/internal/gather"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
)

var kinds = [...]engine.Kind{engine.GhostText, engine.NextEdit}

// resetGatherers drops all that was gathered for an unpublished snapshot's prompts.
func (e *Editor) resetGatherers(s *Snapshot) {
	shared, rules := e.shared, s.rules
	workspace := &gather.Workspace{
		Root: shared.Root, Index: shared.Index, Session: s.session, Terminals: shared.Terminals, Log: shared.Log,
		Definitions: e.semantic.Definitions,
		Excludes: func(path string) bool {
			// Until the index is listed again, it may hold a file that git has begun to ignore.
			return rules.Excludes(path) || shared.Index.Outdated() && rules.Check(e.ctx, filepath.Join(shared.Root, path)).Excluded != ""
		},
	}
	for _, kind := range kinds {
		s.gatherers[kind] = gather.New(e.ctx, workspace, kind == engine.NextEdit)
	}
}

// prepareContext starts gathering for the place where the user is, if there is a model to gather for.
func (e *Editor) prepareContext(s *Snapshot) {
	defer e.recoverPanic(new(error))
	if len(s.documents) == 0 {
		return
	}
	at := predict.Request{File: s.documents[0].File, Cursor: s.documents[0].Cursor, History: s.history}
	for _, kind := range kinds {
		if !s.providers.models[kind].Exists() {
			continue
		}
		if request, err := e.modelRequest(s, kind, at); err == nil {
			request.Prepare(s.gatherers[kind])
		}
	}
}

// modelRequest passes a request through the gate, for the model of one kind of suggestion.
func (e *Editor) modelRequest(s *Snapshot, kind engine.Kind, req predict.Request) (outgoing.Request, error) {
	return outgoing.NewRequest(s.rules, func(yield func(*outgoing.Document) bool) {
		for _, doc := range s.documents {
			if !yield(&doc.Document) {
				return
			}
		}
	}, req, e.budget(s, kind))
}

func (e *Editor) budget(s *Snapshot, kind engine.Kind) outgoing.Budget {
	entry := s.providers.models[kind]
	budget := outgoing.Budget{ShareTerminal: !entry.Exists() || entry.Local || s.settings.Privacy.ShareTerminal}
	if kind == engine.NextEdit {
		budget.Tokens = s.settings.Edit.Model.ContextTokens
	} else {
		budget.Tokens, budget.Steady = s.settings.Model.ContextTokens, e.health.readsSlowly()
	}
	return budget
}
