package gather

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"snek/server/internal/predict"
)

// explainTimeout is long enough for every source to finish. In an editor they usually have, since they start ahead of a request.
const explainTimeout = 3 * time.Second

// A Part says what became of one item. Sizes are in bytes.
type Part struct {
	Source string `json:"source"`
	Name   string `json:"name"`
	Size   int    `json:"size"`
	Sent   int    `json:"sent"`
	Masked int    `json:"masked"`
	// Note is why less was sent than was found.
	Note string `json:"note,omitempty"`
	// Text is what was sent.
	Text string `json:"-"`
}

// NoRoom is the Note of an item that was left out for items of higher priority.
const NoRoom = "dropped: no room"

// Explain is like Gather, and also lists every item that was found, in the prompt's order.
func (g *Gatherer) Explain(ctx context.Context, q Query) (predict.Context, []Part) {
	defer g.recoverPanic()
	p, parts := g.gather(ctx, &q, explainTimeout), []Part{}
	for source, f := range p.found {
		if f.late {
			parts = append(parts, Part{Source: g.sources[source].name, Note: "dropped: too slow"})
		}
		for _, n := range p.ordered(source) {
			item, kept := f.items[n], p.kept[source][n]
			parts = append(parts, Part{
				Source: g.sources[source].name, Name: item.name(), Size: len(item.Text), Sent: len(kept), Masked: MaskedBytes(kept),
				Note: p.note(item, kept), Text: kept,
			})
		}
	}
	return g.contextOf(p), parts
}

func (item Item) name() string {
	switch {
	case item.Role != "":
		return fmt.Sprintf("%d (%s)", item.Order+1, item.Role)
	case item.EndLine > item.StartLine:
		return fmt.Sprintf("%s:%d-%d", item.Path, item.StartLine+1, item.EndLine)
	case item.Description != "":
		return strings.ToLower(item.Description)
	}
	return item.Path
}

func (p *plan) note(item Item, kept string) string {
	switch {
	case item.Withheld != "":
		return "withheld: " + item.Withheld
	case kept == item.Text:
		return ""
	case kept == "" && p.repeats(item):
		return "dropped: already there"
	case kept == "":
		return NoRoom
	case item.Brief != "" && strings.HasPrefix(item.Brief, kept):
		return "reduced to fit"
	}
	return "cut to fit"
}

var mask = regexp.MustCompile(`~\*~(\*~)*\*?`)

// MaskedBytes counts the bytes of s that stand in for secrets.
func MaskedBytes(s string) int { return len(s) - len(mask.ReplaceAllString(s, "")) }
