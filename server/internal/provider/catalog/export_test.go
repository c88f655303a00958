package catalog

import "snek/server/internal/predict"

// Provider lets the formats' tests ask a provider with no privacy gate in front of it.
func (e Entry) Provider() predict.Predictor { return e.provider }
