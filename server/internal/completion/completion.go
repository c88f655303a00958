// Package completion runs the exchange that every model provider of ghost text shares:
// sampling, streaming and trimming. A format only renders its prompt.
package completion

import (
	"cmp"
	"context"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const (
	defaultMaxTokens = 256
	defaultMaxLines  = 12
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
type Format func(req predict.Request, body model.Body) (Question, error)

// A Provider predicts ghost text with a model.
type Provider struct {
	Client     *model.Client
	Model      config.Model
	Completion config.Completion
	Format     Format
}

// Predict implements predict.Predictor.
func (p Provider) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	name, err := p.Client.Name(ctx, req.Manual)
	if err != nil {
		return predict.Prediction{}, err
	}
	question, err := p.Format(req, p.sampling(req, name))
	if err != nil {
		return predict.Prediction{}, err
	}
	question.Call.Manual = req.Manual
	reading := p.read(req, question, early)
	reply, err := p.Client.Stream(ctx, question.Call, func(soFar string) bool { return reading.more(soFar, 0) })
	if err != nil {
		return predict.Prediction{}, err
	}
	return reading.finish(reply, 0), nil
}

// sampling returns the settings with which the named model is asked.
func (p Provider) sampling(req predict.Request, name string) model.Body {
	return model.Body{Model: name, MaxTokens: p.maxTokens(req), Temperature: new(p.temperature(req))}
}

// MaxLines returns the most lines that a suggestion may have.
func (p Provider) MaxLines() int { return cmp.Or(max(p.Completion.MaxLines, 0), defaultMaxLines) }

// maxTokens returns the lower of the caps that are set.
func (p Provider) maxTokens(req predict.Request) int {
	setting, session := max(p.Model.MaxTokens, 0), max(req.Context.MaxTokens, 0)
	if setting > 0 && session > 0 {
		return min(setting, session)
	}
	return cmp.Or(setting, session, defaultMaxTokens)
}

// temperature rises with each alternative, up to the 1 that every server accepts.
func (p Provider) temperature(req predict.Request) float64 {
	if req.Alternative <= 0 {
		return p.Model.Temperature
	}
	return max(p.Model.Temperature, float64(min(6+req.Alternative, 10))/10)
}
