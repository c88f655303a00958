package advisor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/predict/repeat"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/session"
)

const builtinName = "builtin"

// A roster is an editor's providers, by goal and lane. A missing one has a nil Provider.
type roster struct {
	entries  [2][2]catalog.Entry
	settings config.Settings
	session  session.Snapshot
	log      zerolog.Logger
	// endEdits ends the next-edit model's life.
	endEdits context.CancelFunc
}

func builtinRoster(shared Shared) roster {
	r := roster{log: shared.Log}
	r.entries[engine.GhostText][engine.Builtin] = catalog.Entry{Name: builtinName, Provider: ghost.New(shared.Index)}
	r.entries[engine.NextEdit][engine.Builtin] = catalog.Entry{Name: builtinName, Provider: repeat.New(shared.Index, shared.Root)}
	return r
}

func (r *roster) observe(tell func(predict.Observer)) {
	for _, lanes := range r.entries {
		for _, entry := range lanes {
			if observer, ok := entry.Provider.(predict.Observer); ok {
				tell(observer)
			}
		}
	}
}

// leading returns the model for a goal, or the built-in predictor where there is none.
func (r *roster) leading(goal engine.Kind) (catalog.Entry, engine.Source) {
	if entry := r.entries[goal][engine.Model]; entry.Provider != nil {
		return entry, engine.Model
	}
	return r.entries[goal][engine.Builtin], engine.Builtin
}

// Hold keeps predictions from starting until release is called, so that none takes its model
// from one configuration and its files or pins from another.
func (a *Advisor) Hold() (release func()) {
	a.held.Lock()
	return a.held.Unlock
}

// Configure sets up the models that settings name, to be given the active session, and returns
// how the engine may use them. After an error the built-in predictor works alone.
func (a *Advisor) Configure(settings config.Settings, active session.Snapshot) (engine.Policy, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var entry catalog.Entry
	var err error
	if settings.Provider != builtinName {
		entry, err = catalog.New(settings.Provider, settings.Model, settings.Completion, a.shared.Pool)
		entry, err = confine(entry, err, settings.Privacy)
	}
	a.roster.entries[engine.GhostText][engine.Model] = entry
	err = errors.Join(err, a.configureEdits(settings))
	a.roster.settings, a.roster.session = settings, active
	if level, err := zerolog.ParseLevel(settings.LSP.LogLevel); err == nil {
		a.roster.log = a.shared.Log.Level(level)
	}
	var policy engine.Policy
	for goal, lanes := range a.roster.entries {
		policy[goal] = engine.ModelPolicy{
			Present:  lanes[engine.Model].Provider != nil,
			Local:    lanes[engine.Model].Local,
			Warms:    lanes[engine.Model].Warms(),
			Debounce: time.Duration(settings.Completion.DebounceMS) * time.Millisecond,
		}
	}
	return policy, err
}

// configureEdits sets up the next-edit model. One whose settings are unchanged
// stays, and with it any process of its own. The caller holds the lock.
func (a *Advisor) configureEdits(settings config.Settings) (err error) {
	entry, old := &a.roster.entries[engine.NextEdit][engine.Model], a.roster.settings
	if entry.Provider != nil && entry.Name != catalog.Local && old.Edit == settings.Edit &&
		old.Privacy.Feedback == settings.Privacy.Feedback && old.Privacy.LocalOnly == settings.Privacy.LocalOnly {
		return nil
	}
	if a.roster.endEdits != nil {
		a.roster.endEdits()
	}
	*entry = catalog.Entry{}
	if settings.Edit.Provider != "" {
		var life context.Context
		life, a.roster.endEdits = context.WithCancel(a.ctx)
		*entry, err = catalog.NewEdit(life, settings, a.shared.Pool)
		*entry, err = confine(*entry, err, settings.Privacy)
	}
	return err
}

// confine passes on a new provider unless privacy.local_only forbids it.
func confine(entry catalog.Entry, err error, privacy config.Privacy) (catalog.Entry, error) {
	if err == nil && privacy.LocalOnly && !entry.Local {
		return catalog.Entry{}, fmt.Errorf("privacy.local_only is set, so %s is not used: %s is not on this machine", entry.Name, entry.Endpoint)
	}
	if privacy.LocalOnly {
		if err := entry.RefuseForwarding(); err != nil {
			return catalog.Entry{}, err
		}
	}
	return entry, err
}
