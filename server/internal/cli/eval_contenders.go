package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/session"
)

const providerFlagUsage = "compare these, each as PROVIDER or PROVIDER:MODEL, instead of the one in the settings"

// A contender is one row of a comparison.
type contender struct {
	label string
	replay.Setup
}

// contenders returns the built-in predictor, and each named or configured model alone and together with it.
func (a *app) contenders(goal engine.Kind, named []string) ([]contender, error) {
	folder, env := session.Open(a.workspace(".")), endpoint.NewHello().Env
	own, known := folder.Settings()
	alone := config.Defaults()
	alone.Privacy = own.Privacy
	all := []contender{{"builtin", replay.Setup{Settings: alone}}}
	if len(named) == 0 {
		named = []string{""}
	}
	for _, name := range named {
		settings, problems := new(session.SettingsFiles).Load(folder, env, choosing(goal, name))
		for _, problem := range problems {
			if !slices.Contains(known, problem) {
				return nil, fmt.Errorf("--provider %s: %s", name, problem.Message)
			}
		}
		provider, model := settings.Provider, settings.Model.Name
		if goal == engine.NextEdit {
			provider, model, settings.Provider = settings.Edit.Provider, settings.Edit.Model.Name, "builtin"
		} else {
			settings.Edit.Provider = ""
		}
		if provider != "" && provider != "builtin" {
			label := strings.TrimSuffix(provider+":"+model, ":")
			all = append(all, contender{label, replay.Setup{Settings: settings, ModelOnly: true}},
				contender{label + " + builtin", replay.Setup{Settings: settings}})
		} else if name != "" && !strings.EqualFold(name, "builtin") {
			return nil, errors.New("--provider " + name + " does not make this kind of suggestion")
		}
	}
	return all, nil
}

// choosing returns the options of an editor that picks PROVIDER[:MODEL], so that keys go only where they may.
func choosing(goal engine.Kind, name string) json.RawMessage {
	if name == "" {
		return nil
	}
	provider, model, hasModel := strings.Cut(name, ":")
	options := map[string]any{"provider": provider}
	if hasModel {
		options["model"] = map[string]string{"model_name": model}
	}
	if goal == engine.NextEdit {
		options = map[string]any{"edit": options}
	}
	raw, _ := json.Marshal(options) // strings cannot fail
	return raw
}

// compare plays to each contender in turn, with a progress bar.
func compare(cmd *cobra.Command, contenders []contender, unit string, play func(label string, editor *replay.Editor, progress replay.Progress) error) error {
	bar := newProgressBar(cmd.ErrOrStderr(), unit)
	defer bar.finish()
	for _, c := range contenders {
		editor, err := replay.NewEditor(cmd.Context(), c.Setup)
		if err == nil {
			err = play(c.label, editor, func(done, total int) { bar.show(c.label, done, total) })
			editor.Close()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.label, err)
		}
	}
	return nil
}
