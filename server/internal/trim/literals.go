package trim

import "strings"

// delimiters open and close a string or a comment. A line comment's closer is the line end.
type delimiters struct {
	open, close string
	// spansLines is set when a line end does not close it, and raw when a backslash escapes nothing in it.
	spansLines, raw bool
}

var (
	doubleQuotes = delimiters{open: `"`, close: `"`}
	singleQuotes = delimiters{open: `'`, close: `'`}
	textBlock    = delimiters{open: `"""`, close: `"""`, spansLines: true}
	slashComment = delimiters{open: "//", close: "\n", raw: true}
	hashComment  = delimiters{open: "#", close: "\n", raw: true}
	blockComment = delimiters{open: "/*", close: "*/", spansLines: true, raw: true}
)

// delimitersOf lists a language's strings and comments, each before any whose opener starts its own.
func delimitersOf(language string) []delimiters {
	switch language {
	case "python", "toml", "elixir", "julia":
		return []delimiters{hashComment, textBlock, {open: "'''", close: "'''", spansLines: true}, doubleQuotes, singleQuotes}
	case "go":
		return []delimiters{slashComment, blockComment, {"`", "`", true, true}, doubleQuotes, singleQuotes}
	case "javascript", "javascriptreact", "typescript", "typescriptreact":
		return []delimiters{slashComment, blockComment, {"`", "`", true, false}, doubleQuotes, singleQuotes}
	case "c", "cpp", "java", "kotlin", "swift", "scala", "cs", "csharp", "dart", "php", "css", "scss":
		return []delimiters{slashComment, blockComment, textBlock, doubleQuotes, singleQuotes}
	case "rust":
		return []delimiters{slashComment, blockComment, {`"`, `"`, true, false}, singleQuotes}
	case "lua":
		return []delimiters{{"--[[", "]]", true, true}, {"--", "\n", false, true}, {"[[", "]]", true, true}, doubleQuotes, singleQuotes}
	case "html", "xml", "markdown", "vue", "svelte":
		return []delimiters{{"<!--", "-->", true, true}}
	}
	return []delimiters{slashComment, hashComment, doubleQuotes, singleQuotes}
}

// lex calls code for each byte of source that is in no string or comment. It returns the string or
// comment in which source ends, and where that starts, or -1.
func lex(language, source string, code func(at int)) (inside delimiters, start int) {
	all := delimitersOf(language)
	start = -1
	for at := 0; at < len(source); at++ {
		switch rest := source[at:]; {
		case start >= 0 && strings.HasPrefix(rest, inside.close):
			at, start = at+len(inside.close)-1, -1
		case start >= 0 && rest[0] == '\n' && !inside.spansLines:
			start = -1
		case start >= 0 && rest[0] == '\\' && !inside.raw:
			at++
		case start >= 0:
		default:
			for _, d := range all {
				if strings.HasPrefix(rest, d.open) && (d != singleQuotes || !isApostrophe(source[:at])) {
					inside, start = d, at
					at += len(d.open) - 1
					break
				}
			}
			if start < 0 {
				code(at)
			}
		}
	}
	return inside, start
}

// beforeOpenLiteral drops the lines from the one that opens a string or block comment, if insert
// ends before its closer: accepted, it would swallow the rest of the file.
func (s Site) beforeOpenLiteral(insert string) string {
	for strings.ContainsAny(insert, "\"'`*[<") {
		inside, start := lex(s.Language, s.Before+insert, func(int) {})
		if start < len(s.Before) || !inside.spansLines || s.closesLater(inside) {
			break
		}
		insert = strings.TrimRight(insert[:max(strings.LastIndexByte(insert[:start-len(s.Before)], '\n'), 0)], " \t\n")
	}
	return insert
}

// closesLater reports whether the text after the cursor has a closer that nothing opens yet.
func (s Site) closesLater(inside delimiters) bool {
	if inside.open == inside.close {
		return strings.Count(firstLine(s.After), inside.close)%2 == 1
	}
	before, _, closes := strings.Cut(s.After, inside.close)
	return closes && !strings.Contains(before, inside.open)
}
