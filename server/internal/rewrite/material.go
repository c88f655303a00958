package rewrite

import (
	"cmp"
	"errors"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const (
	// regionTokens keeps a rewrite quick: its time grows with the region.
	regionTokens  = 350
	bytesPerToken = 3
	minRoom       = 192
	// spareTokens is how far a reply may outgrow its region.
	spareTokens = 256
)

// A Shape is what Gather must know of a format.
type Shape struct {
	// Fixed counts the bytes of the template itself, and Paths how often it holds the file's path.
	Fixed, Paths int
	// Reach is the most lines that the region has on each side of the cursor.
	Reach int
	// Copies is how often the region is in the prompt.
	Copies int
	// RegionTokens replaces the usual budget for the region, and SurroundingTokens is that for the lines around it.
	RegionTokens, SurroundingTokens int
	// Events is the most past edits that the format takes.
	Events  int
	Event   func(Event) string
	Snippet func(predict.Snippet) string
}

// Material is the pieces of one prompt. All but Region are masked and escaped.
type Material struct {
	Path   string
	Region Region
	// Original is the region before the latest edit, for a format with several Copies.
	Original string
	// Before and After are the lines around the region. Each is empty or ends in a newline.
	Before, After string
	// AtStart is set when Before begins the file.
	AtStart bool
	// History and Context are rendered by the Shape.
	History, Context string
	// MaxTokens caps the reply.
	MaxTokens int
}

// Gather fits a request into the budgets of the settings.
func Gather(req predict.Request, settings config.Edit, shape Shape) (Material, error) {
	m := Material{Path: Escape(prompt.Label(req.File.Path))}
	room := prompt.Bytes(settings.Model.ContextTokens) - shape.Fixed - shape.Paths*len(m.Path)
	if room < minRoom {
		return Material{}, errors.New("the prompt's budget leaves no room for code: raise edit.model.context_tokens")
	}
	regionRoom := min(cmp.Or(shape.RegionTokens, regionTokens)*bytesPerToken, room/(shape.Copies+1))
	limit := replyLimit(settings.Model.MaxTokens, req.Context.MaxTokens)
	if limit > 0 {
		// A reply that is cut is worth nothing, so ask only for what fits.
		regionRoom = min(regionRoom, max(2*limit, minRoom/4))
	}
	m.Region = Around(req, shape.Reach, regionRoom)
	size := len(m.Region.Shown(""))
	m.MaxTokens = replyLimit(limit, size/2+spareTokens)
	if settings.Model.MaxTokens > 0 {
		m.MaxTokens = limit
	}
	room -= shape.Copies * size
	if shape.Copies > 1 {
		m.Original = m.Region.original(size + room/2)
		room -= len(m.Original) - size
	}

	m.Before, m.After, m.AtStart = m.Region.surroundings(min(shape.SurroundingTokens*bytesPerToken, room/3))
	room -= len(m.Before) + len(m.After)
	snippet := func(s predict.Snippet) string {
		s.Path, s.Text = markerEscaper.Replace(s.Path), markerEscaper.Replace(prompt.Described(s))
		return shape.Snippet(s)
	}
	// Recent edits get half of what is left, and whatever the context does not need.
	share := max(room/2, room-contextSize(req.Context, shape))
	m.History = History(req.History, shape.Events, min(settings.HistoryTokens*bytesPerToken, share), shape.Event)
	room -= len(m.History)
	m.Context = prompt.Snippets(mostPressing(req.Context, room, shape), room, snippet)
	return m, nil
}

func contextSize(context predict.Context, shape Shape) int {
	size := 0
	for _, message := range context.Messages {
		size += len(shape.Snippet(predict.Snippet{Text: message.Content}))
	}
	for _, s := range context.Snippets {
		s.Text = prompt.Described(s)
		size += len(shape.Snippet(s))
	}
	return size
}

// mostPressing makes room by dropping the earliest snippets that the user did not pin.
func mostPressing(context predict.Context, room int, shape Shape) predict.Context {
	for contextSize(context, shape) > room {
		at := slices.IndexFunc(context.Snippets, func(s predict.Snippet) bool { return s.URI == "" })
		if at < 0 {
			break
		}
		context.Snippets = slices.Concat(context.Snippets[:at], context.Snippets[at+1:])
	}
	return context
}

// replyLimit returns the lower of the caps that are set, or 0.
func replyLimit(a, b int) int {
	if a > 0 && b > 0 {
		return min(a, b)
	}
	return cmp.Or(max(a, 0), max(b, 0))
}
