package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"snek/server/internal/model"
	"snek/server/internal/model/llamaserver"
	"snek/server/internal/model/modelstore"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/provider/local"
)

func init() { register((*app).modelCommand) }

func (a *app) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "model", Short: "Download and choose the model that snek runs on this machine",
		Args: cobra.NoArgs, RunE: a.listModels,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List presets and installed models", Args: cobra.NoArgs, RunE: a.listModels},
		a.modelUseCommand(), a.modelPullCommand(), a.modelRemoveCommand(), a.modelStopCommand(), modelServeCommand(),
	)
	return cmd
}

type modelRow struct {
	Name      string `json:"name"`
	About     string `json:"about,omitempty"`
	Installed bool   `json:"installed"`
	Bytes     int64  `json:"bytes,omitempty"`
	InUse     bool   `json:"in_use"`
	Running   bool   `json:"running"`
}

func (a *app) listModels(cmd *cobra.Command, _ []string) error {
	servers, err := installedServers()
	if err != nil {
		return err
	}
	var rows []modelRow
	for _, preset := range modelstore.Presets {
		rows = append(rows, modelRow{Name: preset.Name, About: preset.About})
	}
	for _, server := range servers {
		at := slices.IndexFunc(rows, func(row modelRow) bool { return row.Name == server.Model.Name })
		if at < 0 {
			at, rows = len(rows), append(rows, modelRow{Name: server.Model.Name})
		}
		rows[at].Installed, rows[at].Bytes, rows[at].Running = true, server.Model.Bytes, server.Running()
	}
	inUse := a.localModels()
	for i := range rows {
		rows[i].InUse = slices.Contains(inUse, rows[i].Name)
	}
	return a.print(cmd, map[string]any{"models": rows}, func(out io.Writer) {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tSTATE\tFOR")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\n", row.Name, row.state(), row.About)
		}
		_ = table.Flush()
	})
}

func (r modelRow) state() string {
	states := []string{"not installed"}
	if r.Installed {
		states[0] = fmt.Sprintf("%d MiB", r.Bytes>>20)
	}
	if r.InUse {
		states = append(states, "in use")
	}
	if r.Running {
		states = append(states, "running")
	}
	return strings.Join(states, ", ")
}

// localModels names the models that the settings here have snek run, or Ollama from a copy of the store's file.
func (a *app) localModels() (names []string) {
	settings, _ := a.ownSettings()
	if settings.Provider == catalog.Local {
		names = append(names, modelstore.NameOf(cmp.Or(settings.Model.Name, modelstore.DefaultName)))
	}
	if settings.Edit.Provider == catalog.Local {
		names = append(names, modelstore.NameOf(settings.Edit.Model.Name))
	}
	if name, copied := strings.CutPrefix(settings.Model.Name, model.OllamaPrefix); copied && settings.Provider == "ollama" {
		names = append(names, name)
	}
	if name, copied := strings.CutPrefix(settings.Edit.Model.Name, model.OllamaPrefix); copied && settings.Edit.Provider != "" {
		names = append(names, name)
	}
	return names
}

func installedServers() ([]llamaserver.Server, error) {
	store, err := modelstore.Default()
	if err != nil {
		return nil, err
	}
	models, err := store.List()
	servers := make([]llamaserver.Server, len(models))
	for i := 0; i < len(models) && err == nil; i++ {
		servers[i], err = llamaserver.For(models[i])
	}
	return servers, err
}

func (a *app) modelRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rm NAME", Aliases: []string{"remove"}, Short: "Delete a downloaded model, or the link to a file of your own",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := modelstore.NameOf(args[0])
			store, err := modelstore.Default()
			if err != nil {
				return err
			}
			server, absent := local.Locate(name)
			if err = store.Remove(name); err == nil && absent == nil {
				err = server.Stop(cmd.Context())
			}
			if err != nil {
				return err
			}
			if slices.Contains(a.localModels(), name) {
				fmt.Fprintf(cmd.ErrOrStderr(), "snek: the settings still name %s: run `snek model use` with another, or with builtin\n", name)
			}
			return a.print(cmd, map[string]string{"removed": name}, func(out io.Writer) { fmt.Fprintln(out, "removed", name) })
		},
	}
}

func (a *app) modelStopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Free the memory of running models until they are next needed", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			servers, err := installedServers()
			if err != nil {
				return err
			}
			servers = slices.DeleteFunc(servers, func(s llamaserver.Server) bool { return !s.Running() })
			for _, server := range servers {
				if err := server.Stop(cmd.Context()); err != nil {
					return err
				}
			}
			return a.print(cmd, map[string]int{"stopped": len(servers)}, func(out io.Writer) { fmt.Fprintln(out, "stopped", len(servers)) })
		},
	}
}

// modelServeCommand is what llamaserver.Server.Start runs.
func modelServeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "serve NAME PROGRAM", Short: "Supervise a model's llama-server", Args: cobra.ExactArgs(2), Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := local.Locate(args[0])
			if err != nil {
				return err
			}
			return server.Supervise(cmd.Context(), args[1], llamaserver.IdleTime)
		},
	}
}
