package record

import (
	"slices"
	"strings"
	"time"

	"snek/server/internal/terminal/screen"
)

// The oldest zones, with their commands, go when either limit is passed.
const (
	maxZones     = 3000
	maxZoneBytes = 768 << 10
)

// An Ended is a command as it ends.
type Ended struct {
	// Number counts the terminal's commands, from 1.
	Number  int     `json:"number"`
	Command Command `json:"command"`
	// Hostname is where it ran, or empty if nothing says.
	Hostname string `json:"hostname"`
}

// Options start a Recorder.
type Options struct {
	Cols, Rows int
	// Place is where the terminal starts, if that is known.
	Place Place
	// Command, if set, is the terminal's only command. It runs until Finish, whatever marks it prints.
	Command string
	// Ended, if set, is called from Write and Finish.
	Ended func(Ended)
	// Now defaults to time.Now.
	Now func() time.Time
}

// A Recorder is an io.Writer for a terminal's output. It is not safe for concurrent use.
type Recorder struct {
	options Options
	screen  *screen.Screen
	title   string
	place   Place
	moves   []CwdChange

	// open is the zone being written, if its Type is set. It follows zones.
	open zone
	// typed is the part of a command line that came before a continuation prompt.
	typed string
	// continuing is set while a continuation prompt is drawn.
	continuing bool
	// ranAt is where the open output zone's command began.
	ranAt Place

	zones                                []zone
	commands                             []Command
	zoneBytes, totalZones, totalCommands int
}

// A zone has its rows as points, which a resize moves.
type zone struct {
	Zone
	start, end screen.Point
}

// New returns a recorder with an empty screen.
func New(options Options) *Recorder {
	if options.Now == nil {
		options.Now = time.Now
	}
	r := &Recorder{options: options, place: options.Place}
	r.screen = screen.New(options.Cols, options.Rows, r.obey)
	if options.Command != "" {
		r.beginOutput(options.Command)
	}
	return r
}

func (r *Recorder) Write(output []byte) (int, error) { return r.screen.Write(output) }

// Resize follows the terminal's new size.
func (r *Recorder) Resize(cols, rows int) {
	var points []*screen.Point
	for i := len(r.zones) - 1; i >= 0 && r.zones[i].end.Row >= r.screen.Top(); i-- {
		points = append(points, &r.zones[i].start, &r.zones[i].end)
	}
	r.screen.Resize(cols, rows, points)
}

// Finish ends the running command, if there is one, as the terminal's program exits.
func (r *Recorder) Finish(exitCode int) { r.endOutput(&exitCode) }

// State returns all that is kept. It shares nothing that the recorder will change.
func (r *Recorder) State() State {
	scrollback, scrollbackRows := r.screen.Scrollback()
	s := State{Top: r.screen.Top(), Running: r.open.Type == OutputZone, Snapshot: Snapshot{
		Timestamp: r.now(), Title: orNull(r.title), AltScreenActive: r.screen.IsAlternate(),
		VisibleText: r.screen.Visible(), ScrollbackText: orNull(scrollback), ScrollbackLines: scrollbackRows,
		Cwd: orNull(r.place.Cwd), Hostname: orNull(r.place.Hostname), Username: orNull(r.place.Username),
		Commands: slices.Clone(r.commands), CwdHistory: slices.Clone(r.moves),
		TotalZones: r.totalZones, TotalCommands: r.totalCommands,
	}}
	s.Cols, s.Rows = r.screen.Size()
	s.CursorCol, s.CursorRow = r.screen.Cursor()
	zones := slices.Clone(r.zones)
	if open, worthKeeping := r.openZone(); worthKeeping {
		zones = append(zones, open)
		s.TotalZones++
	}
	for _, z := range zones {
		z.AbsRowStart, z.AbsRowEnd = z.start.Row, max(z.start.Row, z.end.Row)
		s.Zones = append(s.Zones, z.Zone)
	}
	return s
}

func (r *Recorder) now() int64 { return r.options.Now().UnixMilli() }

// begin opens a zone at the cursor. The last one must have been closed.
func (r *Recorder) begin(zoneType string) {
	r.screen.Mark()
	r.open = zone{Zone: Zone{Type: zoneType, Timestamp: r.now()}}
}

// openZone returns the open zone as it stands. An empty command line is not worth keeping.
func (r *Recorder) openZone() (z zone, worthKeeping bool) {
	if z = r.open; z.Type == "" {
		return z, false
	}
	z.ID = r.totalZones
	z.Text, z.start, z.end = r.screen.Span(z.Type == OutputZone)
	if z.Type == CommandZone {
		if r.continuing {
			z.Text = ""
		}
		if r.typed != "" {
			z.start = r.open.start
		}
		z.Text = strings.TrimSpace(screen.Clip(r.typed + z.Text))
		return z, z.Text != ""
	}
	return z, true
}

// closeZone keeps the open zone if it is worth it, and returns it.
func (r *Recorder) closeZone() zone {
	z, worthKeeping := r.openZone()
	r.open, r.typed, r.continuing = zone{}, "", false
	if !worthKeeping {
		return z
	}
	r.zones = append(r.zones, z)
	r.zoneBytes += z.size()
	r.totalZones++
	for len(r.zones) > maxZones || r.zoneBytes > maxZoneBytes {
		if r.zones[0].Type == OutputZone {
			r.commands[0], r.commands = Command{}, r.commands[1:]
		}
		r.zoneBytes -= r.zones[0].size()
		r.zones[0], r.zones = zone{}, r.zones[1:]
	}
	return z
}

func (z zone) size() int { return len(z.Text) + len(Text(z.Command)) }

func (r *Recorder) beginOutput(command string) {
	r.begin(OutputZone)
	r.open.Command, r.ranAt = orNull(command), r.place
}

func (r *Recorder) endOutput(exitCode *int) {
	if r.open.Type != OutputZone {
		return
	}
	r.open.ExitCode = exitCode
	z, now := r.closeZone(), r.now()
	command := Command{
		Command: z.Command, Cwd: orNull(r.ranAt.Cwd), Output: orNull(z.Text), ExitCode: exitCode,
		StartTime: z.Timestamp, EndTime: now, DurationMS: max(now-z.Timestamp, 0),
	}
	if exitCode != nil {
		command.Success = new(*exitCode == 0)
	}
	r.commands = append(r.commands, command)
	r.totalCommands++
	if r.options.Ended != nil {
		r.options.Ended(Ended{Number: r.totalCommands, Command: command, Hostname: r.ranAt.Hostname})
	}
}
