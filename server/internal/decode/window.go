package decode

import (
	"slices"
	"strings"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

// The sizes of prompts, in bytes, and the times to read them that scale those sizes on a faster server.
const (
	// The first prompt at a new place is what a key may have to wait for.
	firstBytes = 760
	firstTime  = 150 * time.Millisecond
	// Longer prompts are read in idle time, in pieces.
	fullBytes  = 3072
	fullTime   = 4 * time.Second
	pieceBytes = 24
	pieceTime  = 50 * time.Millisecond
	// A piece that starts as soon as a key is answered can take longer, and still end before the next key.
	keyPieceTime = 100 * time.Millisecond
	// Snippets that have changed are read anew only once the cursor has gone refreshBytes further.
	refreshBytes = 512
	// maxAfter bounds the text after the cursor.
	maxAfter = 512
	// minSample is the fewest tokens whose reading tells the server's speed. Fewer are read less efficiently.
	minSample = 64
)

// A length is one of the sizes that a prompt grows through.
type length int

const (
	short length = iota // for a new place, with no snippets
	half
	full
)

// A window says what a prompt holds. Typing changes none of it, so a key only adds to the prompt's end.
type window struct {
	uri string
	// The file's text starts at offset start. From offset middle it follows the Format's Head.
	start, middle int
	// after is how many bytes after the cursor are included.
	after int
	// snippets is the rendered context. open lists the other buffers, which it may quote.
	snippets string
	open     []string
	length   length
	// cursor is where the cursor was when the window was made, or last had a piece read.
	cursor int
}

// A slot is one of the server's prompt caches.
type slot struct {
	window window
	// held is the text that the slot was last sent.
	held string
}

// unread returns how many bytes of a prompt the slot would have to read.
func (s slot) unread(whole string) int { return len(whole) - text.CommonPrefix(s.held, whole) }

// speed is how many bytes of a prompt the server reads in a second, or 0 before that is known.
type speed float64

// with returns the running average after some bytes were read in some time. A time of 0 is unknown.
func (s speed) with(bytes int, took time.Duration) speed {
	if took <= 0 {
		return s
	}
	sample := speed(float64(bytes) / took.Seconds())
	if s == 0 {
		return sample
	}
	return (s + sample) / 2
}

// bytes returns how much is read in some time, but at least least.
func (s speed) bytes(within time.Duration, least int) int {
	return max(int(float64(s)*within.Seconds()), least)
}

// A site is the place of one request.
type site struct {
	predict.Request
	format  Format
	excerpt prompt.Excerpt
	// budget is the most that a prompt may take, in bytes.
	budget int
}

func newSite(req predict.Request, format Format, budget int) *site {
	return &site{req, format, prompt.NewExcerpt(req.File.Doc, req.Cursor-budget, req.Cursor+maxAfter), budget}
}

// newWindow returns a window of about size bytes. Snippets take at most half of that.
func (s *site) newWindow(size int, length length) window {
	w := window{uri: s.File.URI, length: length, cursor: s.Cursor}
	if size = min(size, s.budget*3/4); length > short {
		w.snippets = s.format.Snippets(s.Request, size/2)
		for _, file := range s.Open {
			w.open = append(w.open, file.URI)
		}
	}
	if size -= len(w.snippets); s.format.ReadsAfter {
		w.after = min(size/4, maxAfter)
		size -= w.after
	}
	w.start = s.excerpt.Boundary(s.Cursor-size, s.Cursor-size*3/4)
	if w.middle = w.start; s.format.ReadsAfter {
		w.middle = max(w.start, s.excerpt.Boundary(s.Cursor-3*maxReach, s.Cursor-2*maxReach))
	}
	return w
}

// textAfter returns the whole lines, if there are any, in some bytes after the cursor.
func (s *site) textAfter(size int) string {
	after := prompt.Head(s.excerpt.Slice(s.Cursor, s.Cursor+maxAfter), size)
	if newline := strings.LastIndexByte(after, '\n'); newline >= 0 && s.Cursor+size < s.File.Doc.Len() {
		after = after[:newline+1]
	}
	return strings.ToValidUTF8(after, "")
}

// render returns a window's prompt in two parts: its head, and the text from there to the cursor, which still needs prompt.Escape.
func (s *site) render(w window) (head, tail string) {
	before, after := prompt.Escape(s.excerpt.Slice(w.start, w.middle)), prompt.Escape(s.textAfter(w.after))
	return s.format.Head(s.File, w.snippets, before, after), s.excerpt.Slice(w.middle, s.Cursor)
}

func (s *site) prompt(w window) string {
	head, tail := s.render(w)
	return head + prompt.Escape(tail)
}

// fits reports whether a window may serve here. Its snippets may not outlast a buffer's
// leaving the request, since the buffer may have become excluded.
func (s *site) fits(w window) bool {
	left := func(uri string) bool {
		return !slices.ContainsFunc(s.Open, func(file text.File) bool { return file.URI == uri })
	}
	reaches := func(offset, least int) bool { return offset == 0 || s.Cursor-offset >= min(least, s.budget/4) }
	return w.uri == s.File.URI && reaches(w.start, firstBytes/2) && reaches(w.middle, maxReach/2) && s.Cursor-w.start <= s.budget &&
		(w.snippets == "" || !slices.ContainsFunc(w.open, left)) && len(s.prompt(w)) <= s.budget
}

// isAsGood reports whether a window serves about as well as a new one, and has room for more typing.
func (s *site) isAsGood(w, fresh window) bool {
	recent := w.length >= fresh.length && max(s.Cursor-w.cursor, w.cursor-s.Cursor) < refreshBytes
	return (recent || w.snippets == fresh.snippets) && w.after >= fresh.after/2 && s.fits(w) &&
		(recent || s.Cursor-w.start >= (s.Cursor-fresh.start)*2/3) && len(s.prompt(w)) <= s.budget*15/16
}
