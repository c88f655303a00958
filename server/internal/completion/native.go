package completion

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const (
	// factsLife bounds how long a server restarted with another model goes unnoticed.
	factsLife = time.Minute
	// maxTries allows for finding that a model cannot fill in, and for halving a prompt three times.
	maxTries = 5
)

// Facts are what a server says of its model.
type Facts struct {
	Name string
	// Context is the room for prompt and reply together, in tokens.
	Context int
	// Infills is set when the server can put a suffix into the model's own format.
	Infills bool
	// Slots is how many prompts the server caches at once, or 0 when unknown.
	Slots int
	// ListsTokens is set when the server says that it can list the likeliest tokens. File is then the model's.
	ListsTokens bool
	File        string
}

// An Exchange is a rendered request to a native API.
type Exchange struct {
	Path string
	Body any
	// Parts and Stops are as in Question.
	Parts prompt.Parts
	Stops []string
	// Decode reads one event. Probability is the model's probability for the piece, or 1 when unknown.
	Decode func(event gjson.Result) (piece string, probability float64, progress model.Progress)
}

// An API is one server's own protocol.
type API interface {
	// Describe asks for the facts. Along with an error it may return a guess, which is then tried.
	Describe(ctx context.Context, manual bool) (Facts, error)
	// Render fits a request into a budget of tokens.
	Render(req predict.Request, sampling model.Body, facts Facts, tokens int) (Exchange, error)
}

// Decoding is an API that may be able to decode a token at a time, which suits automatic suggestions best.
type Decoding interface {
	// Decode is as predict.Predictor's Predict, or fails with ErrNotDecoded.
	Decode(ctx context.Context, req predict.Request, facts Facts, early func(predict.Prediction)) (predict.Prediction, error)
}

// ErrNotDecoded means that the server must be asked for a whole reply instead.
var ErrNotDecoded = errors.New("this server's model is not decoded a token at a time")

// A Native predicts ghost text through an API that tells the model's context size and probabilities.
type Native struct {
	// Provider's Format is not used.
	Provider
	API   API
	known atomic.Pointer[knowledge]
}

type knowledge struct {
	Facts
	// halvings counts how often the prompt's size was underestimated.
	halvings int
	expires  time.Time
}

// Predict implements predict.Predictor.
func (n *Native) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	known, urgent, err := n.learn(ctx, req.Manual)
	if err != nil {
		return predict.Prediction{}, err
	}
	for try := 1; ; try++ {
		prediction, err := n.decode(ctx, req, known.Facts, early)
		if errors.Is(err, ErrNotDecoded) {
			prediction, err = n.ask(ctx, req, known, urgent, early)
		}
		switch {
		case model.IsDryRun(ctx), errors.Is(err, model.ErrBackingOff):
			return prediction, err
		case err == nil, ctx.Err() != nil:
			n.known.Store(&known)
			return prediction, err
		case try < maxTries && errors.Is(err, model.ErrOverflow):
			known.halvings++
		case try < maxTries && errors.Is(err, model.ErrUnsupported) && known.Infills:
			known.Infills = false
		default:
			n.known.Store(nil)
			return prediction, err
		}
		urgent = true // the pause that the failure began is not meant for a mended request
	}
}

// learn returns what is known of the server, and whether the next request may skip a back-off.
func (n *Native) learn(ctx context.Context, manual bool) (known knowledge, urgent bool, err error) {
	if old := n.known.Load(); old != nil && (time.Now().Before(old.expires) || model.IsDryRun(ctx)) {
		return *old, manual, nil
	}
	facts, err := n.API.Describe(ctx, manual)
	if err != nil && (facts == Facts{} || errors.Is(err, model.ErrBackingOff) || ctx.Err() != nil) {
		return knowledge{}, false, err
	}
	known = knowledge{Facts: facts, expires: time.Now().Add(factsLife)}
	if err == nil && !model.IsDryRun(ctx) {
		n.known.Store(new(known)) // The next key may come before this request has ended.
	}
	return known, manual || err != nil, nil
}

func (n *Native) decode(ctx context.Context, req predict.Request, facts Facts, early func(predict.Prediction)) (predict.Prediction, error) {
	api, can := n.API.(Decoding)
	if !can || req.Manual || req.Alternative > 0 || model.IsDryRun(ctx) {
		return predict.Prediction{}, ErrNotDecoded
	}
	return api.Decode(ctx, req, facts, early)
}

func (n *Native) ask(ctx context.Context, req predict.Request, known knowledge, urgent bool, early func(predict.Prediction),
) (predict.Prediction, error) {
	sampling := n.sampling(req, known.Name)
	sampling.MaxTokens = min(sampling.MaxTokens, known.Context/4)
	tokens := known.Context - sampling.MaxTokens
	if setting := n.Model.ContextTokens; setting > 0 {
		tokens = min(tokens, setting)
	}
	exchange, err := n.API.Render(req, sampling, known.Facts, max(tokens>>known.halvings, 1))
	if err != nil {
		return predict.Prediction{}, err
	}
	reading := n.read(req, Question{Parts: exchange.Parts, Stops: exchange.Stops}, early)
	sure := newCutoff(req)
	decode := func(event gjson.Result) (string, model.Progress) {
		piece, probability, progress := exchange.Decode(event)
		sure.add(piece, probability)
		return piece, progress
	}
	reply, err := n.Client.Read(ctx, model.Request{Path: exchange.Path, Body: exchange.Body, Manual: urgent}, decode,
		func(soFar string) bool { return !sure.doubts() && reading.more(soFar, sure.confidence()) })
	if err != nil {
		return predict.Prediction{}, err
	}
	prediction := reading.finish(sure.cut(reply), sure.confidence())
	if len(prediction.Edits) == 0 && sure.doubts() {
		// Not knowing differs from knowing that nothing belongs here, so the built-in predictor may still speak.
		prediction.Confidence = sure.line
	}
	return prediction, nil
}
