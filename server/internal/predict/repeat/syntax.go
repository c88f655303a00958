package repeat

import (
	"path"
	"strings"
)

// These few words are all that the package knows of any language's vocabulary.
var (
	reserved = wordSet(`if else elif elseif then for while do return break continue switch and or not in
		func def function fn var let const local class struct enum import true false True False nil null None`)
	functionWords = wordSet("func def function fn fun")
	typeWords     = wordSet("class struct interface enum trait impl type union typedef namespace mod module")
	variableWords = wordSet("var let const local val mut for as static define")
	// A name after one of statementWords is used, not declared.
	statementWords = wordSet(`if else elif elseif then for while until do return switch match case when and or not in is of
		with await yield new delete throw raise assert go defer range typeof sizeof goto catch except import from del print`)
)

// family names the languages whose files can refer to each other.
func family(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".h", ".cc", ".cpp", ".cxx", ".hpp", ".m":
		return ".c"
	case ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".svelte", ".vue":
		return ".js"
	case ".pyi":
		return ".py"
	default:
		return extension
	}
}

// A lexicalContext says whether a place is in code, a string or a comment.
type lexicalContext uint8

const (
	inCode lexicalContext = iota
	inString
	inComment
)

// lexicalContextAt reads one line up to a column. A name that a string interpolates is code.
func lexicalContextAt(line string, column int) lexicalContext {
	if trimmed := strings.TrimLeft(line, " \t"); strings.HasPrefix(trimmed, "* ") {
		return inComment
	}
	for at := 0; at < column; at++ {
		if startsComment(line, at) {
			closed := strings.Index(line[at:column], "*/")
			if closed < 0 {
				return inComment
			}
			at += closed + 1
		} else if end := stringEnd(line, at); end > column {
			if quoted := line[at:column]; strings.LastIndexByte(quoted, '{') > strings.LastIndexByte(quoted, '}') {
				return inCode
			}
			return inString
		} else if end > at {
			at = end - 1
		}
	}
	return inCode
}

func startsComment(line string, at int) bool {
	switch rest := line[at:]; rest[0] {
	case '/':
		return strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
	case '#':
		return strings.HasPrefix(rest, "# ")
	case '-':
		return (strings.HasPrefix(rest, "-- ") || strings.HasPrefix(rest, "---")) && wordStart(line, at) == at
	}
	return false
}

// stringEnd returns the end of the string that opens at an offset and closes on
// its line. Where there is none it returns the offset.
func stringEnd(s string, at int) int {
	quote := s[at]
	if quote != '"' && quote != '\'' && quote != '`' {
		return at
	}
	if quote == '\'' && at > 0 && (s[at-1] == '&' || s[at-1] == '<') {
		return at // a Rust lifetime
	}
	for end := at + 1; end < len(s) && s[end] != '\n'; end++ {
		switch s[end] {
		case '\\':
			end++
		case quote:
			return end + 1
		}
	}
	return at
}

// maxBracket bounds the bytes searched for a matching bracket.
const maxBracketBytes = 2048

// closing returns the offset of the bracket that closes the one at open, or -1.
func closing(s string, open int) int {
	depth := 0
	for at := open; at < min(len(s), open+maxBracketBytes); at++ {
		switch s[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at
			}
		default:
			at = max(at, stringEnd(s, at)-1)
		}
	}
	return -1
}

// opening returns the offset of the innermost bracket that is open at an offset, or -1.
func opening(s string, from int) int {
	depth := 0
	for at := from - 1; at >= max(0, from-maxBracketBytes); at-- {
		switch s[at] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

// unitEnd returns the end of the word, string, bracketed text or other byte at an offset,
// or -1 at a bracket that has no partner after it.
func unitEnd(s string, at int) int {
	switch s[at] {
	case ')', ']', '}':
		return -1
	case '(', '[', '{':
		if end := closing(s, at); end >= 0 {
			return end + 1
		}
		return -1
	}
	return max(at+1, wordEnd(s, at), stringEnd(s, at))
}

func isBalanced(s string) bool {
	for at := 0; at < len(s); {
		if at = unitEnd(s, at); at < 0 {
			return false
		}
	}
	return true
}

// operandEnds returns where an operand such as a.b(c)[d] that starts at an offset could end, shortest first.
func operandEnds(s string, at int) (ends []int) {
	if at >= len(s) || !isWord(s[at:]) && stringEnd(s, at) == at || statementWords[s[at:wordEnd(s, at)]] {
		return nil
	}
	for at = unitEnd(s, at); at >= 0; at = unitEnd(s, at) {
		ends = append(ends, at)
		for _, access := range []string{".", "->", "::"} {
			if strings.HasPrefix(s[at:], access) && isWord(s[at+len(access):]) {
				at += len(access)
			}
		}
		if at == len(s) || at == ends[len(ends)-1] && s[at] != '(' && s[at] != '[' {
			break
		}
	}
	return ends
}
