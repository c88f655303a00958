package agent

import (
	"context"
	"slices"

	"snek/server/internal/privacy"
	"snek/server/internal/session"
	"snek/server/internal/terminal"
)

// itemOverhead stands for the fields of a convention or a pin other than its text.
const itemOverhead = 100

type conventions struct {
	Session  string            `json:"session"`
	Messages []session.Message `json:"messages"`
	Pins     []pin             `json:"pins"`
	// LeftOut counts what did not fit.
	LeftOut int `json:"left_out,omitempty"`
}

// A pin's lines count from 1, and the last is inclusive.
type pin struct {
	Path        string `json:"path"`
	StartLine   int    `json:"start_line"`
	EndLine     int    `json:"end_line"`
	Description string `json:"description,omitempty"`
	Code        string `json:"code"`
}

// conventions prefers the newest messages, and then the newest pins, as a prompt does.
func (w Workspace) conventions(ctx context.Context) conventions {
	result := conventions{Session: terminal.Label(w.Session.Name), Messages: []session.Message{}, Pins: []pin{}}
	room := maxTextBytes
	fits := func(size int) bool {
		if room -= size + itemOverhead; room < 0 {
			result.LeftOut++
		}
		return room >= 0
	}
	for _, message := range slices.Backward(w.Session.Messages) {
		if message.Content = terminal.Ends(privacy.Mask(message.Content), maxItemBytes); fits(len(message.Content)) {
			result.Messages = slices.Insert(result.Messages, 0, message)
		}
	}
	uris := make([]string, len(w.Session.Pins))
	for i, p := range w.Session.Pins {
		uris[i] = p.URI
	}
	withheld := w.withheld(ctx, uris, false)
	for i, p := range slices.Backward(w.Session.Pins) {
		shown := pin{p.Path, p.StartLine + 1, p.EndLine, terminal.Label(p.Description), terminal.Ends(p.Code, maxItemBytes)}
		if !withheld[i] && fits(len(shown.Path)+len(shown.Description)+len(shown.Code)) {
			result.Pins = slices.Insert(result.Pins, 0, shown)
		}
	}
	return result
}
