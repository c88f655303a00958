package gather

import (
	"strings"

	"snek/server/internal/syntax"
)

// The functions here find blocks by indentation and brackets, without a parser.

const (
	maxCommentBytes   = 240
	maxSignatureBytes = 480
)

func lineStart(s string, at int) int { return strings.LastIndexByte(s[:at], '\n') + 1 }

// lineEnd returns the offset after the newline.
func lineEnd(s string, at int) int {
	if n := strings.IndexByte(s[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(s)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// commentStart returns where the comments and decorators above a line begin, unless they are long.
func commentStart(language *syntax.Language, s string, line int) int {
	first := lineStart(s, max(line-maxCommentBytes-1, 0))
	if line-first > maxCommentBytes+syntax.MaxLineBytes {
		return line
	}
	source := language.Scan(s[first:line])
	for start := line; line-start <= maxCommentBytes; {
		if start == 0 {
			return 0
		}
		above := lineStart(s, start-1)
		code := strings.TrimSpace(source.Code[above-first : start-first])
		if isBlank(s[above:start]) || code != "" && code[0] != '@' && code[0] != '#' {
			return start
		}
		start = above
	}
	return line
}

// signatureEnd returns the end of the line that closes the parentheses of a definition.
func signatureEnd(language *syntax.Language, s string, start int) int {
	depth, end := 0, start
	for line := range strings.Lines(language.Scan(s[start:min(start+maxSignatureBytes, len(s))]).Code) {
		end += len(line)
		if depth += strings.Count(line, "(") - strings.Count(line, ")"); depth <= 0 {
			return lineEnd(s, end-1)
		}
	}
	return lineEnd(s, start)
}

// blockEnd returns the end of the body that follows a signature, or of its last line before limit.
func blockEnd(s string, signature, indent, limit int) int {
	end := signature
	for at := signature; at < len(s); {
		line := s[at:lineEnd(s, at)]
		if at += len(line); at > limit {
			break
		}
		switch content := strings.TrimSpace(line); {
		case content == "":
		case indentOf(line) > indent || content == "{":
			end = at
		case indentOf(line) == indent && (content == "end" || strings.IndexByte("})]", content[0]) >= 0):
			return at
		default:
			return end
		}
	}
	return end
}

// paragraphs returns whole lines around an offset, at most limit bytes, cut at blank lines where there are some.
func paragraphs(s string, at, limit int) (start, end int) {
	start = max(at-limit/2, 0)
	if start > 0 {
		if blank := strings.Index(s[start:at], "\n\n"); blank >= 0 {
			start += blank + len("\n\n")
		} else {
			start = min(lineEnd(s, start), lineStart(s, at))
		}
	}
	if end = min(start+limit, len(s)); end <= at {
		return at, at
	}
	if blank := strings.LastIndex(s[at:end], "\n\n"); end < len(s) && blank >= (end-at)/2 {
		return start, at + blank + 1
	} else if end < len(s) {
		end = max(lineStart(s, end), start)
	}
	return start, end
}
