// Package sweepapi asks Sweep's hosted service for the next edit.
package sweepapi

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

// A Provider predicts next edits with Sweep's service.
type Provider struct {
	Client   *model.Client
	Settings config.Edit
	// FeedbackClient is nil unless the user has opted in.
	FeedbackClient *model.Client
}

// A receipt is a prediction's token.
type receipt struct {
	id string
	at time.Time
}

// Predict implements predict.Predictor.
func (p Provider) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	material, err := rewrite.Gather(req, p.Settings, shape)
	if err != nil {
		return predict.Prediction{}, err
	}
	request := model.Request{Path: "/backend/next_edit_autocomplete", Body: bodyOf(req, material), Manual: req.Manual, Brotli: true}
	reply, err := p.Client.Read(ctx, request, firstAnswer, nil)
	if err != nil {
		return predict.Prediction{}, err
	}
	prediction := rewrite.Prediction(req, Edits(material.Region, reply.Text))
	if len(prediction.Edits) > 0 {
		prediction.Token = receipt{gjson.Get(reply.Text, "autocomplete_id").Str, time.Now()}
	}
	return prediction, nil
}

func firstAnswer(event gjson.Result) (string, model.Progress) {
	if !event.Get("completion").Exists() && !event.Get("completions").Exists() {
		return "", model.Unrelated
	}
	return event.Raw, model.Finished
}

type completion struct {
	Start  int    `json:"start_index"`
	End    int    `json:"end_index"`
	Text   string `json:"completion"`
	Finish string `json:"finish_reason"`
}

// Edits reads the JSON of a reply, whose offsets count in the region as it was sent.
func Edits(region rewrite.Region, reply string) []text.Edit {
	var answer struct {
		completion
		All []completion `json:"completions"`
	}
	if json.Unmarshal([]byte(reply), &answer) != nil {
		return nil
	}
	if len(answer.All) == 0 {
		answer.All = []completion{answer.completion}
	}
	slices.SortStableFunc(answer.All, func(a, b completion) int { return cmp.Compare(a.Start, b.Start) })
	sent, end := region.Shown(""), 0
	var updated strings.Builder
	for _, c := range answer.All {
		switch {
		case c.Text == "": // This is how the service says "nothing", so it cannot be taken for a deletion.
			continue
		case c.Start < end || c.End < c.Start || c.End > len(sent) || c.Finish == "length":
			return nil
		}
		updated.WriteString(sent[end:c.Start] + c.Text)
		end = c.End
	}
	if updated.WriteString(sent[end:]); !utf8.ValidString(updated.String()) {
		return nil
	}
	return region.Replace(updated.String())
}

var events = map[predict.Outcome]string{
	predict.Shown: "shown", predict.Accepted: "accepted", predict.Rejected: "disposed", predict.Ignored: "disposed",
}

// Feedback implements predict.Listener. It sends counts, and neither code nor a name for this machine.
func (p Provider) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	token, ours := prediction.Token.(receipt)
	if !ours {
		return
	}
	additions, deletions := 0, 0
	for _, edit := range prediction.Edits {
		additions, deletions = additions+len(edit.Text), deletions+edit.End-edit.Start
	}
	rewrite.Tell(p.FeedbackClient, "/backend/track_autocomplete_metrics", map[string]any{
		"event_type": "autocomplete_suggestion_" + events[outcome], "suggestion_type": "POPUP", "autocomplete_id": token.id,
		"additions": additions, "deletions": deletions, "lifespan": time.Since(token.at).Milliseconds(),
		"edit_tracking": "", "edit_tracking_line": nil, "debug_info": "snek", "device_id": "", "privacy_mode_enabled": true,
	})
}
