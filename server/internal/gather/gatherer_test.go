package gather

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// A slowSource finds something new for each cursor, after a time that no context shortens.
type slowSource struct {
	takes time.Duration
	calls atomic.Int32
}

func (*slowSource) Key(q *Query) any { return q.Cursor }

func (s *slowSource) Collect(context.Context, *Query) []Item {
	s.calls.Add(1)
	if s.takes < 0 {
		panic("a bug")
	}
	time.Sleep(s.takes)
	return []Item{{Snippet: predict.Snippet{Text: s.takes.String()}}}
}

func gathererOf(t *testing.T, sources ...*slowSource) *Gatherer {
	var ranked []rankedSource
	for _, source := range sources {
		ranked = append(ranked, rankedSource{Source: source, rank: 1})
	}
	return newGatherer(t.Context(), &Workspace{}, ranked)
}

func queryAt(cursor int) Query {
	return Query{Buffer: Buffer{File: text.File{Doc: text.New("x")}, Cursor: cursor}}
}

// wantGathered checks the count of snippets, and the wait on the test's own clock.
func wantGathered(t *testing.T, g *Gatherer, cursor, count int, wait time.Duration) {
	t.Helper()
	began := time.Now()
	if got := g.Gather(t.Context(), queryAt(cursor)); len(got.Snippets) != count || time.Since(began) != wait {
		t.Errorf("got %v after %v, want %d after %v", got.Snippets, time.Since(began), count, wait)
	}
}

func TestSourcesRunInParallelAndAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const takes = 150 * time.Millisecond
		first := &slowSource{takes: takes}
		g := gathererOf(t, first, &slowSource{takes: takes}, &slowSource{takes: -1})
		wantGathered(t, g, 0, 2, takes)
		wantGathered(t, g, 0, 2, 0)
		g.Prepare(queryAt(1))
		time.Sleep(takes)
		wantGathered(t, g, 1, 2, 0)
		if first.calls.Load() != 2 {
			t.Errorf("%d calls", first.calls.Load())
		}
	})
}

func TestAStuckSourceCostsOneDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := &slowSource{takes: time.Minute}
		g := gathererOf(t, stuck, &slowSource{})
		wantGathered(t, g, 0, 1, deadline)
		for cursor := range 100 {
			g.Prepare(queryAt(cursor))
			synctest.Wait()
			wantGathered(t, g, cursor, 1, 0)
		}
		time.Sleep(time.Hour)
		if stuck.calls.Load() != maxQueued {
			t.Errorf("%d calls", stuck.calls.Load())
		}
	})
}

func TestASteadyQueryRenewsOnlyUrgentSourcesAtOneAnchor(t *testing.T) {
	urgent, other := &slowSource{}, &slowSource{}
	g := gathererOf(t, urgent, other)
	g.sources[1].rank = maxUrgentRank + 1
	for _, cursor := range []int{0, 1, 2, anchorBytes, anchorBytes + 1} {
		query := queryAt(cursor)
		query.Steady = true
		if got := g.Gather(t.Context(), query); len(got.Snippets) != 2 {
			t.Errorf("at %d: got %v", cursor, got.Snippets)
		}
	}
	if urgent.calls.Load() != 5 || other.calls.Load() != 2 {
		t.Errorf("the urgent source looked %d times, and the other %d", urgent.calls.Load(), other.calls.Load())
	}
}

type panickingKey struct{ slowSource }

func (*panickingKey) Key(*Query) any { panic("the user's text") }

func TestAPanicWhileGatheringCostsOnlyTheContext(t *testing.T) {
	var log strings.Builder
	g := newGatherer(t.Context(), &Workspace{Log: zerolog.New(&log)}, []rankedSource{{Source: &panickingKey{}}})
	g.Prepare(queryAt(0))
	_, parts := g.Explain(t.Context(), queryAt(0))
	if got := g.Gather(t.Context(), queryAt(0)); len(got.Snippets) != 0 || len(parts) != 0 {
		t.Errorf("got %v and %v", got, parts)
	}
	if strings.Count(log.String(), `"message":"panic"`) != 3 || strings.Contains(log.String(), "the user's text") {
		t.Errorf("the log holds %s", log.String())
	}
}
