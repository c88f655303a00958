package doctor

import (
	"context"
	"os/exec"
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/engine"
	"snek/server/internal/eval/replay"
	"snek/server/internal/text"
)

// slowMS is the wait past which a typist has usually moved on.
const slowMS = 1500

// The sample is made up, so that checking sends none of the user's code.
const (
	sampleStart = "def area(w, height):\n    return w * height\n"
	sampleEnd   = "\n\ndef perimeter(width, height):\n    return "
)

// Providers makes a real request to each model that the settings name.
func Providers(ctx context.Context, settings config.Settings) []Finding {
	ghost, edits := settings, settings
	ghost.Edit.Provider, edits.Provider = "", "builtin"
	findings := []Finding{finding("ghost text", OK, "builtin, with no model"), finding("next edits", OK, "builtin, with no model")}
	if settings.Provider != "builtin" {
		findings[0] = try(ctx, "ghost text", settings.Provider+" "+settings.Model.Name, ghost, engine.GhostText)
	}
	if settings.Edit.Provider != "" {
		findings[1] = try(ctx, "next edits", settings.Edit.Provider+" "+settings.Edit.Model.Name, edits, engine.NextEdit)
	}
	if settings.Provider == "builtin" && settings.Edit.Provider == "" {
		findings = append(findings, installed()...)
	}
	return findings
}

func try(ctx context.Context, check, name string, settings config.Settings, goal engine.Kind) Finding {
	name = strings.TrimSpace(name)
	editor, err := replay.NewEditor(ctx, replay.Setup{Settings: settings, ModelOnly: true})
	if err != nil {
		return finding(check, Error, "%s: %v", name, err)
	}
	defer editor.Close()
	editor.Open("sample.py", sampleStart)
	editor.Apply(text.Insert(len(sampleStart), sampleEnd), false)
	if goal == engine.NextEdit {
		editor.Apply(text.Insert(len("def area(w"), "idth"), false)
	}
	if _, err := editor.Suggest(ctx, engine.Request{Kind: goal, Manual: true}); err != nil {
		return finding(check, Error, "%s: %v", name, err)
	}
	ms := editor.Latency().Median
	if ms > slowMS {
		return finding(check, Warn, "%s took %.0f ms: if a second run is as slow, try a smaller model", name, ms)
	}
	return finding(check, OK, "%s answered in %.0f ms", name, ms)
}

// installed looks on PATH only: a server that the user has not named gets no request.
func installed() (findings []Finding) {
	if _, err := exec.LookPath("llama-server"); err == nil {
		findings = append(findings, finding("models", Info, "llama.cpp is installed: `snek model use` downloads a model and runs it"))
	}
	if _, err := exec.LookPath("ollama"); err == nil {
		findings = append(findings, finding("models", Info, "Ollama is installed: `ollama pull qwen2.5-coder:1.5b-base`, "+
			"then set SNEK_PROVIDER=ollama and SNEK_MODEL to that name"))
	}
	return findings
}
