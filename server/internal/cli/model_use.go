package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/model/modelstore"
	"snek/server/internal/model/selection"
)

const modelSources = "MODEL is a name from `snek model list`, OWNER/REPOSITORY[:QUANTISATION] on the Hugging Face hub, or a GGUF file."

func (a *app) modelPullCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pull MODEL", Short: "Download a model", Long: "Download a model. " + modelSources, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := pullModel(cmd, args[0])
			if err != nil {
				return err
			}
			return a.print(cmd, m, func(out io.Writer) { fmt.Fprintf(out, "%s is installed as %s\n", m.Name, m.Path) })
		},
	}
}

func pullModel(cmd *cobra.Command, source string) (modelstore.Model, error) {
	store, err := modelstore.Default()
	if err != nil {
		return modelstore.Model{}, err
	}
	bar := newProgressBar(cmd.ErrOrStderr(), "MiB")
	defer bar.finish()
	return store.Pull(cmd.Context(), modelstore.DefaultHub(), source, func(done, total int64) { bar.show(source, int(done>>20), int(total>>20)) })
}

func (a *app) modelUseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "use [MODEL]", Short: "Download a model if need be, and choose it in your settings", Args: cobra.MaximumNArgs(1),
		Long: "Download a model if need be, and choose it in your settings. With no MODEL, time this machine and take the largest preset that keeps up. " +
			modelSources + " A Sweep or Zeta model is used for next edits, and any other for ghost text. `builtin` goes back to no model.",
		Example: "  snek model use\n  snek model use sweep-next-edit-1.5b\n  snek model use ~/models/coder.gguf",
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen := selection.Choice{Model: modelstore.Model{Name: "builtin"}}
			assignments := []config.Assignment{{Name: "provider", Value: "builtin"}, {Name: "edit.provider", Value: "builtin"}}
			if len(args) == 0 || !strings.EqualFold(args[0], "builtin") {
				var err error
				if chosen, assignments, err = a.installModel(cmd, append(args, "")[0]); err != nil {
					return err
				}
			}
			path, err := config.Save(endpoint.NewHello().Env, assignments...)
			if err != nil {
				return err
			}
			if a.overrides(chosen.Model.Name) {
				fmt.Fprintln(cmd.ErrOrStderr(), "snek: a SNEK_* variable or .snek/config.json overrides this choice here: see `snek doctor`")
			}
			result := struct {
				Model    string          `json:"model"`
				Settings string          `json:"settings"`
				Reason   string          `json:"reason,omitempty"`
				Speed    selection.Speed `json:"speed,omitzero"`
			}{chosen.Model.Name, path, chosen.Reason, chosen.Speed}
			return a.print(cmd, result, func(out io.Writer) {
				if chosen.Reason != "" {
					fmt.Fprintf(out, "picked %s: %s\n", result.Model, chosen.Reason)
				}
				fmt.Fprintf(out, "%s now chooses %s; `snek doctor` tries it\n", path, result.Model)
			})
		},
	}
}

// installModel makes a model ready in the runtime that is installed, and returns the settings that choose it. An empty source leaves the choice to a timing.
func (a *app) installModel(cmd *cobra.Command, source string) (chosen selection.Choice, _ []config.Assignment, err error) {
	ctx, say := cmd.Context(), func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), "snek:", line) }
	settings, _ := a.ownSettings()
	command := settings.Model.ServerCommand
	if modelstore.RewriteFormat(source) != "" {
		command = cmp.Or(settings.Edit.Model.ServerCommand, command)
	}
	runtime, absent := selection.FindRuntime(command)
	if absent != nil {
		say(absent.Error())
	} else if warning := runtime.Warning(ctx); warning != "" {
		say(warning)
	}
	if source == "" && absent != nil {
		say("so this machine cannot be timed: taking " + modelstore.DefaultName + "; run this again once llama.cpp or Ollama is installed")
		source = modelstore.DefaultName
	}
	if source != "" {
		if chosen.Model, err = pullModel(cmd, source); err == nil {
			err = runtime.Install(ctx, chosen.Model)
		}
		return chosen, runtime.Settings(chosen.Model), err
	}
	store, err := modelstore.Default()
	if err != nil {
		return chosen, nil, err
	}
	pull := func(_ context.Context, name string) (modelstore.Model, error) { return pullModel(cmd, name) }
	chosen, err = selection.Selector{Runtime: runtime, Store: store, Pull: pull, Say: say}.Select(ctx)
	return chosen, runtime.Settings(chosen.Model), err
}

// overrides reports whether other settings keep a choice that has just been saved from applying here.
func (a *app) overrides(name string) bool {
	if settings, _ := a.ownSettings(); name == "builtin" {
		return settings.Provider != name
	}
	return !slices.Contains(a.localModels(), name)
}
