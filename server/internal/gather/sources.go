package gather

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"snek/server/internal/index"
	"snek/server/internal/langserver"
	"snek/server/internal/session"
	"snek/server/internal/terminal"
	"snek/server/internal/text"
)

// A Workspace is what sources draw on, as one editor may see it.
type Workspace struct {
	// Root is the absolute path.
	Root      string
	Index     *index.Index
	Session   session.Snapshot
	Terminals *terminal.Registry
	// Excludes reports whether a path relative to Root is excluded, without reading the disk. When its answers change, make a new Gatherer.
	Excludes func(path string) bool
	// Definitions, if set, starts asking the language servers where the name at an offset is declared. It may return nil.
	Definitions func(file text.File, offset int) *langserver.Future[[]langserver.Location]
	Log         zerolog.Logger
}

const (
	// userRank is the rank of what the user chose to send. It is served before the budget is shared out.
	userRank = 0
	// Sources up to maxUrgentRank update the prompt at once, even if a slow server must then read it all again.
	maxUrgentRank = 2
)

// A rankedSource is a source with its priority in the budget.
type rankedSource struct {
	Source
	name string
	// Lower ranks are served first. share is the percentage of the room that the source gets in the first round.
	rank, share int
}

// New returns a gatherer that lives until ctx ends. With nextEdit it leaves out recent edits, which next-edit formats render themselves.
func New(ctx context.Context, w *Workspace, nextEdit bool) *Gatherer {
	overlay := &overlay{Workspace: w}
	// The sources are in the prompt's order: what changes least comes first.
	sources := []rankedSource{
		{rules{w}, "rules", userRank, 0},
		{pins{w}, "pins", userRank, 0},
		{staged{w}, "staged diff", 1, 100},
		{recentFiles{w}, "recent files", 8, 25},
		{similar{overlay}, "similar code", 7, 30},
		{scope{}, "scope", 5, 20},
		{recentEdits{w}, "recent edits", 6, 15},
		{terminalFailure{w.Terminals}, "terminal", maxUrgentRank, 40},
		{&definitions{overlay: overlay}, "definitions", 3, 45},
		{&diagnostics{}, "diagnostics", 4, 20},
	}
	if nextEdit {
		sources = slices.DeleteFunc(sources, func(r rankedSource) bool { return r.Source == recentEdits{w} })
	}
	return newGatherer(ctx, w, sources)
}
