package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/model/llamaserver"
	"snek/server/internal/model/modelstore"
	"snek/server/internal/provider/catalog"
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
		Long: "Download a model if need be, and choose it in your settings. " + modelSources +
			" A Sweep or Zeta model is used for next edits, and any other for ghost text. `builtin` goes back to no model.",
		Example: "  snek model use\n  snek model use sweep-next-edit-1.5b\n  snek model use ~/models/coder.gguf",
		RunE: func(cmd *cobra.Command, args []string) error {
			source := append(args, modelstore.DefaultName)[0]
			name, choice := "builtin", []config.Assignment{{Name: "provider", Value: "builtin"}, {Name: "edit.provider", Value: "builtin"}}
			if !strings.EqualFold(source, name) {
				m, err := pullModel(cmd, source)
				if err != nil {
					return err
				}
				block := ""
				if name = m.Name; modelstore.RewriteFormat(name) != "" {
					block = "edit."
				}
				choice = []config.Assignment{{Name: block + "provider", Value: catalog.Local}, {Name: block + "model.model_name", Value: name}}
			}
			path, err := config.Save(endpoint.NewHello().Env, choice...)
			if err != nil {
				return err
			}
			if obstacle := a.obstacleTo(name); obstacle != "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "snek:", obstacle)
			}
			return a.print(cmd, map[string]string{"model": name, "settings": path}, func(out io.Writer) {
				fmt.Fprintf(out, "%s now chooses %s; `snek doctor` tries it\n", path, name)
			})
		},
	}
}

// obstacleTo says what keeps a choice that has just been saved from working here.
func (a *app) obstacleTo(name string) string {
	const overridden = "a SNEK_* variable or .snek/config.json overrides this choice here: see `snek doctor`"
	settings, _ := a.ownSettings()
	command := settings.Model.ServerCommand
	switch {
	case name == "builtin" && settings.Provider == name:
		return ""
	case !slices.Contains(a.localModels(), name):
		return overridden
	case modelstore.RewriteFormat(name) != "" && settings.Edit.Model.ServerCommand != "":
		command = settings.Edit.Model.ServerCommand
	}
	if _, err := llamaserver.Program(command); err != nil {
		return err.Error()
	}
	return ""
}
