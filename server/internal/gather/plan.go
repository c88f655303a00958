package gather

import (
	"cmp"
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

// minPiece is the least that is worth keeping of an item that does not fit.
const minPiece = 96

// A sourceResult is what one source found for a request. It is late if the source missed the deadline.
type sourceResult struct {
	items []Item
	late  bool
}

func (f sourceResult) equal(other sourceResult) bool {
	same := len(f.items) > 0 && len(f.items) == len(other.items) && &f.items[0] == &other.items[0]
	return f.late == other.late && (same || slices.Equal(f.items, other.items))
}

// limits are all that a plan depends on besides the sources' results.
type limits struct {
	room     int
	language string
}

func (l limits) cost(item Item, text string) int {
	if text == "" {
		return 0
	}
	if item.Role != "" {
		return prompt.MessageCost(text, l.language)
	}
	item.Text = text
	return prompt.Cost(item.Snippet, l.language)
}

// A plan says how much of each item fits the budget. It is immutable once made.
type plan struct {
	limits
	found []sourceResult
	// kept is the text that goes out, by source and item.
	kept [][]string
	used int
	// taken holds the kept snippets, to detect repeats.
	taken   []predict.Snippet
	context predict.Context
}

// newPlan serves the user's own rules and pins first, then gives each other source its share, then hands out what is left.
func newPlan(sources []rankedSource, found []sourceResult, l limits) *plan {
	p := &plan{limits: l, found: found, kept: make([][]string, len(found))}
	var chosen, automatic []int
	wanted := 0
	for i, f := range found {
		p.kept[i] = make([]string, len(f.items))
		switch {
		case len(f.items) == 0:
		case sources[i].rank > userRank:
			automatic = append(automatic, i)
		default:
			chosen = append(chosen, i)
			for _, item := range f.items {
				wanted += l.cost(item, item.Text)
			}
		}
	}
	limit := l.room
	if wanted > l.room {
		// Not all of it fits, so the newest of each kind comes first, and the other sources keep a quarter.
		limit -= l.room / 4
		for _, i := range chosen {
			p.fill(i, 1, limit/len(chosen))
		}
	}
	for _, i := range chosen {
		p.fill(i, len(found[i].items), limit-p.used)
	}
	slices.SortFunc(automatic, func(a, b int) int { return cmp.Compare(sources[a].rank, sources[b].rank) })
	for _, i := range automatic {
		p.fill(i, len(found[i].items), min(l.room*sources[i].share/100, l.room-p.used))
	}
	for _, i := range automatic {
		p.fill(i, len(found[i].items), l.room-p.used)
	}
	p.context = p.render()
	return p
}

// fill spends up to room more bytes on a source's first count items. Only the first item is ever cut; the others fit whole or as their Brief.
func (p *plan) fill(source, count, room int) {
	for n, item := range p.found[source].items[:count] {
		had := p.cost(item, p.kept[source][n])
		if had == 0 && p.repeats(item) {
			continue
		}
		text := item.Text
		if p.cost(item, text) > had+room && item.Brief != "" {
			text = item.Brief
		}
		if n == 0 {
			text = p.cut(item, text, had+room)
		}
		if more := p.cost(item, text) - had; more > 0 && more <= room {
			p.kept[source][n], p.used, room = text, p.used+more, room-more
			p.taken = append(p.taken, item.withText(text))
		}
	}
}

// repeats reports whether the prompt already has most of an item's lines and all of its Brief. Pins, which have a URI, never count as repeats.
func (p *plan) repeats(item Item) bool {
	return item.URI == "" && slices.ContainsFunc(p.taken, func(s predict.Snippet) bool {
		overlap := min(s.EndLine, item.EndLine) - max(s.StartLine, item.StartLine)
		return s.Path == item.Path && 2*overlap > item.EndLine-item.StartLine && strings.Contains(s.Text, item.Brief)
	})
}

// cut returns as much of the start of text as fits, in whole lines if it can.
func (p *plan) cut(item Item, text string, room int) string {
	for cost := p.cost(item, text); cost > room; cost = p.cost(item, text) {
		keep := min(len(text)*room/cost, len(text)-1)
		if keep < minPiece {
			return ""
		}
		text = clip(text, keep)
	}
	return text
}

// clip returns at most limit bytes from the start of s: whole lines, unless that loses half.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if end := strings.LastIndexByte(s[:limit], '\n'); end >= limit/2 {
		return s[:end+1]
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// ordered returns the numbers of a source's items, in their order in the prompt.
func (p *plan) ordered(source int) []int {
	items := p.found[source].items
	numbers := make([]int, len(items))
	for n := range numbers {
		numbers[n] = n
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(items[a].Order, items[b].Order) })
	return numbers
}

func (p *plan) render() (context predict.Context) {
	for source, f := range p.found {
		for _, n := range p.ordered(source) {
			switch item, text := f.items[n], p.kept[source][n]; {
			case text == "":
			case item.Role != "":
				context.Messages = append(context.Messages, predict.Message{Role: item.Role, Content: text})
			default:
				context.Snippets = append(context.Snippets, item.withText(text))
			}
		}
	}
	return context
}

// withText returns an item's snippet with only a part of its text.
func (item Item) withText(part string) predict.Snippet {
	s := item.Snippet
	if at := strings.Index(s.Text, part); part != s.Text && at >= 0 && s.EndLine > s.StartLine {
		s.StartLine += strings.Count(s.Text[:at], "\n")
		s.EndLine = s.StartLine + countLines(part)
	}
	s.Text = part
	return s
}

func countLines(s string) int { return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1 }
