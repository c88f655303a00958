package syntax

import (
	"strings"

	"snek/server/internal/text"
)

// Definitions are told by the shape of one line, so that every language gets them without a parser.
var (
	definitionWords = words(`class def defmacro defp enum fn fun func function interface macro_rules module proc record struct sub
		trait type union`)
	// topLevelWords define a name only at the top level.
	topLevelWords = words("const let val var")
	// controlWords are followed by what looks like a function's heading.
	controlWords = words("await case catch delete do else for foreach if lock match new return switch throw using while with yield")
)

// Defined returns the function, type or top-level variable that a line defines, and the offset of its name.
// The name is empty if there is none.
func (l *Language) Defined(line string) (name string, at int) {
	line = strings.TrimRight(line, " \t\r\n")
	rest := strings.TrimLeft(line, " \t")
	if l.Data {
		return "", 0
	}
	if rest = l.fromName(rest, len(rest) == len(line)); rest == "" || rest[0] <= '9' {
		return "", 0
	}
	name, _ = cutWord(rest)
	return name, len(line) - len(rest)
}

// fromName returns a line from its defined name on, or nothing.
func (l *Language) fromName(line string, topLevel bool) string {
	word, rest := cutWord(line)
	switch {
	case word == "":
		if macro, ok := strings.CutPrefix(line, "#define "); ok {
			return strings.TrimLeft(macro, " ")
		}
		return ""
	case word == "pub" && strings.HasPrefix(rest, "("):
		return l.fromName(afterParentheses(rest), topLevel)
	case modifierWords[word] && IsWord(rest), word == "const" && strings.HasPrefix(rest, "fn "):
		return l.fromName(rest, topLevel)
	case controlWords[word]:
		return ""
	case definitionWords[word]:
		if name := afterKeyword(word, rest); name != "" || !l.TypeFirst {
			return name
		}
	case topLevelWords[word] && !l.TypeFirst:
		if topLevel {
			return rest
		}
		return ""
	}
	return l.withoutKeyword(line, topLevel)
}

func afterKeyword(keyword, rest string) string {
	if keyword == "func" && strings.HasPrefix(rest, "(") {
		// A method's name follows its receiver. A literal has none.
		rest = afterParentheses(rest)
		if name, after := cutWord(rest); name == "func" || !strings.HasPrefix(after, "(") {
			return ""
		}
	}
	rest = unqualified(strings.TrimLeft(rest, "!* "))
	name, after := cutWord(rest)
	isUse := strings.HasPrefix(after, "*") || IsWord(after) && !strings.HasSuffix(after, "{") || strings.HasSuffix(after, ") {")
	if name == "" || isUse && (keyword == "struct" || keyword == "enum" || keyword == "union") {
		return ""
	}
	return rest
}

// withoutKeyword finds functions that are assigned to a name, constants, and headings such as "int sum(a, b) {".
func (l *Language) withoutKeyword(line string, topLevel bool) string {
	named := unqualified(line)
	_, rest := cutWord(named)
	if value, ok := strings.CutPrefix(rest, "= "); ok {
		if word, _ := cutWord(value); word == "function" || topLevel && named == line {
			return named
		}
		return ""
	}
	if named == line && strings.HasPrefix(rest, "(") {
		if after := afterParentheses(rest); after == "{" || strings.HasPrefix(after, ":") && strings.HasSuffix(after, "{") {
			return line
		}
	}
	open := strings.IndexByte(line, '(')
	if !l.TypeFirst || open < 0 || strings.HasSuffix(line, ";") || strings.ContainsAny(line[:open], "=.+-|/?\"!") {
		return ""
	}
	start := len(strings.TrimRightFunc(strings.TrimRight(line[:open], " "), text.IsWordRune))
	// Where the name starts an unindented line, its type is on the line above.
	if !topLevel && !strings.Contains(line[:start], " ") {
		return ""
	}
	return line[start:]
}

// cutWord returns the word that starts s, and what follows it and any spaces.
func cutWord(s string) (word, rest string) {
	rest = strings.TrimLeftFunc(s, text.IsWordRune)
	return s[:len(s)-len(rest)], strings.TrimLeft(rest, " \t")
}

// unqualified drops the "M." of "M.name" and the "M:" of "M:name".
func unqualified(s string) string {
	for {
		rest := strings.TrimLeftFunc(s, text.IsWordRune)
		if rest == s || rest == "" || rest[0] != '.' && rest[0] != ':' || !IsWord(rest[1:]) {
			return s
		}
		s = rest[1:]
	}
}

// afterParentheses returns what follows the group that starts s, or nothing if it stays open.
func afterParentheses(s string) string {
	depth := 0
	for at := range len(s) {
		switch s[at] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return strings.TrimLeft(s[at+1:], " ")
			}
		}
	}
	return ""
}
