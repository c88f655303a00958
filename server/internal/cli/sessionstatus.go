package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"snek/server/internal/lsp"
	"snek/server/internal/session"
)

// A sessionStatus is what the .snek folder holds, read with no daemon.
type sessionStatus struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Messages int    `json:"messages"`
	Pins     int    `json:"pins"`
	Trusted  bool   `json:"trusted"`
	// Problems are those of the session and of the settings.
	Problems []string `json:"problems"`
}

func readSessionStatus(ctx context.Context, root string) sessionStatus {
	folder := session.Open(root)
	snapshot := folder.Snapshot(ctx)
	status := sessionStatus{
		ID: snapshot.ID, Name: snapshot.Name, Messages: len(snapshot.Messages), Pins: len(snapshot.Pins),
		Trusted: folder.Trusted(), Problems: append([]string{}, snapshot.Problems...),
	}
	_, faults := folder.Settings()
	for _, fault := range faults {
		status.Problems = append(status.Problems, fault.String())
	}
	return status
}

// write adds rows to a table, leaving out the problems that an editor's rows show.
func (s sessionStatus) write(table io.Writer, editors []lsp.EditorStatus) {
	summary, trust := "none", "not trusted"
	if s.ID != "" {
		summary = fmt.Sprintf("%s: %s, %s", label(session.Info{ID: s.ID, Name: s.Name}), counted(s.Messages, "message"), counted(s.Pins, "pin"))
	}
	if s.Trusted {
		trust = "trusted"
	}
	fmt.Fprintf(table, "session\t%s; the workspace is %s\n", summary, trust)
	for _, problem := range s.Problems {
		if !slices.ContainsFunc(editors, func(e lsp.EditorStatus) bool { return slices.Contains(e.Problems, problem) }) {
			fmt.Fprintf(table, "\t! %s\n", oneLine(problem))
		}
	}
}
