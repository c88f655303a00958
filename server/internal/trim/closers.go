package trim

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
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
	language := syntax.Of(file)
	scanned := language.Scan(source)
	var closers strings.Builder
	if last := scanned.RegionAt(len(source) - 1); last.Unclosed {
		if last.Closer != `"` && last.Closer != "'" {
			return "" // A closer would be a part of the comment or the long string.
		}
		if last.Start >= len(line) && !strings.Contains(rest, last.Closer) {
			closers.WriteString(last.Closer)
		}
	}
	// The rest of the line closes the outermost brackets first, since they were paired before.
	open, _ := scanned.Unmatched(0, len(source))
	open = open[min(language.Balance(rest).Stray, len(open)):]
	for _, at := range slices.Backward(open) {
		opening := lastLine(source[:at+1])
		if at < len(line) || isBlank(rest) && hasBody(opening, nextLine(after)) {
			break
		}
		if strings.HasPrefix(strings.TrimLeft(source[at+1:], " \t"), "\n") {
			closers.WriteString("\n" + text.Indentation(opening))
		}
		closers.WriteByte(syntax.Partner(source[at]))
	}
	return closers.String()
}

// hasBody reports whether next continues or closes a block that the line opening starts.
func hasBody(opening, next string) bool {
	return depth(next) > depth(opening) || depth(next) == depth(opening) && next != "" && syntax.IsCloser(unindent(next)[0])
}
