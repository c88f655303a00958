// Package mercury asks Inception's Mercury Edit for the next edit.
package mercury

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

// The markers around the region, and at the cursor.
const (
	RegionStart = "<|code_to_edit|>\n"
	RegionEnd   = "<|/code_to_edit|>\n"
	Cursor      = "<|cursor|>"

	fence = "```"
)

var shape = rewrite.Shape{
	Fixed: len(render(rewrite.Material{})) + len(Cursor), Paths: 1, Copies: 1,
	Reach: 20, SurroundingTokens: 1000, Events: 16,
	Event: func(e rewrite.Event) string { return "--- " + e.Path + "\n+++ " + e.Path + "\n" + e.Hunk + "\n\n" },
	Snippet: func(s predict.Snippet) string {
		return "<|recently_viewed_code_snippet|>\ncode_snippet_file_path: " + s.Path + "\n" + s.Text + "<|/recently_viewed_code_snippet|>\n"
	},
}

func render(m rewrite.Material) string {
	return "<|recently_viewed_code_snippets|>\n" + m.Context + "<|/recently_viewed_code_snippets|>\n\n" +
		"<|current_file_content|>\ncurrent_file_path: " + m.Path + "\n" + m.Before +
		RegionStart + m.Region.Shown(Cursor) + RegionEnd + m.After + "<|/current_file_content|>\n\n" +
		"<|edit_diff_history|>\n" + m.History + "<|/edit_diff_history|>\n"
}

// Edits reads a finished reply.
func Edits(region rewrite.Region, reply string) []text.Edit {
	// Only the outer fences are the format's: the region may hold its own.
	if bare := strings.TrimSpace(reply); strings.HasPrefix(bare, fence) {
		_, reply, _ = strings.Cut(bare, "\n")
		reply = strings.TrimSuffix(reply, fence)
	}
	if strings.TrimSpace(reply) == "None" {
		return nil
	}
	return region.Edits(strings.ReplaceAll(reply, Cursor, ""))
}

// A Provider predicts next edits with Mercury.
type Provider struct {
	Client   *model.Client
	Settings config.Edit
	// FeedbackClient is nil unless the user has opted in.
	FeedbackClient *model.Client
}

// A replyID is a prediction's token.
type replyID string

// Predict implements predict.Predictor. A diffusion model writes all lines at once, so nothing comes early.
func (p Provider) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	name, err := p.Client.Name(ctx, req.Manual)
	if err != nil {
		return predict.Prediction{}, err
	}
	material, err := rewrite.Gather(req, p.Settings, shape)
	if err != nil {
		return predict.Prediction{}, err
	}
	body := struct {
		model.Body
		Stream bool `json:"stream"`
	}{Body: model.Body{Model: name, Messages: []model.Message{{Role: "user", Content: render(material)}}, MaxTokens: p.Settings.Model.MaxTokens}}

	var id replyID
	decode := func(event gjson.Result) (string, model.Progress) {
		id = replyID(event.Get("id").Str)
		return model.Choices(event)
	}
	reply, err := p.Client.Read(ctx, model.Request{Path: "edit/completions", Body: body, Manual: req.Manual}, decode, nil)
	if err != nil || reply.Cut {
		return predict.Prediction{}, err
	}
	prediction := rewrite.Prediction(req, Edits(material.Region, reply.Text))
	if len(prediction.Edits) > 0 {
		prediction.Token = id
	}
	return prediction, nil
}

var actions = map[predict.Outcome]string{predict.Accepted: "accept", predict.Rejected: "reject", predict.Ignored: "ignore"}

// Feedback implements predict.Listener.
func (p Provider) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	if id, _ := prediction.Token.(replyID); id != "" && actions[outcome] != "" {
		rewrite.Tell(p.FeedbackClient, "feedback", map[string]string{
			"request_id": string(id), "provider_name": "snek", "provider_version": rewrite.ClientVersion, "user_action": actions[outcome],
		})
	}
}
