package gather

import (
	"context"
	"fmt"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/terminal"
)

const (
	outputBytes      = 2000
	briefOutputBytes = 600
	terminalPath     = "TERMINAL.md"
)

// terminalFailure gives the workspace's latest failed command.
type terminalFailure struct{ terminals *terminal.Registry }

func (f terminalFailure) Key(q *Query) any {
	latest, ok := f.terminals.Failure()
	if !ok {
		return nil
	}
	return struct {
		id     int
		output string
		shared bool
	}{latest.ID, latest.Output, q.ShareTerminal}
}

func (f terminalFailure) Collect(_ context.Context, q *Query) []Item {
	latest, ok := f.terminals.Failure()
	if !ok {
		return nil
	}
	item := Item{Snippet: predict.Snippet{Path: terminalPath, Language: prompt.Prose}}
	if !q.ShareTerminal {
		item.Withheld = "the model is not on this machine, and privacy.share_terminal is off"
		return []Item{item}
	}
	heading := fmt.Sprintf("`%s` failed with status %d:\n", prompt.Label(latest.Command), latest.ExitCode)
	item.Text, item.Brief = heading+terminal.Ends(latest.Output, outputBytes), heading+terminal.Ends(latest.Output, briefOutputBytes)
	return []Item{item}
}
