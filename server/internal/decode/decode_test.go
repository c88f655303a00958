package decode

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"snek/server/internal/predict"
)

// lists is a tokenSource with a list for each text that may come before one.
func lists(s string, known map[string][]Token) tokenSource {
	return func(at boundary, _ int, _ bool) ([]Token, bool) {
		tokens, ok := known[s[:at.end]]
		return tokens, ok
	}
}

func TestAForecastAddsUpEveryWayToCutTheText(t *testing.T) {
	known := map[string][]Token{
		"x":     {{1, " config", 0.3}, {2, " con", 0.2}, {3, " const", 0.1}, {4, " other", 0.4}},
		"x con": {{5, "sole", 0.5}, {6, "(", 0.5}},
	}
	f := forecastAfter("x con", lists("x con", known))
	for b, want := range map[byte]float64{'f': 0.3 / 0.6, 's': 0.2 / 0.6, '(': 0.1 / 0.6, 'o': 0} {
		if math.Abs(float64(f.bytes[b])-want) > 1e-4 {
			t.Errorf("%c has %v, want %v", b, f.bytes[b], want)
		}
	}
	delete(known, "x con")
	if f := forecastAfter("x con", lists("x con", known)); math.Abs(float64(f.missing)-0.2/0.6) > 1e-4 {
		t.Errorf("without the second list, %v is missing", f.missing)
	}
}

func TestOnlyARareWordIsLookedForInALongList(t *testing.T) {
	vocabulary := []Token{{0, " common", 0.5}, {1, " zero", 0.001}}
	for id := len(vocabulary); id < listSize; id++ {
		vocabulary = append(vocabulary, Token{id, fmt.Sprint(" ", id), 0.001})
	}
	vocabulary = append(vocabulary, Token{listSize, " zebra", 0.0005}, Token{listSize + 1, " quorum", 0.0001})
	for _, c := range []struct {
		typed  string
		long   bool
		next   byte
		chance float64
	}{
		{"x ", false, 'c', 0.5 / 0.755},
		{"x co", false, 'm', 1},
		{"x 25", false, '5', 1.0 / 7},
		{"x ze", true, 'r', 2.0 / 3},
		{"x qu", true, 'o', 1},
	} {
		long := false
		f := forecastAfter(c.typed, func(at boundary, size int, wanted bool) ([]Token, bool) {
			if at.end != 1 || !wanted {
				return nil, false
			}
			long = long || size > listSize
			return vocabulary[:min(size, len(vocabulary))], true
		})
		if long != c.long || math.Abs(float64(f.bytes[c.next])-c.chance) > 1e-4 {
			t.Errorf("after %q: long list %v, and %c has %v; want %v and %v", c.typed, long, c.next, f.bytes[c.next], c.long, c.chance)
		}
	}
}

func TestLongListsCannotSwellTheCache(t *testing.T) {
	var cache listCache
	for i := range 1000 {
		cache.put(fmt.Sprint(i), make([]Token, longListSize))
	}
	_, kept := cache.get("990")
	if held := (len(cache.newer) + len(cache.older)) * longListSize; !kept || held > 2*generation {
		t.Errorf("it holds %d tokens; a recent list is kept: %v", held, kept)
	}
}

func FuzzForecast(f *testing.F) {
	f.Add("é = a\n\t\tb", "\n\t", "b")
	f.Fuzz(func(t *testing.T, s, first, second string) {
		tokens := []Token{{1, first + "a", 0.5}, {2, second + " ", 0.3}, {3, "\t", 0.1}}
		var sum float32
		for _, p := range forecastAfter(s, func(boundary, int, bool) ([]Token, bool) { return tokens, true }).bytes {
			sum += p
		}
		if !(sum >= 0 && sum < 1.001) {
			t.Errorf("the probabilities add up to %v", sum)
		}
	})
}

func TestTheMixerComesToTrustThePredictorThatIsRight(t *testing.T) {
	model, builtin := forecast{evidence: 1000}, byteProbabilities{}
	model.bytes['m'], builtin['b'] = 0.8, 0.8
	step := newStep(&model, &builtin, place{line: "x = "})
	for _, right := range step.Candidates {
		mixer := fittedMixer()
		for range 500 {
			mixer.Learn(step, right)
		}
		if p := mixer.Probabilities(step)[slices.Index(step.Candidates, right)]; p < 0.6 {
			t.Errorf("%c was always right, and has %v", right, p)
		}
	}
}

func TestALongShotIsDroppedBeforeAShortSuggestionThatIsLikelier(t *testing.T) {
	d := New(nil, Options{})
	longShot := Cut{Length: 40, Right: 0.5, First: 0.5, logSaving: logKeys(longGain)}
	likely := Cut{Length: 2, Right: 0.9, First: 0.9, logSaving: logKeys(0.9)}
	shows := func(cut Cut) bool { return d.rule(predict.Balanced).Choose([]Cut{cut}) == cut }
	if !shows(longShot) || !shows(likely) {
		t.Fatalf("at first, the long shot is shown: %v, and the likely one: %v", shows(longShot), shows(likely))
	}
	for range 100 {
		d.shift = d.shift.After(predict.Balanced, false)
	}
	if shows(longShot) || !shows(likely) {
		t.Errorf("after many misses, the long shot is shown: %v, and the likely one: %v", shows(longShot), shows(likely))
	}
}
