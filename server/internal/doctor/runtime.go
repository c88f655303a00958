package doctor

import (
	"context"

	"snek/server/internal/config"
	"snek/server/internal/model/selection"
	"snek/server/internal/provider/catalog"
)

// Runtime suggests a model to a user who has none, and warns of a slow build of the program that runs one.
// It only runs programs: a server that the user has not named gets no request.
func Runtime(ctx context.Context, settings config.Settings) (findings []Finding) {
	modelless := settings.Provider == "builtin" && settings.Edit.Provider == ""
	if !modelless && settings.Provider != catalog.Local && settings.Edit.Provider != catalog.Local {
		return nil
	}
	runtime, err := selection.FindRuntime(settings.Model.ServerCommand)
	switch {
	case err != nil && modelless:
		return []Finding{finding("models", Info, "a small model also completes comments, strings and new code: install llama.cpp or Ollama, and run `snek model use`")}
	case err != nil:
		return nil // The model's own check has said so.
	case modelless:
		findings = append(findings, finding("models", Info, "%s is installed: `snek model use` times this machine and picks a model for it", runtime.Name()))
	}
	if warning := runtime.Warning(ctx); warning != "" {
		findings = append(findings, finding("models", Warn, "%s", warning))
	}
	return findings
}
