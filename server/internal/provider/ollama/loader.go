package ollama

import (
	"context"
	"sync/atomic"
	"time"

	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
)

// loadedFor is how long the model is taken to stay in memory after it was last seen there.
const loadedFor = time.Minute

// A loader keeps the model loading when a request is cancelled. Ollama gives up a load
// whose request has gone, so steady typing would otherwise never let one finish.
type loader struct {
	completion.Native
	// last is the latest request without its text, which only loads the model.
	last atomic.Pointer[body]
	// seen is when the model last answered or was told to load, in Unix nanoseconds.
	seen atomic.Int64
}

// Predict implements predict.Predictor.
func (l *loader) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	prediction, err := l.Native.Predict(ctx, req, early)
	now, seen, load := time.Now(), l.seen.Load(), l.last.Load()
	switch {
	case err == nil:
		l.seen.Store(now.UnixNano())
	case ctx.Err() != nil && load != nil && now.Sub(time.Unix(0, seen)) > loadedFor && l.seen.CompareAndSwap(seen, now.UnixNano()):
		go func() {
			// The next request for text reports any failure.
			_, _ = l.Client.Fetch(context.WithoutCancel(ctx), model.Request{Path: "/api/generate", Body: load})
		}()
	}
	return prediction, err
}
