package editor

import (
	"testing"

	"snek/server/internal/config"
	"snek/server/internal/index"
	"snek/server/internal/model"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
	"snek/server/internal/text"
)

// newEditor fills in what shared lacks for an empty workspace.
func newEditor(t *testing.T, shared Shared, statusChanged func(Status, string)) *Editor {
	if shared.Root == "" {
		shared.Root = t.TempDir()
	}
	shared.Gate, shared.Index, shared.Pool = privacy.NewGate(shared.Root), index.New(index.Options{}), model.NewPool()
	t.Cleanup(shared.Pool.Close)
	return New(t.Context(), shared, Events{StatusChanged: statusChanged, VerdictsChanged: func() {}})
}

// withModel returns settings for both kinds of suggestion. The tests only build requests, and send none.
func withModel(baseURL string) config.Settings {
	settings := config.Defaults()
	settings.Provider, settings.Edit.Provider = "chat", "zeta"
	settings.Model.BaseURL, settings.Model.Name = baseURL, "m"
	settings.Edit.Model.BaseURL, settings.Edit.Model.Name = baseURL, "m"
	return settings
}

func configure(e *Editor, settings config.Settings) error {
	_, err := e.Configure(Configuration{
		Settings: settings, Session: session.Snapshot{MaxTokens: session.DefaultMaxTokens}, Rules: e.shared.Gate.Rules(settings.Privacy),
	})
	return err
}

func open(e *Editor, name, content string) text.File {
	uri := "file://" + e.shared.Root + "/" + name
	e.Open(text.File{URI: uri, Language: "python", Doc: text.New(content)})
	return e.Snapshot().Document(uri).File
}

const (
	onThisMachine = "http://127.0.0.1:1/v1"
	elsewhere     = "https://model.invalid/v1"
)
