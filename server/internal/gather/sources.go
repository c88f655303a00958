package gather

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"snek/server/internal/index"
	"snek/server/internal/session"
	"snek/server/internal/terminal"
)

// A Workspace is what sources draw on, as one editor may see it.
type Workspace struct {
	// Root is the absolute path.
	Root      string
	Index     *index.Index
	Session   session.Snapshot
	Terminals *terminal.Registry
	// Excludes judges a path relative to Root from memory. When its answers change, make a new Gatherer.
	Excludes func(path string) bool
	Log      zerolog.Logger
}

const (
	// chosenByUser is the rank of the sources that are served before any share is given.
	chosenByUser = 0
	// lastUrgent is the last rank whose news is worth a slow server's reading the whole prompt again.
	lastUrgent = 2
)

// A row is a source with its claim on the budget.
type row struct {
	name   string
	source Source
	// rank orders the claims, the lowest first, and share is the percentage of the room that each gets at first.
	rank, share int
}

// New returns a gatherer that lives until ctx ends. A next-edit model gets recent edits from its own format.
func New(ctx context.Context, w *Workspace, nextEdit bool) *Gatherer {
	library := &library{Workspace: w}
	// The rows are in the prompt's order: what changes least comes first.
	rows := []row{
		{"rules", rules{w}, chosenByUser, 0},
		{"pins", pins{w}, chosenByUser, 0},
		{"staged diff", staged{w}, 1, 100},
		{"recent files", recentFiles{w}, 8, 25},
		{"similar code", similar{library}, 7, 30},
		{"scope", scope{}, 5, 20},
		{"recent edits", recentEdits{w}, 6, 15},
		{"terminal", failure{w.Terminals}, lastUrgent, 40},
		{"definitions", &definitions{library: library}, 3, 45},
		{"diagnostics", &diagnostics{}, 4, 20},
	}
	if nextEdit {
		rows = slices.DeleteFunc(rows, func(r row) bool { return r.source == recentEdits{w} })
	}
	return newGatherer(ctx, w, rows)
}
