// Package stats counts, on this machine only, what becomes of suggestions. It never sees their text.
package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
)

// A Row holds the counts for one provider and one kind of suggestion.
type Row struct {
	Provider string `json:"provider"`
	// Kind is "ghost" or "edit". Each stage of an edit counts by itself.
	Kind     string `json:"kind"`
	Shown    int    `json:"shown"`
	Accepted int    `json:"accepted"`
	Rejected int    `json:"rejected"`
	Ignored  int    `json:"ignored"`
	// Characters counts the non-blank characters that accepts inserted.
	Characters int `json:"characters_saved"`
	// Latencies counts the suggestions that were waited for, by microseconds of waiting.
	Latencies map[int64]int `json:"latencies_us,omitempty"`
}

func rowOf(name string, report engine.Report) Row {
	row := Row{Provider: name, Kind: "ghost"}
	if report.Suggestion.Kind == engine.NextEdit {
		row.Kind = "edit"
	}
	switch report.Outcome {
	case predict.Shown:
		if row.Shown = 1; report.Suggestion.Latency > 0 {
			row.Latencies = map[int64]int{bucket(report.Suggestion.Latency): 1}
		}
	case predict.Accepted:
		if row.Characters = report.Characters; !report.Again {
			row.Accepted = 1
		}
	case predict.Rejected:
		row.Rejected = 1
	case predict.Ignored:
		row.Ignored = 1
	}
	return row
}

// bucket rounds up to two digits, and at least to 0.1 ms, which keeps the file small.
func bucket(latency time.Duration) int64 {
	unit := 100 * time.Microsecond
	for latency/unit >= 100 {
		unit *= 10
	}
	return (latency + unit - 1).Truncate(unit).Microseconds()
}

// Latency returns the wait that a share of the row's suggestions stayed within, or 0 if none is known.
func (r Row) Latency(share float64) time.Duration {
	total := 0
	for _, n := range r.Latencies {
		total += n
	}
	seen := 0
	for _, wait := range slices.Sorted(maps.Keys(r.Latencies)) {
		if seen += r.Latencies[wait]; float64(seen) >= share*float64(total) {
			return time.Duration(wait) * time.Microsecond
		}
	}
	return 0
}

// add merges more into rows, in place, and keeps them sorted.
func add(rows []Row, more ...Row) []Row {
	for _, extra := range more {
		at := slices.IndexFunc(rows, func(r Row) bool { return compare(r, extra) == 0 })
		if at < 0 {
			at, rows = len(rows), append(rows, Row{Provider: extra.Provider, Kind: extra.Kind})
		}
		row := &rows[at]
		row.Shown += extra.Shown
		row.Accepted += extra.Accepted
		row.Rejected += extra.Rejected
		row.Ignored += extra.Ignored
		row.Characters += extra.Characters
		for wait, n := range extra.Latencies {
			if row.Latencies == nil {
				row.Latencies = map[int64]int{}
			}
			row.Latencies[wait] += n
		}
	}
	slices.SortFunc(rows, compare)
	return rows
}

func compare(a, b Row) int {
	return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Kind, b.Kind))
}
