package terminal

import "snek/server/internal/terminal/record"

// A terminal's source keeps its text, so a flood of output costs the daemon nothing. It sends the first
// four methods; the daemon sends ReadMethod when a reader asks, and gets StateMethod in return.
const (
	OpenMethod    = "snek/terminalOpen"
	CommandMethod = "snek/terminalCommand"
	StateMethod   = "snek/terminalState"
	CloseMethod   = "snek/terminalClose"
	ReadMethod    = "snek/terminalRead"
)

// Readers send the first three methods. A subscriber gets UpdateMethod.
const (
	ListMethod      = "snek/terminalList"
	SnapshotMethod  = "snek/terminalSnapshot"
	SubscribeMethod = "snek/terminalSubscribe"
	UpdateMethod    = "snek/terminalUpdate"
)

// BuildMethod carries a BuildResult.
const BuildMethod = "snek/buildResult"

// A BuildResult is a command that an editor ran in no terminal, such as Neovim's :make.
type BuildResult = record.Command

// Opening announces a terminal. Its source chooses the ID, which then outlasts a daemon.
type Opening struct {
	Terminal string `json:"terminal"`
	Name     string `json:"name"`
}

// Ending reports a command's end.
type Ending struct {
	Terminal string `json:"terminal"`
	record.Ended
}

// Closing leaves a terminal's last state with the daemon.
type Closing struct {
	Terminal string       `json:"terminal"`
	State    record.State `json:"state"`
}

// Reading asks a source for at least what the query covers.
type Reading struct {
	Request
	Ticket int `json:"ticket"`
}

// Answer answers a Reading.
type Answer struct {
	Ticket int          `json:"ticket"`
	State  record.State `json:"state"`
}

// Request is a reader's. Terminal is an ID or a name; empty means the latest, or all for a subscription.
type Request struct {
	Terminal string `json:"terminal,omitempty"`
	record.Query
}

// Update is pushed to a subscriber when a command ends.
type Update struct {
	Terminal string          `json:"terminal"`
	Snapshot record.Snapshot `json:"snapshot"`
}

// Info is an entry of the list of terminals.
type Info struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Running bool   `json:"running"`
	// Cwd and Hostname are nil for a terminal that does not answer.
	Cwd           *string `json:"cwd"`
	Hostname      *string `json:"hostname"`
	Remote        bool    `json:"remote"`
	TotalCommands int     `json:"total_commands"`
}
