// Package record turns a terminal's output into snapshots: its screen, zones, commands and folders.
package record

import (
	"fmt"
	"slices"
)

// A Snapshot is a terminal's state as other programs get it. Times are Unix milliseconds, and rows and columns count from 0.
type Snapshot struct {
	Timestamp       int64       `json:"timestamp"`
	Cols            int         `json:"cols"`
	Rows            int         `json:"rows"`
	Title           *string     `json:"title"`
	CursorCol       int         `json:"cursor_col"`
	CursorRow       int         `json:"cursor_row"`
	AltScreenActive bool        `json:"alt_screen_active"`
	VisibleText     string      `json:"visible_text"`
	ScrollbackText  *string     `json:"scrollback_text"`
	Zones           []Zone      `json:"zones"`
	Commands        []Command   `json:"commands"`
	Cwd             *string     `json:"cwd"`
	Hostname        *string     `json:"hostname"`
	Username        *string     `json:"username"`
	CwdHistory      []CwdChange `json:"cwd_history"`
	ScrollbackLines int         `json:"scrollback_lines"`
	TotalZones      int         `json:"total_zones"`
	TotalCommands   int         `json:"total_commands"`
}

// The types of zone.
const (
	PromptZone  = "prompt"
	CommandZone = "command"
	OutputZone  = "output"
)

// A Zone is a prompt, a command line or a command's output. Its last row is inclusive.
type Zone struct {
	ID          int     `json:"id"`
	Type        string  `json:"zone_type"`
	AbsRowStart int     `json:"abs_row_start"`
	AbsRowEnd   int     `json:"abs_row_end"`
	Text        string  `json:"text"`
	Command     *string `json:"command"`
	ExitCode    *int    `json:"exit_code"`
	Timestamp   int64   `json:"timestamp"`
}

// A Command has ended. ExitCode and Success are nil when the shell did not say how.
type Command struct {
	Command    *string `json:"command"`
	Cwd        *string `json:"cwd"`
	StartTime  int64   `json:"start_time"`
	EndTime    int64   `json:"end_time"`
	ExitCode   *int    `json:"exit_code"`
	DurationMS int64   `json:"duration_ms"`
	Success    *bool   `json:"success"`
	Output     *string `json:"output"`
}

// A CwdChange is a move to another folder or host.
type CwdChange struct {
	OldCwd    *string `json:"old_cwd"`
	NewCwd    string  `json:"new_cwd"`
	Hostname  *string `json:"hostname"`
	Username  *string `json:"username"`
	Timestamp int64   `json:"timestamp"`
}

// The scopes of a snapshot.
const (
	Visible = "visible"
	Recent  = "recent"
	Full    = "full"
)

// DefaultMaxCommands is the number of commands in the recent scope.
const DefaultMaxCommands = 10

// A Query says how much of a terminal is wanted. The zero Query is the visible scope.
type Query struct {
	Scope       string `json:"scope,omitempty"`
	MaxCommands *int   `json:"max_commands,omitempty"`
	// Through, when above 0, leaves out the commands that ended after that many had.
	Through int `json:"through,omitempty"`
}

// Check says what is wrong with a query.
func (q Query) Check() error {
	if !slices.Contains([]string{"", Visible, Recent, Full}, q.Scope) {
		return fmt.Errorf("scope must be %s, %s or %s, not %.40q", Visible, Recent, Full, q.Scope)
	}
	if q.MaxCommands != nil && *q.MaxCommands < 0 {
		return fmt.Errorf("max_commands must be 0 or more, not %d", *q.MaxCommands)
	}
	return nil
}

// A State is a Snapshot with what it takes to narrow it. Each of its commands has one output zone,
// whose text is the command's output; Narrow fills that in, so that it need not travel twice.
type State struct {
	Snapshot
	// Top is the number of the screen's first row.
	Top int `json:"top"`
	// Running is set when the last output zone's command has not ended.
	Running bool `json:"running"`
}

// Narrow returns the part that a checked query asks for. Narrowing it again changes nothing.
func (s State) Narrow(q Query) State {
	if later := s.TotalCommands - q.Through; q.Through > 0 && later > 0 {
		s.Zones = s.Zones[:s.afterOutput(later)]
		s.Commands, s.TotalCommands, s.Running = s.Commands[:max(len(s.Commands)-later, 0)], q.Through, false
	}
	from := len(s.Zones)
	if !s.AltScreenActive {
		for from > 0 && s.Zones[from-1].AbsRowEnd >= s.Top {
			from--
		}
	}
	switch q.Scope {
	case Full:
		from = 0
	case Recent:
		n := DefaultMaxCommands
		if q.MaxCommands != nil {
			n = *q.MaxCommands
		}
		s.Commands, s.CwdHistory = last(s.Commands, n), last(s.CwdHistory, n)
		from = min(from, s.afterOutput(len(s.Commands)))
	default:
		s.ScrollbackText, s.Commands, s.CwdHistory = nil, nil, nil
	}
	s.Zones, s.Commands, s.CwdHistory = listed(s.Zones[from:]), listed(slices.Clone(s.Commands)), listed(s.CwdHistory)
	s.fillOutputs()
	return s
}

func (s State) fillOutputs() {
	next := len(s.Commands) - 1
	if s.Running {
		next++
	}
	for _, zone := range slices.Backward(s.Zones) {
		if zone.Type != OutputZone || next < 0 {
			continue
		}
		if next < len(s.Commands) {
			s.Commands[next].Output = orNull(zone.Text)
		}
		next--
	}
}

// Packed returns the state without what Narrow can restore.
func (s State) Packed() State {
	s.Commands = slices.Clone(s.Commands)
	for i := range s.Commands {
		s.Commands[i].Output = nil
	}
	return s
}

// afterOutput returns the index of the first zone that follows the output of all but the last n commands.
func (s State) afterOutput(n int) int {
	if s.Running {
		n++
	}
	for i, zone := range slices.Backward(s.Zones) {
		if zone.Type != OutputZone {
			continue
		}
		if n--; n < 0 {
			return i + 1
		}
	}
	return 0
}

func last[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }

// listed makes an empty list encode as [].
func listed[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// orNull makes an empty string encode as null.
func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// Text returns a string that may be null.
func Text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
