package replay

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/engine"
	"snek/server/internal/text"
)

// stretches is how many parts of a trace a sample is taken from. Each costs a model one cold prompt.
const stretches = 4

// A TypingScore says how much ghost text spared a typist.
type TypingScore struct {
	// Saved is the share of non-blank characters that were accepted, less one key for each accept.
	Saved float64 `json:"saved"`
	// Useful is the share of suggestions from which something was taken.
	Useful float64 `json:"useful"`
	Typed  int     `json:"typed"`
	Shown  int     `json:"shown"`
	Latency
}

// Progress hears how much of a replay is done.
type Progress func(done, total int)

type typist struct {
	*Editor
	typed, saved, shown, useful int
}

// Typing plays a trace as the file at path, and scores about sample characters of it, or all when that is 0.
func (e *Editor) Typing(ctx context.Context, path string, trace Trace, sample int, progress Progress) (TypingScore, error) {
	scored, total := trace.sample(sample)
	if total == 0 {
		return TypingScore{}, errors.New("the trace holds no typing")
	}
	t := typist{Editor: e}
	e.background.SetLibraries(e.libraries)
	e.Open(path, trace.Start)
	e.background.Wait()
	for i, step := range trace.Steps {
		if !scored[i] {
			e.Apply(step.Edit, false)
			continue
		}
		progress(t.typed, total)
		if err := t.enter(ctx, step.Start, step.Text); err != nil {
			return TypingScore{}, err
		}
	}
	return TypingScore{share(t.saved, t.typed), share(t.useful, t.shown), t.typed, t.shown, e.Latency()}, nil
}

// sample picks the middle of each stretch of the typing.
func (t Trace) sample(size int) (scored []bool, total int) {
	weights, all := make([]int, len(t.Steps)), 0
	for i, step := range t.Steps {
		if step.Typed {
			weights[i] = text.NonBlankCount(step.Text)
			all += weights[i]
		}
	}
	scored = make([]bool, len(t.Steps))
	stretch, done := all/stretches+1, 0
	for i, weight := range weights {
		// Each half of a stretch that has begun allows for one more share of the sample.
		allowed := size * ((done + stretch/2) / stretch) / stretches
		if t.Steps[i].Typed && (size == 0 || size >= all/2 && total < size || total < allowed) {
			scored[i], total = true, total+weight
		}
		done += weight
	}
	return scored, total
}

// enter types wanted, taking a whole suggestion or its first word whenever that is exactly right.
func (t *typist) enter(ctx context.Context, at int, wanted string) error {
	t.typed += text.NonBlankCount(wanted)
	t.view.Cursor = at
	// standing is what is left on screen of the last suggestion.
	standing, used := "", false
	for wanted != "" {
		offer, err := t.Suggest(ctx, engine.Request{Kind: engine.GhostText})
		if err != nil {
			return err
		}
		ghost := strings.TrimRightFunc(offer.Ghost(), unicode.IsSpace)
		if same := standing != "" && text.CommonPrefix(ghost, standing) == min(len(ghost), len(standing)); ghost != "" && !same {
			t.shown, used = t.shown+1, false
		}
		key, accepted := nextKey(ghost, wanted)
		if accepted {
			t.saved += text.NonBlankCount(key) - 1
			if !used {
				t.useful, used = t.useful+1, true
			}
		}
		if rest, agrees := strings.CutPrefix(ghost, key); agrees {
			standing = rest
		} else {
			standing = ""
		}
		t.Apply(text.Insert(t.view.Cursor, key), accepted)
		wanted = wanted[len(key):]
	}
	return nil
}

// nextKey returns what the typist's next key inserts.
func nextKey(ghost, wanted string) (inserted string, accepted bool) {
	for _, part := range []string{ghost, text.FirstWord(ghost)} {
		if text.NonBlankCount(part) > 1 && strings.HasPrefix(wanted, part) {
			return part, true
		}
	}
	_, size := utf8.DecodeRuneInString(wanted)
	return wanted[:size], false
}
