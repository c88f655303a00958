package trim

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// closerReach bounds the text that is read on each side of ghost text.
const closerReach = 1024

// Closers returns what an editor that pairs brackets would have put after the cursor, had ghost been
// typed at offset: a closer for each bracket and quote that it opens and the file does not close.
func Closers(file text.File, offset int, ghost string) string {
	if !strings.ContainsAny(ghost, `([{"'`) {
		return ""
	}
	line, after := lastLine(file.Doc.Slice(offset-closerReach, offset)), file.Doc.Slice(offset, offset+closerReach)
	source, rest := line+ghost, firstLine(after)
	var open []int
	follow := func(source string) func(int) {
		return func(at int) {
			if b := source[at]; b == '(' || b == '[' || b == '{' {
				open = append(open, at)
			} else if isCloser(b) && len(open) > 0 {
				open = open[:len(open)-1]
			}
		}
	}
	inside, start := lex(file.Language, source, follow(source))
	if start >= 0 && inside != doubleQuotes && inside != singleQuotes {
		return "" // a closer would be a part of the comment
	}
	var closers strings.Builder
	if start >= len(line) && !strings.Contains(rest, inside.close) {
		closers.WriteString(inside.close)
	}
	// The rest of the line closes the outermost brackets first, since they were paired before.
	open = open[min(scan(rest).stray, len(open)):]
	for _, at := range slices.Backward(open) {
		opening := lastLine(source[:at+1])
		if at < len(line) || isBlank(rest) && hasBody(opening, nextLine(after)) {
			break
		}
		if strings.HasPrefix(strings.TrimLeft(source[at+1:], " \t"), "\n") {
			closers.WriteString("\n" + text.Indentation(opening))
		}
		closers.WriteByte(")]}"[strings.IndexByte("([{", source[at])])
	}
	return closers.String()
}

// hasBody reports whether next continues or closes a block that the line opening starts.
func hasBody(opening, next string) bool {
	return depth(next) > depth(opening) || depth(next) == depth(opening) && next != "" && isCloser(unindent(next)[0])
}
