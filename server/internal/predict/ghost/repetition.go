package ghost

import (
	"strings"

	"snek/server/internal/text"
)

// The nearest lines are the strongest evidence for what comes next, yet people rarely
// write a line twice in a row. These checks keep the predictor from offering that.

// repeatsBelow reports whether decoded text would make its last line a copy of the line below.
func (around *surroundings) repeatsBelow(decoded string) bool {
	if i := strings.LastIndexByte(decoded, '\n'); i >= 0 {
		return strings.HasPrefix(around.below, decoded[i+1:])
	}
	return around.line+decoded == around.below
}

// endsInRepeatedLine reports whether the last line of decoded text, which spans lines, equals the
// line before it at any indentation. Lines that only close brackets may follow each other.
func (around *surroundings) endsInRepeatedLine(decoded string) bool {
	lines := strings.Split(around.line+decoded, "\n")
	last := strings.TrimSpace(lines[len(lines)-1])
	return last != "" && !isCloser(symbol(last[0])) && last == strings.TrimSpace(lines[len(lines)-2])
}

// startsCopyOfAbove reports whether decoded text would begin a blank line with a copy of the line
// above, or of its start. A start that the last two lines share, as the items of a list do, is no copy.
func (around *surroundings) startsCopyOfAbove(decoded string) bool {
	line, _, _ := strings.Cut(decoded, "\n")
	line = strings.TrimSpace(line)
	nearest, second := around.above[0], around.above[1]
	if around.line != around.gap || line == "" || isCloser(symbol(line[0])) || !strings.HasPrefix(strings.TrimSpace(nearest), line) {
		return false
	}
	return line == strings.TrimSpace(nearest) || nearest == second || !strings.HasPrefix(second, text.Indentation(nearest)+line)
}
