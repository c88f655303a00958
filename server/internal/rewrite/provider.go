package rewrite

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A Format is one model family's raw prompt and reply.
type Format struct {
	Shape Shape
	// Render returns the prompt, and the end of it that is also the start of the reply.
	Render func(Material) (prompt, prefill string)
	Stops  []string
	// Decode strips the format's markers from a reply that holds none of Stops.
	// It returns the part of the region that the rest replaces; an empty rest means no edit.
	Decode func(region Region, reply string, whole bool) (Region, string)
}

// Edits reads a finished reply, with its prefill.
func (f Format) Edits(region Region, reply string) []text.Edit {
	reply, _ = f.beforeStop(reply)
	region, updated := f.Decode(region, reply, true)
	return region.Edits(updated)
}

// beforeStop serves for servers that let a stop through.
func (f Format) beforeStop(reply string) (before string, found bool) {
	before = reply
	for _, stop := range f.Stops {
		before, _, _ = strings.Cut(before, stop)
	}
	return before, len(before) < len(reply)
}

// A Provider predicts next edits with a model that rewrites a region.
type Provider struct {
	Client   *model.Client
	Settings config.Edit
	// Format chooses by the model's name.
	Format func(name string) Format
}

// Predict implements predict.Predictor.
func (p Provider) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	name, err := p.Client.Name(ctx, req.Manual)
	if err != nil {
		return predict.Prediction{}, err
	}
	format := p.Format(name)
	material, err := Gather(req, p.Settings, format.Shape)
	if err != nil {
		return predict.Prediction{}, err
	}
	prompt, prefill := format.Render(material)
	body := model.Body{Model: name, Prompt: &prompt, Stop: format.Stops, MaxTokens: material.MaxTokens, Temperature: &p.Settings.Model.Temperature}

	var shown []text.Edit
	checked := 0
	reply, err := p.stream(ctx, body, req.Manual, func(soFar string) bool {
		if !strings.Contains(soFar[checked:], "\n") {
			return true
		}
		checked = len(soFar)
		if _, stopped := format.beforeStop(soFar); stopped {
			return false
		}
		region, updated := format.Decode(material.Region, prefill+soFar, false)
		if edits := region.EarlyEdits(updated); early != nil && len(edits) > len(shown) && slices.Equal(edits[:len(shown)], shown) {
			shown = edits
			early(Prediction(req, edits))
		}
		return true
	})
	if _, stopped := format.beforeStop(reply.Text); err != nil || reply.Cut && !stopped {
		return predict.Prediction{}, err
	}
	return Prediction(req, format.Edits(material.Region, prefill+reply.Text)), nil
}

// Prediction returns the prediction that makes edits to the request's file.
func Prediction(req predict.Request, edits []text.Edit) predict.Prediction {
	if len(edits) == 0 {
		return predict.Prediction{}
	}
	return predict.Prediction{File: req.File, Edits: edits}
}

func (p Provider) stream(ctx context.Context, body model.Body, manual bool, more func(string) bool) (model.Reply, error) {
	if !p.Client.IsOllama() {
		return p.Client.Stream(ctx, model.Call{Path: "completions", Body: body, Manual: manual}, more)
	}
	raw := map[string]any{
		"model": body.Model, "prompt": body.Prompt, "raw": true, "stream": true, "keep_alive": model.OllamaKeepAlive,
		"options": map[string]any{
			"num_predict": body.MaxTokens, "temperature": body.Temperature, "stop": body.Stop, "num_ctx": model.OllamaContext(p.Settings.Model),
			"repeat_penalty": 1, // A rewrite mostly repeats its prompt.
		},
	}
	return p.Client.Read(ctx, model.Request{Path: "/api/generate", Body: raw, Manual: manual}, ollamaEvent, more)
}

func ollamaEvent(event gjson.Result) (string, model.Progress) {
	piece := event.Get("response").Str
	switch done := event.Get("done"); {
	case !done.Exists():
		return "", model.Unrelated
	case !done.Bool():
		return piece, model.Going
	case event.Get("done_reason").Str == "stop":
		return piece, model.Finished
	}
	return piece, model.Limited
}
