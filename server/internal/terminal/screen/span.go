package screen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A long text keeps this much of its start and of its end.
const (
	HeadBytes = 16 << 10
	TailBytes = 48 << 10
)

// A span follows the main screen's text from a point on, as it scrolls away.
type span struct {
	start Point
	// text is the part that has left the screen.
	text clip
}

// Mark begins a new span at the cursor.
func (s *Screen) Mark() {
	s.span = span{start: Point{s.top + s.main.row, s.main.col}}
}

// Span returns the text from the last Mark, with wrapped rows joined, and its first and last cells.
// It ends at the cursor, or, if whole is set, takes in the text after the cursor too.
func (s *Screen) Span(whole bool) (text string, start, end Point) {
	g := &s.main
	start, end = s.span.start, Point{s.top + g.row, g.col}
	if whole {
		end = Point{s.top + g.used(), 0}
	}
	all := s.span.text.clone()
	for row := max(start.Row, s.top); row <= min(end.Row, s.top+s.rows-1); row++ {
		l, from := g.lines[row-s.top], 0
		if row == start.Row {
			from = start.Col
		}
		if row == end.Row {
			l = line{cells: l.cells[:min(end.Col, len(l.cells))], wraps: true}
		}
		all.add(s.appendLine(s.scratch[:0], l, from))
	}
	if end.Col == 0 {
		end = Point{end.Row - 1, s.cols}
	}
	if end.Col--; end.Row < start.Row {
		end = start
	}
	return strings.TrimRight(all.String(), "\n"), start, end
}

// Clip shortens a text as a span's is.
func Clip(text string) string {
	var c clip
	c.add([]byte(text))
	return c.String()
}

// A clip keeps the head and the tail of what is added to it.
type clip struct {
	head, tail []byte
	size       int
}

func (c *clip) add(text []byte) {
	c.size += len(text)
	room := min(HeadBytes-len(c.head), len(text))
	c.head, c.tail = append(c.head, text[:room]...), append(c.tail, text[room:]...)
	if len(c.tail) > 2*TailBytes {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-TailBytes:]...)
	}
}

func (c *clip) clone() clip { return clip{slices.Clone(c.head), slices.Clone(c.tail), c.size} }

// String cuts between lines where it can, and says how much it leaves out.
func (c *clip) String() string {
	if c.size <= HeadBytes+TailBytes {
		return string(c.head) + string(c.tail)
	}
	head, tail := c.head, c.tail[len(c.tail)-TailBytes:]
	if end := bytes.LastIndexByte(head, '\n'); end > HeadBytes/2 {
		head = head[:end]
	}
	// The note takes its room from the tail, so that clipping twice changes nothing.
	const noteBytes = 64
	tail = tail[noteBytes:]
	if end := bytes.IndexByte(tail[:TailBytes/2], '\n'); end >= 0 {
		tail = tail[end+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, c.size-len(head)-len(tail), tail), "")
}
