package agent

import (
	"context"
	"fmt"
	"slices"

	"snek/server/internal/gather"
	"snek/server/internal/history"
	"snek/server/internal/rewrite"
	"snek/server/internal/terminal"
	"snek/server/internal/text"
)

const (
	defaultMaxEdits = 10
	// maxTextBytes caps all the text of a result, and maxItemBytes one diff, convention or pin.
	maxTextBytes = 32 << 10
	maxItemBytes = 8 << 10
)

type edit struct {
	Path string `json:"path"`
	Time int64  `json:"time"`
	// Diff is a hunk of a unified diff, with the line numbers of its time.
	Diff string `json:"diff"`
}

func (w Workspace) recentEdits(ctx context.Context, most *int) (map[string][]edit, error) {
	if most == nil {
		most = new(defaultMaxEdits)
	} else if *most < 0 {
		return nil, fmt.Errorf("max_edits must be 0 or more, not %d", *most)
	}
	var changes []text.Change
	for _, log := range w.Histories {
		changes = append(changes, log.Entries()...)
	}
	slices.SortStableFunc(changes, func(a, b text.Change) int { return a.At.Compare(b.At) })
	uris := make([]string, len(changes))
	for i, change := range changes {
		uris[i] = change.After.URI
	}
	withheld := w.withheld(ctx, uris, true)
	edits, room := []edit{}, maxTextBytes
	for i, change := range slices.Backward(changes) {
		// The diff under a commit message may hold any file.
		if withheld[i] || gather.IsCommitMessage(change.After) {
			continue
		}
		diff := maskedDiff(change)
		if room -= len(diff); room < 0 || len(edits) == *most {
			break
		}
		if diff != "" {
			edits = append(edits, edit{change.After.Path, change.At.UnixMilli(), diff})
		}
	}
	return map[string][]edit{"edits": edits}, nil
}

func maskedDiff(change text.Change) string {
	return rewrite.History(history.Log{}.Record(change), 1, maxTextBytes, func(e rewrite.Event) string {
		return terminal.Ends(e.Hunk, maxItemBytes)
	})
}
