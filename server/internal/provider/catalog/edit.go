package catalog

import (
	"cmp"
	"context"
	"fmt"
	"regexp"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/copilot"
	"snek/server/internal/provider/mercury"
	"snek/server/internal/provider/predictedit"
	"snek/server/internal/provider/sweep"
	"snek/server/internal/provider/sweepapi"
	"snek/server/internal/provider/zeta"
	"snek/server/internal/provider/zeta2"
	"snek/server/internal/rewrite"
)

// An editRow makes one next-edit provider. Its feedback client is nil unless the user has opted in.
type editRow struct {
	defaults model.Defaults
	// feedbackURL is where the default endpoint's owner takes feedback, and feedbackKey whether it wants the key.
	feedbackURL string
	feedbackKey bool
	new         func(client, feedback *model.Client, settings config.Edit) (predict.Predictor, error)
}

var editTable = map[string]editRow{
	"sweep": {defaults: localServer, new: rewriter(
		// The small models' files have revisions of their own, such as q8_0.v2.gguf.
		version{"v1", regexp.MustCompile(`(?i)[01][._]5b`), sweep.Format}, version{"v2", regexp.MustCompile(`(?i)v2|\b7b`), sweep.V2},
	)},
	"zeta":   {defaults: localServer, new: rewriter(version{"1", nil, zeta.Format})},
	"zeta-2": {defaults: localServer, new: rewriter(version{"2", nil, zeta2.Format}, version{"2.1", regexp.MustCompile(`(?i)zeta.?2\.1`), zeta2.Markers})},
	"mercury": {
		defaults:    model.Defaults{BaseURL: "https://api.inceptionlabs.ai/v1", Name: "mercury-edit-2", Hosted: true},
		feedbackURL: "https://api-feedback.inceptionlabs.ai",
		new: func(client, feedback *model.Client, settings config.Edit) (predict.Predictor, error) {
			return mercury.Provider{Client: client, FeedbackClient: feedback, Settings: settings}, nil
		},
	},
	"sweepapi": {
		defaults:    model.Defaults{BaseURL: "https://autocomplete.sweep.dev", Hosted: true},
		feedbackURL: "https://backend.app.sweep.dev", feedbackKey: true,
		new: func(client, feedback *model.Client, settings config.Edit) (predict.Predictor, error) {
			return sweepapi.Provider{Client: client, FeedbackClient: feedback, Settings: settings}, nil
		},
	},
	"predict-edit": {
		defaults: model.Defaults{BaseURL: "https://api.openai.com/v1", Hosted: true},
		new: func(client, _ *model.Client, settings config.Edit) (predict.Predictor, error) {
			return predictedit.Provider{Client: client, Settings: settings}, nil
		},
	},
}

// NewEdit returns the next-edit provider that settings name, for one editor. It does no I/O.
// A process that the provider starts later ends with life.
func NewEdit(life context.Context, settings config.Settings, pool *model.Pool) (Entry, error) {
	name := settings.Edit.Provider
	switch name {
	case Local:
		return localEdits(settings.Edit, pool)
	case "copilot":
		return Entry{Name: name, provider: copilot.New(life, settings.Edit, settings.Privacy.Feedback), Endpoint: "GitHub"}, nil
	}
	row, known := editTable[name]
	if !known {
		return Entry{}, fmt.Errorf("unknown edit.provider %q", name)
	}
	row.defaults.ForEdits = true
	client, err := pool.Client(settings.Edit.Model, row.defaults)
	if err != nil {
		return Entry{}, err
	}
	var feedback *model.Client
	if settings.Privacy.Feedback && row.feedbackURL != "" {
		if feedback, err = pool.Client(row.feedbackModel(settings.Edit.Model, client), model.Defaults{}); err != nil {
			return Entry{}, err
		}
	}
	p, err := row.new(client, feedback, settings.Edit)
	if err != nil {
		return Entry{}, err
	}
	return Entry{Name: name, provider: p, Local: client.Local(), Endpoint: client.Endpoint(), client: client}, nil
}

// feedbackModel keeps feedback with the endpoint that the user chose.
func (r editRow) feedbackModel(m config.Model, client *model.Client) config.Model {
	if client.Endpoint() == r.defaults.BaseURL {
		if m.BaseURL = r.feedbackURL; !r.feedbackKey {
			m.APIKey = ""
		}
	}
	return m
}

// A version is one value of a provider's format setting. Under "auto", the model's name chooses.
type version struct {
	name   string
	models *regexp.Regexp
	format rewrite.Format
}

// rewriter takes the default version first.
func rewriter(versions ...version) func(_, _ *model.Client, _ config.Edit) (predict.Predictor, error) {
	return func(client, _ *model.Client, settings config.Edit) (predict.Predictor, error) {
		wanted, names := cmp.Or(settings.Model.Format, "auto"), "auto"
		known := wanted == names
		for _, v := range versions {
			known, names = known || v.name == wanted, names+", "+v.name
		}
		if !known {
			return nil, fmt.Errorf("unknown edit.model.format %q: use one of %s", wanted, names)
		}
		choose := func(name string) rewrite.Format {
			for _, v := range versions {
				if v.name == wanted || wanted == "auto" && v.models != nil && v.models.MatchString(name) {
					return v.format
				}
			}
			return versions[0].format
		}
		return rewrite.Provider{Client: client, Settings: settings, Format: choose}, nil
	}
}
