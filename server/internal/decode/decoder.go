// Package decode makes ghost text from a local model's next-token probabilities, mixed with the built-in predictor's.
//
// The model is asked for one long list of tokens at a time, and the lists are kept. The two predictors cut text into
// different tokens, so they are mixed a byte at a time. The likeliest bytes make a Path, and a Rule shows as much of
// it as is expected to save the most keys.
package decode

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
	"snek/server/internal/trim"
)

const (
	// maxRequests bounds the tokens of one suggestion. It grows further as it is typed through.
	maxRequests = 48
	// lookaheadRequests bounds the lists that are fetched past a suggestion's end while the user reads it.
	lookaheadRequests = 4
)

// Options describe a Decoder's server and settings.
type Options struct {
	Format Format
	// Slots is how many prompts the server caches at once.
	Slots int
	// PromptTokens is the budget of a prompt, and MaxTokens and MaxLines bound a suggestion.
	PromptTokens, MaxTokens, MaxLines int
	// Mixer is nil for the fitted one.
	Mixer *Mixer
}

// A Decoder predicts ghost text for one editor. It is a predict.Predictor.
type Decoder struct {
	server  Server
	options Options
	mixer   *Mixer
	// turn is held during a request to the server.
	turn chan struct{}

	mu    sync.Mutex // guards the fields below
	lists listCache
	// Of the first slotCount slots, serving answers keys, and lastSlot got the last request.
	slots                        [2]slot
	slotCount, serving, lastSlot int
	// slow is set while the server reads a long prompt, and after it has taken long over a short one.
	slow bool
	// speed is that of long reads. Pieces have their own, since a token takes longer in a small batch and deep in a prompt.
	speed, pieceSpeed speed
	// budget bounds a prompt's bytes.
	budget int
	// last is the latest path. What is typed along it teaches the mixer.
	last decoded
	// shown is the last suggestion that the editor drew, until its outcome has moved shift.
	shown *offer
	shift predict.ThresholdShift
}

// New returns a decoder. It does no I/O.
func New(server Server, options Options) *Decoder {
	d := &Decoder{
		server: server, options: options, mixer: options.Mixer, turn: make(chan struct{}, 1), budget: prompt.Bytes(options.PromptTokens),
	}
	if d.slotCount = min(max(options.Slots, 1), len(d.slots)); d.mixer == nil {
		d.mixer = fittedMixer()
	}
	return d
}

// Predict implements predict.Predictor. Once it has passed its Final answer to early, it prepares for the next keys.
// An Idle request gets no work, so that the model takes no processor time while nobody types.
func (d *Decoder) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	if req.Idle {
		return predict.Prediction{Mixed: true}, nil
	}
	d.learn(req)
	at, rule := d.siteOf(req), d.rule(req.Eagerness)
	limits := rule.Limits()
	limits.Requests = min(cmp.Or(d.options.MaxTokens, maxRequests), maxRequests)
	s, slow := d.newSearch(at, limits)
	if early != nil {
		offered := 0
		s.beforeRequest = func(path Path) {
			if cut := rule.Choose(path.Cuts()); cut.Length > offered {
				offered = cut.Length
				early(d.prediction(at, path, cut))
			}
		}
		if slow { // The lists at hand and the built-in predictor answer in the meantime.
			meanwhile := *s
			meanwhile.limits.Requests = 0
			_ = meanwhile.run(ctx) // Only a request can fail.
			s.beforeRequest(meanwhile.path)
		}
	}
	err := s.run(ctx)
	d.remember(req, s.path)
	if err != nil {
		return predict.Prediction{}, err
	}
	cut := rule.Choose(s.path.Cuts())
	answer := d.prediction(at, s.path, cut)
	if early != nil {
		final := answer
		final.Final = true
		early(final)
		d.prepare(ctx, s, cut, limits.Requests-s.limits.Requests)
	}
	return answer, nil
}

// prepare fetches the lists that accepting a cut would need, and then lengthens the prompt. The answer took sent requests.
// A failure ends it quietly: if it lasts, the next key meets and reports it.
func (d *Decoder) prepare(ctx context.Context, s *search, cut Cut, sent int) {
	if cut.Length > 0 {
		floor := s.limits.FirstWord * cut.Right
		s.limits, s.beforeRequest = Limits{floor, floor, lookaheadRequests}, nil
		if s.run(ctx) != nil {
			return
		}
		sent += lookaheadRequests - s.limits.Requests
	}
	d.grow(ctx, s.site, sent <= 1)
}

// Trace returns the path that Predict would cut, within some limits. It is for fitting.
func (d *Decoder) Trace(ctx context.Context, req predict.Request, limits Limits) (Path, error) {
	d.learn(req)
	s, _ := d.newSearch(d.siteOf(req), limits)
	err := s.run(ctx)
	d.remember(req, s.path)
	return s.path, err
}

func (d *Decoder) siteOf(req predict.Request) *site {
	d.mu.Lock()
	budget := d.budget
	d.mu.Unlock()
	return newSite(req, d.options.Format, budget)
}

// prediction returns as much of a cut as fits between the text before and after the cursor.
func (d *Decoder) prediction(at *site, path Path, cut Cut) predict.Prediction {
	suggestion := path.Text[:cut.Length]
	if suggestion != "" {
		fitted, _ := trim.Site{
			Before: at.excerpt.Slice(at.Cursor-at.budget, at.Cursor), After: at.textAfter(maxAfter),
			Language: at.File.Language, Indent: at.File.IndentAt(at.Cursor), MaxLines: d.options.MaxLines,
		}.Clean(suggestion, trim.Finished)
		// The probabilities say nothing of text that was altered, and not merely shortened.
		suggestion = strings.TrimRight(suggestion[:text.CommonPrefix(suggestion, fitted)], " \t\n")
	}
	if text.NonBlankCount(suggestion) < predict.FewestKeys || !utf8.ValidString(suggestion) {
		return predict.Prediction{Mixed: true}
	}
	prediction := predict.Ghost(at.Request, suggestion)
	prediction.Confidence, prediction.Mixed = float64(cut.First), true
	prediction.Token = &offer{origin{at.File, at.Cursor}, d, suggestion, at.Eagerness}
	return prediction
}
