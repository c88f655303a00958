package editor

import (
	"testing"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// The engine lets the built-in predictor speak for a model that was unsure, but not for one that chose silence.
func TestAnUnsureModelKeepsItsOddsForAnEditorThatPulls(t *testing.T) {
	req := predict.Request{File: text.File{URI: "a"}, ThisFileOnly: true}
	if got := validate(req, predict.Prediction{Confidence: 0.1}); got.Confidence != 0.1 {
		t.Errorf("got %+v", got)
	}
}
