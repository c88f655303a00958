package editor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/predict/repeat"
	"snek/server/internal/predict/semantic"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/privacy"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/session"
)

const builtinName = "builtin"

// A providerSet is an editor's predictors, by the kind of suggestion.
type providerSet struct {
	builtins [2]predict.Predictor
	// models holds the zero Entry where none is set.
	models [2]catalog.Entry
	// endEditModel ends the next-edit model's life, and with it any process of its own.
	endEditModel context.CancelFunc
	// fault says why a model that the settings name is not in use.
	fault error
	log   zerolog.Logger
}

func (e *Editor) builtinProviders() providerSet {
	shared := e.shared
	e.questions = langserver.NewBackground(shared.Log.WithContext(e.ctx), e.events.Informed)
	e.semantic = semantic.New(journal.New(shared.Root, savedFiles{e}), e.servers(), e.questions, repeat.New(shared.Index, shared.Root, shared.Learnt))
	p := providerSet{log: shared.Log, endEditModel: func() {}}
	p.builtins[engine.GhostText], p.builtins[engine.NextEdit] = ghost.New(shared.Index, shared.Background, shared.Learnt), e.semantic
	return p
}

func (p *providerSet) observe(tell func(predict.Observer)) {
	for _, builtin := range p.builtins {
		if observer, ok := builtin.(predict.Observer); ok {
			tell(observer)
		}
	}
}

// A Configuration is an editor's settings, with the session and the exclusions that were read along with them.
type Configuration struct {
	Settings config.Settings
	Session  session.Snapshot
	Rules    *privacy.Rules
}

// Configure sets up the models that the settings name, has every document judged again, and
// returns how the engine may use the models. After an error the built-in predictor works alone.
func (e *Editor) Configure(c Configuration) (policy engine.Policy, err error) {
	s := e.update(func(s *Snapshot) {
		err = errors.Join(e.configureGhostModel(s, c.Settings), e.configureEditModel(s, c.Settings))
		s.providers.fault = err
		s.rules.Revoke()
		s.settings, s.session, s.rules = c.Settings, c.Session, c.Rules
		if level, err := zerolog.ParseLevel(c.Settings.LSP.LogLevel); err == nil {
			s.providers.log = e.shared.Log.Level(level)
		}
		e.screen(s)
		e.resetGatherers(s)
	})
	e.requestVerdicts()
	for kind, entry := range s.providers.models {
		policy[kind] = engine.ModelPolicy{
			Present: entry.Exists(), Local: entry.Local, Warms: entry.Warms(),
			Debounce: time.Duration(c.Settings.Completion.DebounceMS) * time.Millisecond,
		}
	}
	return policy, err
}

// configureGhostModel always makes a new provider, since one may keep text from the prompts before.
func (e *Editor) configureGhostModel(s *Snapshot, settings config.Settings) (err error) {
	entry := &s.providers.models[engine.GhostText]
	if *entry = (catalog.Entry{}); settings.Provider == builtinName {
		return nil
	}
	if *entry, err = catalog.New(settings.Provider, settings.Model, settings.Completion, e.shared.Pool); err == nil {
		*entry, err = enforceLocalOnly(*entry, settings.Privacy)
	}
	return err
}

// configureEditModel keeps a model whose settings are unchanged, and with it any process of its own.
func (e *Editor) configureEditModel(s *Snapshot, settings config.Settings) (err error) {
	entry, old := &s.providers.models[engine.NextEdit], s.settings
	if entry.Exists() && entry.Name != catalog.Local && old.Edit == settings.Edit &&
		old.Privacy.Feedback == settings.Privacy.Feedback && old.Privacy.LocalOnly == settings.Privacy.LocalOnly {
		return nil
	}
	s.providers.endEditModel()
	if *entry = (catalog.Entry{}); settings.Edit.Provider == "" {
		return nil
	}
	var life context.Context
	life, s.providers.endEditModel = context.WithCancel(e.ctx)
	if *entry, err = catalog.NewEdit(life, settings, e.shared.Pool); err == nil {
		*entry, err = enforceLocalOnly(*entry, settings.Privacy)
	}
	return err
}

// enforceLocalOnly passes on a new provider unless privacy.local_only forbids it.
func enforceLocalOnly(entry catalog.Entry, privacy config.Privacy) (catalog.Entry, error) {
	switch {
	case !privacy.LocalOnly:
		return entry, nil
	case !entry.Local:
		return catalog.Entry{}, fmt.Errorf("privacy.local_only is set, so %s is not used: %s is not on this machine", entry.Name, entry.Endpoint)
	}
	if err := entry.RefuseForwarding(); err != nil {
		return catalog.Entry{}, err
	}
	return entry, nil
}
