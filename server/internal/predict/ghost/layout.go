package ghost

import (
	"strings"

	"snek/server/internal/text"
)

// A layout is what a guess must fit: the start of its token, the file's indentation and the text after the cursor.
type layout struct {
	// word is the part of a word before the cursor, and gap the white space before that.
	word, gap string
	// line and rest are the cursor's line before and after it, and below is the next line that is not blank.
	line, rest, below string
	following         symbol
	style             text.Indent
	// dedented is set when the user has just taken out indentation here.
	dedented bool
}

// layoutBytes is how far from the cursor lines are looked at.
const layoutBytes = 2 << 10

func layoutOf(s site, style text.Indent) layout {
	before, after := s.before[max(0, len(s.before)-layoutBytes):], s.after[:min(len(s.after), layoutBytes)]
	l := layout{line: before[strings.LastIndexByte(before, '\n')+1:], style: style}
	start := trimLastWord(l.line)
	l.word, l.gap = l.line[len(start):], start[len(strings.TrimRight(start, " \t")):]
	l.rest, after, _ = strings.Cut(after, "\n")
	l.rest = strings.TrimSpace(l.rest)
	for line := range strings.Lines(after) {
		if l.below = strings.TrimRight(line, " \t\n"); l.below != "" {
			break
		}
	}
	return l
}

// indentUnit returns one level of the file's indentation, or else of the text that guesses come from.
func (l *layout) indentUnit(c *corpus) string {
	switch {
	case l.style.Tabs:
		return "\t"
	case l.style.Width > 0:
		return strings.Repeat(" ", l.style.Width)
	}
	return c.firstLevel
}

// gapBefore returns the white space to add before a choice, after typed.
func (l *layout) gapBefore(c *corpus, ch *choice, typed string, atCursor bool) string {
	switch {
	case ch.symbol == newline || atCursor && (l.word != "" || l.dedented && c.column == 0):
		return ""
	case c.column > 0 && ch.spaced:
		return " "
	case c.column > 0:
		return ""
	}
	indent, open := c.indent, c.innermost()
	switch {
	case ch.symbol == open.closer:
		indent = open.indent
	case ch.shift > 0 || open.closer != boundary && open.position == len(c.tokens)-2:
		indent += l.indentUnit(c)
	case ch.shift < 0:
		indent = strings.TrimSuffix(indent, l.indentUnit(c))
	}
	if missing, ok := strings.CutPrefix(indent, typed); ok {
		return missing
	}
	return ""
}

// stops reports whether a guess must end before a token, because the text after
// the cursor has it already. The guess's own tokens begin at start.
func (l *layout) stops(c *corpus, s symbol, start int) bool {
	open, spelling := c.innermost(), c.terms[s].text
	ownBracket := open.position >= start
	switch {
	case s == newline:
		return l.rest != ""
	case isCloser(s) && s != open.closer && open.closer != boundary:
		return true
	case ownBracket:
		return false
	case isCloser(s):
		below := strings.TrimLeft(l.below, " \t")
		indent := l.below[:len(l.below)-len(below)]
		return strings.Count(l.rest, spelling) > strings.Count(l.rest, openerOf(s)) ||
			strings.HasPrefix(below, spelling) && len(indent) >= len(open.indent)
	}
	return s == l.following
}

func openerOf(closer symbol) string {
	return string("([{"[strings.IndexByte(")]}", byte(closer))])
}

// repeatsBelow reports whether a guess would make its last line a copy of the line below.
func (l *layout) repeatsBelow(guess string) bool {
	if i := strings.LastIndexByte(guess, '\n'); i >= 0 {
		return strings.HasPrefix(l.below, guess[i+1:])
	}
	return l.line+guess == l.below
}
