package catalog

import (
	"context"

	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/provider/local"
)

// An Entry is a model provider, with what status and the engine need to know of it. Predict
// is the only way to the provider, so nothing reaches a model that has not passed the gate.
type Entry struct {
	Name string
	// Local is set when the endpoint is on this machine.
	Local bool
	// Endpoint holds no credentials.
	Endpoint string
	// Note names a setting worth fixing, or is empty.
	Note     string
	provider predict.Predictor
	// client is nil for a provider whose server snek starts itself.
	client *model.Client
}

// Exists reports whether the entry is not the zero one.
func (e Entry) Exists() bool { return e.provider != nil }

// Predict is predict.Predictor's method, for a request that has passed the gate.
func (e Entry) Predict(ctx context.Context, request outgoing.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	content, err := request.Content()
	if err != nil {
		return predict.Prediction{}, err
	}
	return e.provider.Predict(ctx, content, early)
}

// Feedback implements predict.Listener.
func (e Entry) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	for _, party := range []any{e.provider, prediction.Token} {
		if listener, ok := party.(predict.Listener); ok {
			listener.Feedback(prediction, outcome)
		}
	}
}

// Preload starts loading the model, if snek runs its server.
func (e Entry) Preload() {
	if p, ok := e.provider.(*local.Provider); ok {
		p.Preload()
	}
}

// RefuseForwarding keeps text from a model that a server on this machine would forward to another, as Ollama can.
// It fails if the settings already show such a model; otherwise the server is asked before the first request.
func (e Entry) RefuseForwarding() error {
	if e.client == nil {
		return nil
	}
	return e.client.RefuseForwarding()
}

// Warms reports whether the provider's server is known to cache prompts, and costs nothing to ask.
func (e Entry) Warms() bool {
	_, isNative := e.provider.(*completion.Native)
	return e.Local && (isNative || e.Name == Local)
}
