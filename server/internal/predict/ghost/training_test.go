package ghost

import (
	"slices"
	"testing"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/fit"
)

func TestTheWeightsFileIsFittedToTodaysFeatures(t *testing.T) {
	file := fit.MustParse(weightsFile)
	for name, model := range fitted().file().Models {
		if stored := file.Models[name]; stored == nil || !slices.Equal(stored.Features, model.Features) {
			t.Errorf("%s is out of date: run make fit", name)
		}
	}
}

func TestTrainingFromNothingSavesKeysInOtherText(t *testing.T) {
	trainer := NewTrainer()
	write := func(typed string, beforeKey func(e *editor, offset int)) {
		e := openIn(t, trainer.Predictor(index.New(index.Options{}), nil), "a.py", "‸")
		for offset := range typed {
			beforeKey(e, offset)
			e.press(typed[offset : offset+1])
		}
	}
	replay := func(typed string) Replay {
		block := NewBlock(typed)
		write(typed, func(e *editor, offset int) { block.Record(e.Predictor, e.Request, offset) })
		return Replay{{block}}
	}
	seen := numbered("total%[1]d = compute(first, second, %[1]d)\nreport(total%[1]d)\n", 8)
	var examples TokenExamples
	write(seen, func(e *editor, offset int) { examples.Record(e.Predictor, e.Request, seen[offset:], 3) })
	trainer.FitNetworks(&examples)
	trainer.FitPolicy([]Replay{replay(seen)})
	if score := trainer.Score(replay(numbered("window.resize(width, height, %d)\n", 8)), predict.Balanced); score.Saved < 0.4 || score.Useful < 0.6 {
		t.Errorf("got %+v", score)
	}
}
