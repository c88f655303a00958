package gather

import (
	"context"
	"slices"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

// reasonExcluded is why an excluded file's part is Withheld.
const reasonExcluded = "its file is excluded"

// sessionKey never changes, because a new session gets a new Gatherer.
const sessionKey = "session"

// rules are the session's conventions. The newest has the highest priority.
type rules struct{ *Workspace }

func (r rules) Key(*Query) any { return sessionKey }

func (r rules) Collect(_ context.Context, q *Query) (items []Item) {
	for n, message := range slices.Backward(r.Session.Messages) {
		text := maskedHead(message.Content, prompt.Bytes(q.Tokens))
		items = append(items, Item{Role: message.Role, Order: n, Snippet: predict.Snippet{Text: text}})
	}
	return items
}

// pins are the session's pinned code. The newest has the highest priority.
type pins struct{ *Workspace }

func (p pins) Key(*Query) any { return sessionKey }

func (p pins) Collect(_ context.Context, q *Query) []Item {
	var items, withheld []Item
	for n, pin := range slices.Backward(p.Session.Pins) {
		item := Item{Order: n, Snippet: predict.Snippet{Path: pin.Path, StartLine: pin.StartLine, EndLine: pin.EndLine}}
		if p.Excludes(pin.Path) {
			item.Withheld = reasonExcluded
			withheld = append(withheld, item)
			continue
		}
		item.URI, item.Language, item.Description = pin.URI, pin.Language, prompt.Label(pin.Description)
		item.Text = maskedHead(pin.Code, prompt.Bytes(q.Tokens))
		items = append(items, item)
	}
	return append(items, withheld...)
}
