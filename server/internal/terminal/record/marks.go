package record

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// quietMarks is the OSC number under which snek's shell scripts repeat the marks of OSC 133
// when other software already sends those. Terminals ignore it.
const quietMarks = "7633"

// obey takes an operating system command.
func (r *Recorder) obey(payload string) {
	switch number, rest, _ := strings.Cut(payload, ";"); number {
	case "0", "2":
		r.title = rest
	case "7":
		r.move(rest)
	case "133", quietMarks:
		if r.options.Command == "" {
			kind, options, _ := strings.Cut(rest, ";")
			r.mark(kind, strings.Split(options, ";"))
		}
	}
}

// mark takes a semantic prompt mark. Any of them may be missing or doubled.
func (r *Recorder) mark(kind string, options []string) {
	switch kind {
	case "A", "P":
		if slices.Contains(options, "k=s") || slices.Contains(options, "k=c") {
			r.continueCommand()
		} else if !slices.Contains(options, "k=r") {
			r.beginPrompt()
		}
	case "B":
		r.beginCommand()
	case "C":
		r.run(commandLine(options))
	case "D":
		var exitCode *int
		if code, err := strconv.Atoi(options[0]); err == nil {
			exitCode = &code
		}
		r.endOutput(exitCode)
	}
}

func (r *Recorder) beginPrompt() {
	r.endOutput(nil)
	r.closeZone()
	r.begin(PromptZone)
	// A prompt that is drawn again takes the place of the one beneath it.
	_, start, _ := r.screen.Span(false)
	for n := len(r.zones); n > 0 && r.zones[n-1].Type != OutputZone; n-- {
		covered := r.zones[n-1]
		if covered.start.Row < start.Row || covered.start.Row == start.Row && covered.start.Col < start.Col {
			break
		}
		r.zones, r.zoneBytes, r.totalZones = r.zones[:n-1], r.zoneBytes-covered.size(), r.totalZones-1
	}
}

func (r *Recorder) beginCommand() {
	switch r.open.Type {
	case OutputZone:
	case CommandZone:
		r.continuing = false
		r.screen.Mark()
	default:
		r.closeZone()
		r.begin(CommandZone)
	}
}

// continueCommand sets aside what is typed so far, so that the continuation prompt stays out of it.
func (r *Recorder) continueCommand() {
	if z, worthKeeping := r.openZone(); worthKeeping && z.Type == CommandZone {
		r.open.start, r.typed, r.continuing = z.start, z.Text+"\n", true
	}
}

// run begins a command's output. The shell's own word for the command line beats what the screen shows.
func (r *Recorder) run(stated string) {
	if r.open.Type == OutputZone {
		r.open.Command = cmp.Or(orNull(stated), r.open.Command)
		return
	}
	if r.open.Type == CommandZone {
		z, _ := r.openZone()
		stated = cmp.Or(stated, z.Text)
		r.open.Command = orNull(stated)
	}
	r.closeZone()
	r.beginOutput(stated)
}

func commandLine(options []string) string {
	for _, option := range options {
		if encoded, ok := strings.CutPrefix(option, "cmdline_url="); ok {
			return strings.TrimSpace(unescape(encoded))
		}
	}
	return ""
}

// unescape leaves a text alone if it was not percent-encoded after all.
func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil {
		return strings.ToValidUTF8(decoded, "\uFFFD")
	}
	return s
}
