package stats_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/stats"
)

func shownAfter(wait time.Duration) engine.Report {
	return engine.Report{Suggestion: engine.Suggestion{Latency: wait}, Outcome: predict.Shown}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rowsIn(t *testing.T, dir string) []stats.Row {
	t.Helper()
	totals, err := stats.Read(dir)
	check(t, err)
	return totals.Rows
}

func TestCountsByProviderAndKindInAPrivateFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	store := stats.New(dir, zerolog.Nop())
	for _, report := range []engine.Report{
		shownAfter(0),
		{Outcome: predict.Accepted, Characters: 3},
		{Outcome: predict.Accepted, Characters: 4, Again: true},
		shownAfter(1234 * time.Microsecond),
		{Outcome: predict.Ignored},
		{Suggestion: engine.Suggestion{Kind: engine.NextEdit}, Outcome: predict.Rejected},
	} {
		store.Record("fim", report)
	}
	store.Record("builtin", shownAfter(time.Microsecond))
	check(t, store.Save())

	want := []stats.Row{
		{Provider: "builtin", Kind: "ghost", Shown: 1, Latencies: map[int64]int{100: 1}},
		{Provider: "fim", Kind: "edit", Rejected: 1},
		{Provider: "fim", Kind: "ghost", Shown: 2, Accepted: 1, Ignored: 1, Characters: 7, Latencies: map[int64]int{1300: 1}},
	}
	if got := rowsIn(t, dir); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, path := range []string{dir, stats.Path(dir)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", path, info, err)
		}
	}
}

func TestLatencyPercentiles(t *testing.T) {
	dir := t.TempDir()
	store := stats.New(dir, zerolog.Nop())
	for i := range 100 {
		store.Record("chat", shownAfter(time.Duration(i+1)*10*time.Millisecond))
	}
	check(t, store.Save())
	row := rowsIn(t, dir)[0]
	if median, p95 := row.Latency(0.5), row.Latency(0.95); median != 500*time.Millisecond || p95 != 950*time.Millisecond {
		t.Errorf("median %v, p95 %v", median, p95)
	}
}

func TestCountsAreSavedOnceTypingRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		store := stats.New(dir, zerolog.Nop())
		for range 60 {
			store.Record("fim", shownAfter(0))
			time.Sleep(time.Second)
		}
		synctest.Wait()
		if rows := rowsIn(t, dir); len(rows) != 0 {
			t.Errorf("written on the typing path: %+v", rows)
		}
		time.Sleep(time.Minute)
		if rows := rowsIn(t, dir); len(rows) != 1 {
			t.Errorf("after a minute: %+v", rows)
		}
	})
}

func TestSeveralDaemonsLoseNoCount(t *testing.T) {
	const daemons, saves = 4, 5
	dir := t.TempDir()
	var running sync.WaitGroup
	for range daemons {
		running.Go(func() {
			store := stats.New(dir, zerolog.Nop())
			for range saves {
				store.Record("fim", shownAfter(0))
				_ = store.Save() // A save that times out keeps its counts for the next.
			}
			if err := store.Save(); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if got := rowsIn(t, dir)[0].Shown; got != daemons*saves {
		t.Errorf("counted %d of %d", got, daemons*saves)
	}
}

func TestAFileThatCannotBeReadIsLeftAloneAndTheCountsWait(t *testing.T) {
	for content, cause := range map[string]string{
		`{"schema": 1, "rows": [`:            "line 1, column 24",
		`{"schema": 2, "rows": {"a": true}}`: "newer snek",
		`{"rows": []}`:                       `lacks "schema"`,
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(stats.Path(dir), []byte(content), 0o600))
		var log strings.Builder
		store := stats.New(dir, zerolog.New(&log))
		for range 2 {
			store.Record("fim", shownAfter(0))
			if err := store.Save(); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), stats.Path(dir)) {
				t.Errorf("%s: got %v, want the path and %q", content, err, cause)
			}
		}
		if now, _ := os.ReadFile(stats.Path(dir)); string(now) != content || strings.Count(log.String(), "\n") != 1 {
			t.Errorf("%s became %s, with the log %s", content, now, &log)
		}
		check(t, os.Remove(stats.Path(dir)))
		check(t, store.Save())
		if got := rowsIn(t, dir)[0].Shown; got != 2 {
			t.Errorf("%s: %d counts survived", content, got)
		}
	}
}
