package doctor

import (
	"context"
	"strings"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/editor"
)

const (
	// slowMS is the wait past which a typist has usually moved on.
	slowMS = 1500
	// loadingPatience is how long a model of snek's own may take to load.
	loadingPatience = 2 * time.Minute
)

// A Try has the daemon send its sample to the model for ghost text, or to that for next edits.
type Try func(ctx context.Context, edit bool) (editor.Trial, error)

// Providers makes a real request to each model that the settings name.
func Providers(ctx context.Context, settings config.Settings, try Try) []Finding {
	findings := []Finding{finding("ghost text", OK, "builtin, with no model"), finding("next edits", OK, "builtin, with no model")}
	if settings.Provider != "builtin" {
		findings[0] = judge(ctx, "ghost text", settings.Provider, settings.Model, false, try)
	}
	if settings.Edit.Provider != "" {
		findings[1] = judge(ctx, "next edits", settings.Edit.Provider, settings.Edit.Model, true, try)
	}
	return findings
}

func judge(ctx context.Context, check, provider string, m config.Model, edit bool, try Try) Finding {
	ctx, cancel := context.WithTimeout(ctx, loadingPatience+time.Duration(m.TimeoutMS)*time.Millisecond)
	defer cancel()
	name := strings.TrimSpace(provider + " " + m.Name)
	switch trial, err := try(ctx, edit); {
	case err != nil:
		return finding(check, Error, "%s: %v", name, err)
	case !trial.Usable && edit:
		return finding(check, Warn, "%s answered, but proposed no edit after a rename: check edit.provider and edit.model.format", name)
	case !trial.Usable:
		return finding(check, Error, "%s answered with no usable text: check provider and model.format; "+
			"if the model reasons first, turn that off with model.extra_body, or raise model.max_tokens", name)
	case trial.MS > slowMS:
		return finding(check, Warn, "%s took %.0f ms: if a second run is as slow, try a smaller model", name, trial.MS)
	default:
		return finding(check, OK, "%s answered in %.0f ms", name, trial.MS)
	}
}
