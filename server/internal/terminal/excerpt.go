package terminal

import (
	"context"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"snek/server/internal/privacy"
	"snek/server/internal/terminal/record"
)

// The limits of an Excerpt, in bytes of text.
const (
	maxScreenBytes   = 8 << 10
	maxOutputBytes   = 8 << 10
	maxCommandsBytes = 24 << 10
	maxLabelBytes    = 1000
	// commandOverhead stands for the fields of a command other than its text.
	commandOverhead = 200
)

const fullScreen = "[left out: a full-screen program may show any file]"

// An Excerpt is the part of a snapshot that a model may get: masked, capped, and free of excluded files.
type Excerpt struct {
	Cwd             string `json:"cwd"`
	Cols            int    `json:"cols"`
	Rows            int    `json:"rows"`
	AltScreenActive bool   `json:"alt_screen_active"`
	// VisibleText has wrapped rows joined, since half a secret is not recognised.
	VisibleText string `json:"visible_text"`
	// ScrollbackText is set only where the shell marks no commands. Elsewhere it would repeat them.
	ScrollbackText string           `json:"scrollback_text,omitempty"`
	RunningCommand string           `json:"running_command,omitempty"`
	Commands       []record.Command `json:"commands"`
	TotalCommands  int              `json:"total_commands"`
}

// Excerpt reads the terminal that a checked request names, for a model.
func (r *Registry) Excerpt(ctx context.Context, request Request, excluder Excluder) (Excerpt, error) {
	t, err := r.find(request.Terminal)
	if err != nil {
		return Excerpt{}, err
	}
	// What is on the screen may come from a command that has scrolled off it.
	whole, err := r.read(ctx, t, record.Query{Scope: record.Full})
	if err != nil {
		return Excerpt{}, err
	}
	root, asked := r.failures.options.Root, whole.Narrow(request.Query)
	e := Excerpt{
		Cwd: Label(record.Text(whole.Cwd)), Cols: whole.Cols, Rows: whole.Rows, AltScreenActive: whole.AltScreenActive,
		Commands: latestThatFit(asked.Commands), TotalCommands: whole.TotalCommands,
	}
	shown := screenPassages(whole, root)
	outputs := make([]*passage, len(e.Commands))
	for i, c := range e.Commands {
		outputs[i] = newPassage(record.Text(c.Command), record.Text(c.Cwd), record.Text(c.Output), root)
	}
	excluded := judge(ctx, excluder, slices.Concat(shown, outputs)...)
	for i := range e.Commands {
		c := &e.Commands[i]
		output, _ := outputs[i].redact(excluded)
		c.Command, c.Cwd, c.Output = new(Label(record.Text(c.Command))), new(Label(record.Text(c.Cwd))), new(Ends(output, maxOutputBytes))
	}
	var lines []string
	for _, p := range shown {
		text, _ := p.redact(excluded)
		lines = append(lines, strings.Split(text, "\n")...)
	}
	top := max(len(lines)-whole.Rows, 0)
	e.VisibleText = Ends(strings.Join(lines[top:], "\n"), maxScreenBytes)
	if len(whole.Zones) == 0 && asked.ScrollbackText != nil {
		e.ScrollbackText = Ends(strings.Join(lines[:top], "\n"), maxCommandsBytes)
	}
	if whole.AltScreenActive {
		e.VisibleText = fullScreen
	}
	if whole.Running && len(whole.Zones) > 0 {
		e.RunningCommand = Label(record.Text(whole.Zones[len(whole.Zones)-1].Command))
	}
	return e, nil
}

// FailureFor is Failure, judged now by other exclusions, and with its output capped.
func (r *Registry) FailureFor(ctx context.Context, excluder Excluder) (Failure, bool) {
	failed := r.failures.latest.Load()
	if failed == nil {
		return Failure{}, false
	}
	failure := failed.examine(ctx, r.failures.options.Root, excluder)
	failure.Command, failure.Cwd, failure.Output = Label(failure.Command), Label(failure.Cwd), Ends(failure.Output, maxCommandsBytes)
	return failure, true
}

func latestThatFit(commands []record.Command) []record.Command {
	room := maxCommandsBytes
	for i, c := range slices.Backward(commands) {
		room -= commandOverhead + min(len(record.Text(c.Output)), maxOutputBytes) + min(len(record.Text(c.Command)), maxLabelBytes) + min(len(record.Text(c.Cwd)), maxLabelBytes)
		if room < 0 {
			return commands[i+1:]
		}
	}
	return commands
}

// screenPassages returns the zones that touch the screen, or all the text of a terminal that has no zones.
func screenPassages(whole record.State, root string) (passages []*passage) {
	cwd := record.Text(whole.Cwd)
	if len(whole.Zones) == 0 {
		return []*passage{newPassage("", cwd, unwrapped(whole.Snapshot), root)}
	}
	// Output zones and commands are matched from the end, where a running command has a zone alone.
	command := len(whole.Commands)
	if whole.Running {
		command++
	}
	var typed string
	for _, zone := range slices.Backward(whole.Zones) {
		if zone.AbsRowEnd < whole.Top {
			break
		}
		switch zone.Type {
		case record.CommandZone:
			typed = zone.Text
		case record.PromptZone:
			passages, typed = append(passages, &passage{text: strings.TrimSpace(zone.Text + " " + typed)}), ""
		default:
			if command--; command >= 0 && command < len(whole.Commands) {
				cwd = record.Text(whole.Commands[command].Cwd)
			}
			if zone.Text != "" {
				passages = append(passages, newPassage(record.Text(zone.Command), cwd, zone.Text, root))
			}
		}
	}
	slices.Reverse(passages)
	return passages
}

// unwrapped returns the scrollback and the screen, with each line that fills its last row joined to the next.
func unwrapped(s record.Snapshot) string {
	rows := strings.Split(s.VisibleText, "\n")
	var text strings.Builder
	if s.ScrollbackText != nil {
		above := *s.ScrollbackText
		cut := strings.LastIndexByte(above, '\n') + 1
		text.WriteString(above[:cut])
		rows = slices.Insert(rows, 0, above[cut:])
	}
	for _, row := range rows {
		if text.WriteString(row); row == "" || displaywidth.String(row)%max(s.Cols, 1) != 0 {
			text.WriteByte('\n')
		}
	}
	return strings.TrimRight(text.String(), "\n")
}

// Label masks and caps a command line, a folder or a terminal's name.
func Label(s string) string { return Ends(privacy.Mask(s), maxLabelBytes) }

// Ends returns about limit bytes of masked text, from its start and its end. A
// compiler names the cause at the start of its output, and a traceback at the end.
func Ends(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	head, tail := s[:limit/2], s[len(s)-limit/2:]
	if newline := strings.LastIndexByte(head, '\n'); newline > len(head)/2 {
		head = head[:newline]
	}
	if newline := strings.IndexByte(tail, '\n'); newline < len(tail)/2 {
		tail = tail[newline+1:]
	}
	return strings.ToValidUTF8(head+"\n...\n"+tail, "")
}
