package llamacpp

import (
	"context"
	"errors"
	"path"
	"sync"

	"snek/server/internal/completion"
	"snek/server/internal/decode"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/fim"
)

// replyRoom is the tokens of a slot that a prompt leaves for the suggestion.
const replyRoom = 128

// decoding holds the decoder of the model that the server has now.
type decoding struct {
	mu    sync.Mutex // guards the fields below
	facts completion.Facts
	// decoder is nil if the model that facts describes cannot be decoded.
	decoder *decode.Decoder
}

func (d *decoding) set(facts completion.Facts, decoder *decode.Decoder) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.facts, d.decoder = facts, decoder
}

func (d *decoding) get() (completion.Facts, *decode.Decoder) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.facts, d.decoder
}

// Decode implements completion.Decoding. A request for each token only pays on this machine.
func (a *api) Decode(ctx context.Context, req predict.Request, facts completion.Facts, early func(predict.Prediction)) (predict.Prediction, error) {
	if !facts.ListsTokens || !a.client.Local() {
		return predict.Prediction{}, completion.ErrNotDecoded
	}
	facts.Infills = true // Finding out otherwise does not make it another model.
	known, decoder := a.decoding.get()
	if known != facts {
		var err error
		if decoder, err = a.newDecoder(ctx, facts); err != nil {
			return predict.Prediction{}, err
		}
		a.decoding.set(facts, decoder)
	}
	if decoder == nil {
		return predict.Prediction{}, completion.ErrNotDecoded
	}
	prediction, err := decoder.Predict(ctx, req, early)
	if errors.Is(err, errNoProbabilities) {
		a.decoding.set(facts, nil)
		return predict.Prediction{}, completion.ErrNotDecoded
	}
	return prediction, err
}

// newDecoder returns nil for a model that can fill in the middle with tokens that only the server knows. /infill serves it better.
func (a *api) newDecoder(ctx context.Context, facts completion.Facts) (*decode.Decoder, error) {
	template := a.template
	if template == nil {
		infills, err := a.infills(ctx)
		if err != nil {
			return nil, err
		}
		if infills {
			if template, err = fim.TemplateOf(fim.FormatOf(path.Base(facts.File))); template == nil {
				return nil, err
			}
		}
	}
	options := decode.Options{
		Format: decode.Plain, Slots: facts.Slots, PromptTokens: max(facts.Context-replyRoom, facts.Context/2),
		MaxTokens: max(a.settings.Model.MaxTokens, 0), MaxLines: a.settings.MaxLines(),
	}
	if setting := a.settings.Model.ContextTokens; setting > 0 {
		options.PromptTokens = min(options.PromptTokens, setting)
	}
	if template != nil {
		options.Format = decode.Format{Snippets: template.Snippets, Head: template.Head, ReadsAfter: true}
	}
	return decode.New(&TokenServer{Client: a.client, Name: a.name}, options), nil
}

// infills tries /infill with no text.
func (a *api) infills(ctx context.Context) (bool, error) {
	empty := body{Model: a.name, Prefix: new(""), Suffix: new(""), Predict: 1, Temperature: new(0.0), Slot: new(0)}
	_, err := a.client.Fetch(ctx, model.Request{Path: "/infill", Body: empty})
	if !errors.Is(err, model.ErrUnsupported) {
		return err == nil, err
	}
	// The refusal began a back-off, which a request that succeeds ends.
	_, err = a.client.Fetch(ctx, model.Request{Path: "/props", Manual: true})
	return false, err
}
