package catalog_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"testing"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
	"snek/server/internal/predict"
)

func replying(reply mockmodel.Reply) mockmodel.Handler {
	return func(mockmodel.Request) mockmodel.Reply { return reply }
}

func TestLinesArriveEarlyUntilThereAreEnough(t *testing.T) {
	endless := mockmodel.Reply{Chunks: []string{"x = ", "1", "\nb", "\n\n", "c\nd"}, Hang: true}
	everyFormat(t, config.Model{}, replying(endless), func(t *testing.T, r rig) {
		var early []string
		got, err := r.Provider().Predict(t.Context(), at("x = ‸"), func(p predict.Prediction) {
			if !p.Draft {
				early = append(early, inserted(p))
			}
		})
		if err != nil || inserted(got) != "1\nb\n\nc" || !slices.Equal(early, []string{"1", "1\nb"}) {
			t.Errorf("got %q, then %q, %v", early, inserted(got), err)
		}
	})
}

func TestDraftsComeBeforeTheFirstLine(t *testing.T) {
	for _, c := range []struct {
		name, provider string
		chunks, want   []string
	}{
		{"plain", "fim", []string{"a", " + b", "\n", "c"}, []string{"a", "a + b"}},
		{"echo", "fim", []string{"to", "tal = ", "a", "\n"}, []string{"a"}},
		{"fence", "fim", []string{"``", "`go", "\na"}, nil},
		{"chat", "chat", []string{"Here", " it is:"}, nil},
	} {
		var drafts []string
		r := start(t, c.provider, config.Model{}, replying(mockmodel.Reply{Chunks: c.chunks}))
		_, err := r.Provider().Predict(t.Context(), at("total = ‸"), func(p predict.Prediction) {
			if p.Draft {
				drafts = append(drafts, inserted(p))
			}
		})
		if err != nil || !slices.Equal(drafts, c.want) {
			t.Errorf("%s: got %q, %v", c.name, drafts, err)
		}
	}
}

func TestHalfLineIsDropped(t *testing.T) {
	everyFormat(t, config.Model{}, replying(mockmodel.Reply{Text: "1\ny = ha", Finish: "length"}), func(t *testing.T, r rig) {
		if got := r.complete(at("x = ‸")); got != "1" {
			t.Errorf("got %q", got)
		}
	})
}

func TestBrokenReplyIsNoEdit(t *testing.T) {
	everyFormat(t, config.Model{}, replying(mockmodel.Reply{Text: "1\ny", Cut: true}), func(t *testing.T, r rig) {
		if got, err := r.Provider().Predict(t.Context(), at("x = ‸"), nil); err == nil || len(got.Edits) > 0 {
			t.Errorf("got %+v, %v", got.Edits, err)
		}
	})
}

// BenchmarkPredict shows a provider's cost as its lead over a bare POST of the
// same body. "first" includes a new pool, provider, mock and connection.
func BenchmarkPredict(b *testing.B) {
	m, answer := config.Model{Name: mockmodel.Model}, mockmodel.Always("compute(a, b)\n\treturn total")
	req := at(source(50_000) + "\ttotal := ‸\n" + source(50_000))
	b.Run("bare", func(b *testing.B) {
		r := start(b, "fim", m, answer)
		body := []byte(r.sent(req).Raw)
		for b.Loop() {
			res, err := http.Post(r.mock.URL+"/completions", "application/json", bytes.NewReader(body))
			if err != nil {
				b.Fatal(err)
			}
			_, _ = io.Copy(io.Discard, res.Body)
			_ = res.Body.Close()
		}
	})
	for _, name := range []string{"fim", "chat"} {
		b.Run(name, func(b *testing.B) {
			r := start(b, name, m, answer)
			for b.Loop() {
				r.complete(req)
			}
		})
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			r := start(b, "fim", m, answer)
			r.complete(req)
			b.StopTimer()
			r.mock.Close()
			b.StartTimer()
		}
	})
}
