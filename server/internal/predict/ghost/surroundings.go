package ghost

import (
	"strings"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// surroundings is the text that a suggestion must fit into: the partly typed word, the indentation and what follows the cursor.
type surroundings struct {
	// word is the part of a word before the cursor, and gap the white space before that.
	word, gap string
	// line and rest are the cursor's line before and after it, and below is the next line that is not blank.
	line, rest, below string
	// above holds the two nearest lines before the cursor's that are not blank, the nearest first.
	above     [2]string
	following symbol
	style     text.Indent
	// dedented is set when the user has just taken out indentation here.
	dedented bool
	// wholeFile is set when the window reaches back to the file's start, so that every open bracket is known.
	wholeFile bool
}

// surroundingsBytes is how much text is examined on each side of the cursor.
const surroundingsBytes = 2 << 10

func surroundingsOf(w window, style text.Indent) surroundings {
	before, after := w.before[max(0, len(w.before)-surroundingsBytes):], w.after[:min(len(w.after), surroundingsBytes)]
	around := surroundings{line: before[strings.LastIndexByte(before, '\n')+1:], style: style, wholeFile: w.start == 0}
	start := lex.TrimLastWord(around.line)
	around.word, around.gap = around.line[len(start):], start[len(strings.TrimRight(start, " \t")):]
	around.rest, after, _ = strings.Cut(after, "\n")
	around.rest = strings.TrimSpace(around.rest)
	for line := range strings.Lines(after) {
		if around.below = strings.TrimRight(line, " \t\n"); around.below != "" {
			break
		}
	}
	earlier := before[:len(before)-len(around.line)]
	for i := range around.above {
		earlier = strings.TrimRight(earlier, " \t\n")
		start := strings.LastIndexByte(earlier, '\n') + 1
		earlier, around.above[i] = earlier[:start], earlier[start:]
	}
	return around
}

// indentUnit returns one level of the file's indentation, or of the corpus's if the file has none yet.
func (around *surroundings) indentUnit(c *corpus) string {
	switch {
	case around.style.Tabs:
		return "\t"
	case around.style.Width > 0:
		return strings.Repeat(" ", around.style.Width)
	}
	return c.firstLevel
}

// gapBefore returns the white space to insert before a choice, given the white space that is already typed.
func (around *surroundings) gapBefore(c *corpus, ch *choice, typed string, atCursor bool) string {
	switch {
	case ch.symbol == newline || atCursor && (around.word != "" || around.dedented && c.column == 0):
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
	case ch.indentChange > 0 || c.opensBlock(ch):
		indent += around.indentUnit(c)
	case ch.indentChange < 0:
		indent = strings.TrimSuffix(indent, around.indentUnit(c))
	}
	if missing, ok := strings.CutPrefix(indent, typed); ok {
		return missing
	}
	return ""
}

// opensBlock reports whether the line above opens a block for a choice that starts a line. With no
// occurrence of the choice to go by, that is judged from the line's text.
func (c *corpus) opensBlock(ch *choice) bool {
	if open := c.innermost(); open.closer != boundary && open.position == len(c.tokens)-2 {
		return true
	}
	above := strings.TrimSuffix(c.recent, "\n")
	return !ch.knowsIndent && c.tokens[len(c.tokens)-2].role.IsCode() && syntax.OpensBlock(above[strings.LastIndexByte(above, '\n')+1:])
}

// lacksIndentUnit reports whether a choice would start a deeper line after decoded text, while nothing tells how deep a level is.
func (around *surroundings) lacksIndentUnit(c *corpus, ch *choice, decoded string) bool {
	return strings.HasSuffix(decoded, "\n") && around.indentUnit(c) == "" && (ch.indentChange > 0 || c.opensBlock(ch))
}

// stopsBefore reports whether decoding must end before the token s, because the text after the
// cursor already has it or it would close the wrong bracket. Decoded tokens begin at index start.
func (around *surroundings) stopsBefore(c *corpus, s symbol, start int) bool {
	open, spelling := c.innermost(), c.vocabulary[s].text
	ownBracket := open.position >= start
	switch {
	case s == newline:
		return around.rest != ""
	case isCloser(s) && !c.role.IsCode() && !open.quoted:
		return s == around.following
	case isCloser(s) && s != open.closer && (open.closer != boundary || around.wholeFile && c.column == 0):
		return true
	case ownBracket:
		return false
	case isCloser(s):
		below := strings.TrimLeft(around.below, " \t")
		indent := around.below[:len(around.below)-len(below)]
		return strings.Count(around.rest, spelling) > strings.Count(around.rest, openerOf(s)) ||
			strings.HasPrefix(below, spelling) && len(indent) >= len(open.indent)
	}
	return s == around.following
}

func openerOf(closer symbol) string {
	return string("([{"[strings.IndexByte(")]}", byte(closer))])
}
