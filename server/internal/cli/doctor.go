package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/daemon"
	"snek/server/internal/doctor"
	"snek/server/internal/editor"
	"snek/server/internal/lsp"
	"snek/server/internal/session"
)

// maxEditorOptions bounds what --from-editor reads.
const maxEditorOptions = 1 << 20

func init() { register((*app).doctorCommand) }

func (a *app) doctorCommand() *cobra.Command {
	var fromEditor bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the installation, the settings and each model", Args: cobra.NoArgs,
		Long: "Check the daemon, settings, trust and session, send a made-up sample to each model, and try the plugin in Neovim.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var options []byte
			if fromEditor {
				options, _ = io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxEditorOptions))
			}
			findings := []doctor.Finding{}
			a.examine(cmd.Context(), fromEditor, options, func(more ...doctor.Finding) {
				findings = append(findings, more...)
				if !a.asJSON {
					for _, f := range more {
						fmt.Fprintf(cmd.OutOrStdout(), "%-5s  %-10s  %s\n", f.Level, f.Check, f.Message)
					}
				}
			})
			healthy := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Level == doctor.Error })
			err := a.print(cmd, map[string]any{"ok": healthy, "findings": findings}, func(io.Writer) {})
			if err == nil && !healthy {
				err = errors.New("some checks failed")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&fromEditor, "from-editor", false, "read an editor's options from standard input as JSON, and start no Neovim")
	return cmd
}

func (a *app) examine(ctx context.Context, fromEditor bool, options []byte, report func(...doctor.Finding)) {
	folder := session.Open(a.workspace("."))
	settings, problems := new(session.SettingsFiles).Load(folder, endpoint.NewHello().Env, options)
	self, _ := os.Executable() // checkDaemon reports the failure
	report(a.checkDaemon(ctx, self))
	report(doctor.Settings(folder, problems)...)
	report(doctor.Session(ctx, folder, settings.Privacy)...)
	report(doctor.Providers(ctx, settings, func(ctx context.Context, edit bool) (editor.Trial, error) { return a.tryModel(ctx, options, edit) })...)
	report(doctor.Runtime(ctx, settings)...)
	if !fromEditor {
		report(doctor.Neovim(ctx, self))
	}
}

// checkDaemon reaches the daemon as an editor would, which starts one if need be.
func (a *app) checkDaemon(ctx context.Context, self string) doctor.Finding {
	failure := func(err error) doctor.Finding {
		return doctor.Finding{Check: "daemon", Level: doctor.Error, Message: err.Error()}
	}
	at, err := a.endpoint(".")
	if err != nil {
		return failure(err)
	}
	self, _ = filepath.EvalSymlinks(self)
	if _, err := os.Stat(filepath.Join(filepath.Dir(self), "snek-shim")); err != nil {
		return failure(fmt.Errorf("editors need snek-shim beside %s: run `make build`, or copy both programs", self))
	}
	conn, err := at.Connect(ctx)
	if err != nil {
		return failure(err)
	}
	c := newClient(ctx, conn, nil)
	defer c.close()
	var status daemon.Status
	if err := c.ask(ctx, daemon.StatusMethod, nil, &status); err != nil {
		return failure(fmt.Errorf("%w; run `snek stop`, and see `snek log`", err))
	}
	return doctor.Finding{Check: "daemon", Level: doctor.OK, Message: fmt.Sprintf("version %s, pid %d, for %s", status.Version, status.PID, status.Workspace)}
}

// tryModel connects to the daemon as an editor with these options would.
func (a *app) tryModel(ctx context.Context, options json.RawMessage, edit bool) (trial editor.Trial, err error) {
	at, err := a.endpoint(".")
	if err != nil {
		return trial, err
	}
	conn, err := at.Connect(ctx)
	if err != nil {
		return trial, err
	}
	c := newClient(ctx, conn, nil)
	defer c.close()
	if !json.Valid(options) {
		options = nil // The check of the settings has said so.
	}
	if err = c.greet(ctx, options); err == nil {
		err = c.call(ctx, "snek/try", lsp.TryParams{Edit: edit}, &trial)
	}
	return trial, err
}

// ownSettings returns what an editor started from this shell would get, less its own options.
func (a *app) ownSettings() (config.Settings, []config.Problem) {
	return session.Open(a.workspace(".")).Settings()
}
