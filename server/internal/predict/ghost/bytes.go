package ghost

import (
	"sync"

	"snek/server/internal/predict"
)

// NextBytes returns the predictor's probabilities at a request's cursor, for predict.Request.Builtin.
// No work is done before the first call of next. Call done after the last.
func (p *Predictor) NextBytes(req predict.Request) (next func(lead string) predict.ByteProbabilities, done func()) {
	var position *Position
	open := sync.OnceFunc(func() { position = p.At(req) })
	next = func(lead string) (bytes predict.ByteProbabilities) {
		if open(); position == nil {
			return bytes
		}
		for _, continuation := range position.Next(lead) {
			if continuation.Text != "" {
				bytes[continuation.Text[0]] += continuation.Probability
			}
		}
		return bytes
	}
	return next, func() {
		if position != nil {
			position.Close()
		}
	}
}
