package catalog

import (
	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
)

// An Entry is a provider with what status and the engine need to know of it.
type Entry struct {
	Name     string
	Provider predict.Predictor
	// Local is set when the endpoint is on this machine.
	Local bool
	// Endpoint holds no credentials.
	Endpoint string
	// Note names a setting worth fixing, or is empty.
	Note string
	// client is nil for a provider whose server snek starts itself.
	client *model.Client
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
	_, isNative := e.Provider.(*completion.Native)
	return e.Local && (isNative || e.Name == Local)
}
