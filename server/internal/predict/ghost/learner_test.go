package ghost

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/learnt"
)

// typeMisleading types words that begin like earlier ones and end otherwise, and counts the suggestions.
func typeMisleading(e *editor, rng *rand.Rand, words int) (shown int) {
	for range words {
		for _, r := range fmt.Sprintf("%c%c%c%c%cing ", 'a'+rng.IntN(26), 'a'+rng.IntN(3), 'a'+rng.IntN(26), 'a'+rng.IntN(26), 'a'+rng.IntN(26)) {
			if e.press(string(r)); e.ghost() != "" {
				shown++
			}
		}
		e.press("\n")
	}
	return shown
}

func TestWhatIsLearntSurvivesARestart(t *testing.T) {
	state := t.TempDir()
	start := func() (*editor, *learnt.Store) {
		store := learnt.Open(state, zerolog.Nop())
		return openIn(t, New(index.New(index.Options{}), nil, store), "main", "‸"), store
	}
	first, store := start()
	fresh := typeMisleading(first, rand.New(rand.NewPCG(1, 2)), 60)
	typeMisleading(first, rand.New(rand.NewPCG(3, 4)), 150)
	store.Save()

	second, store := start()
	defer store.Save()
	if second.learner.adaptation != first.learner.adaptation {
		t.Errorf("learnt %v, and restarted with %v", first.learner.adaptation, second.learner.adaptation)
	}
	if again := typeMisleading(second, rand.New(rand.NewPCG(1, 2)), 60); again*3 > fresh*2 {
		t.Errorf("showed %d wrong suggestions at first, and %d after the restart", fresh, again)
	}
	saved, err := os.ReadFile(filepath.Join(state, "learnt.json"))
	if _, numbers, _ := strings.Cut(string(saved), `"numbers"`); err != nil || strings.Trim(numbers, ":[]{}0123456789.,e-\n") != "" {
		t.Errorf("the file holds more than numbers: %s, %v", saved, err)
	}
}

func TestOnlyShownSuggestionsMoveTheThreshold(t *testing.T) {
	for name, c := range map[string]struct {
		outcomes []predict.Outcome
		typed    string
		sign     float32
	}{
		"never shown":   {nil, "zzz ", 0},
		"wrong":         {[]predict.Outcome{predict.Shown}, "zzz ", 1},
		"dismissed":     {[]predict.Outcome{predict.Shown, predict.Rejected}, "", 1},
		"typed through": {[]predict.Outcome{predict.Shown}, "al_price ", -1},
	} {
		e := open(t, "total_price = 1\nprint(tot‸)")
		prediction, _ := e.Predict(t.Context(), e.Request, nil)
		for _, outcome := range c.outcomes {
			e.Feedback(prediction, outcome)
		}
		e.press(c.typed)
		if shift := e.learner.thresholdShift; indicator(shift > 0)-indicator(shift < 0) != c.sign {
			t.Errorf("%s: the threshold moved by %v", name, shift)
		}
	}
}

func TestEagernessOrdersHowMuchIsShown(t *testing.T) {
	source, err := os.ReadFile("recent.go")
	if err != nil {
		t.Fatal(err)
	}
	var shown []int
	for level := predict.Quiet; level <= predict.Eager; level++ {
		e, count := openIn(t, New(index.New(index.Options{}), nil, nil), "a.go", string(source[:2000])+"‸"), 0
		e.Eagerness = level
		for _, r := range string(source[2000:2500]) {
			if e.press(string(r)); e.ghost() != "" {
				count++
			}
		}
		shown = append(shown, count)
	}
	if shown[0] == 0 || shown[0] >= shown[1] || shown[1] >= shown[2] {
		t.Errorf("from quiet to eager, showed %v", shown)
	}
}
