// Package ghost runs the exchange that every model provider of ghost text shares:
// sampling, streaming and trimming. A format only renders its prompt.
package ghost

import (
	"cmp"
	"context"
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/provider"
	"snek/server/internal/provider/prompt"
	"snek/server/internal/provider/trim"
)

const (
	defaultMaxTokens = 256
	defaultMaxLines  = 12
	// recheckBytes is how far a line may grow before it is checked for a loop.
	recheckBytes = 64
)

// A Question is a rendered prompt.
type Question struct {
	Call model.Call
	// Parts are what the prompt was made from.
	Parts prompt.Parts
	// Stops are tokens that end the reply even if the server lets them through.
	Stops []string
}

// A Format renders a request. The body it is given has the model's name and the sampling settings.
type Format func(req provider.Request, body model.Body) (Question, error)

// A Provider predicts ghost text with a model.
type Provider struct {
	Client     *model.Client
	Model      config.Model
	Completion config.Completion
	Format     Format
}

// Predict implements provider.Provider.
func (p Provider) Predict(ctx context.Context, req provider.Request, early func(provider.Prediction)) (provider.Prediction, error) {
	name, err := p.Client.Name(ctx, req.Manual)
	if err != nil {
		return provider.Prediction{}, err
	}
	question, err := p.Format(req, model.Body{Model: name, MaxTokens: p.maxTokens(req), Temperature: new(p.temperature(req))})
	if err != nil {
		return provider.Prediction{}, err
	}
	question.Call.Manual = req.Manual
	site := trim.Site{
		Before: question.Parts.Before, After: question.Parts.After,
		Language: req.File.Language, Indent: req.File.Doc.IndentNear(req.Cursor),
		MaxLines: cmp.Or(max(p.Completion.MaxLines, 0), defaultMaxLines),
		Stops:    question.Stops, Chat: len(question.Call.Body.Messages) > 0,
	}

	shown, checked := "", 0
	reply, err := p.Client.Stream(ctx, question.Call, func(soFar string) bool {
		if fresh := soFar[checked:]; len(fresh) < recheckBytes && !strings.Contains(fresh, "\n") {
			return true
		}
		checked = len(soFar)
		certain, enough := site.Clean(soFar, trim.Open)
		if !enough && early != nil && len(certain) > len(shown) && strings.HasPrefix(certain, shown) {
			shown = certain
			early(provider.Ghost(req, shown))
		}
		return !enough
	})
	if err != nil {
		return provider.Prediction{}, err
	}
	end := trim.Finished
	if reply.Cut {
		end = trim.Open
	}
	insert, _ := site.Clean(reply.Text, end)
	if !strings.HasPrefix(insert, shown) {
		insert = shown // what is on screen is never taken back
	}
	return provider.Ghost(req, insert), nil
}

// maxTokens returns the lower of the caps that are set.
func (p Provider) maxTokens(req provider.Request) int {
	setting, session := max(p.Model.MaxTokens, 0), max(req.Context.MaxTokens, 0)
	if setting > 0 && session > 0 {
		return min(setting, session)
	}
	return cmp.Or(setting, session, defaultMaxTokens)
}

// temperature rises with each alternative, up to the 1 that every server accepts.
func (p Provider) temperature(req provider.Request) float64 {
	if req.Alternative <= 0 {
		return p.Model.Temperature
	}
	return max(p.Model.Temperature, float64(min(6+req.Alternative, 10))/10)
}
