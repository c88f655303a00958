package index

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// Definitions are told by the shape of one line, so that every language gets them without a parser.
var (
	modifiers = []string{
		"abstract", "async", "data", "declare", "default", "export", "extern", "final", "inline", "internal", "local", "open",
		"override", "private", "protected", "pub", "public", "sealed", "static", "suspend", "unsafe",
	}
	definers = []string{
		"class", "def", "defmacro", "defp", "enum", "fn", "fun", "func", "function", "interface", "macro_rules", "module",
		"proc", "record", "struct", "sub", "trait", "type", "union",
	}
	// variables count only at the top level.
	variables = []string{"const", "let", "val", "var"}
	// statements are followed by what looks like a function's heading.
	statements = []string{
		"await", "case", "catch", "delete", "do", "else", "for", "foreach", "if", "lock", "match", "new", "return", "switch",
		"throw", "using", "while", "with", "yield",
	}
	// typeFirst are the languages whose functions begin with a type, and no keyword.
	typeFirst = []string{"c", "cpp", "csharp", "cuda", "dart", "groovy", "java", "m"}
	notCode   = []string{"csv", "json", "markdown", "plaintext", "rst", "toml", "xml", "yaml"}
)

// A Dialect recognises the definitions of a language. The zero Dialect knows those that begin with a keyword.
type Dialect struct{ none, typeFirst bool }

// DialectOf takes a language as text.LanguageOf gives it.
func DialectOf(language string) Dialect {
	return Dialect{none: slices.Contains(notCode, language), typeFirst: slices.Contains(typeFirst, language)}
}

// Defined returns the name that a line defines, and its offset. The name is empty if there is none.
func (d Dialect) Defined(line string) (name string, at int) {
	line = strings.TrimRight(line, " \t\r\n")
	rest := strings.TrimLeft(line, " \t")
	if d.none {
		return "", 0
	}
	if rest = d.fromName(rest, len(rest) == len(line)); rest == "" || rest[0] <= '9' {
		return "", 0
	}
	name, _ = cutWord(rest)
	return name, len(line) - len(rest)
}

// fromName returns a line from its defined name on, or nothing.
func (d Dialect) fromName(line string, topLevel bool) string {
	word, rest := cutWord(line)
	switch {
	case word == "":
		if macro, ok := strings.CutPrefix(line, "#define "); ok {
			return strings.TrimLeft(macro, " ")
		}
		return ""
	case word == "pub" && strings.HasPrefix(rest, "("):
		return d.fromName(afterParentheses(rest), topLevel)
	case slices.Contains(modifiers, word) && startsWord(rest), word == "const" && strings.HasPrefix(rest, "fn "):
		return d.fromName(rest, topLevel)
	case slices.Contains(statements, word):
		return ""
	case slices.Contains(definers, word):
		if name := afterKeyword(word, rest); name != "" || !d.typeFirst {
			return name
		}
	case slices.Contains(variables, word) && !d.typeFirst:
		if topLevel {
			return rest
		}
		return ""
	}
	return d.withoutKeyword(line, topLevel)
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
	isUse := strings.HasPrefix(after, "*") || startsWord(after) && !strings.HasSuffix(after, "{") || strings.HasSuffix(after, ") {")
	if name == "" || isUse && (keyword == "struct" || keyword == "enum" || keyword == "union") {
		return ""
	}
	return rest
}

// withoutKeyword finds functions that are assigned to a name, constants, and headings such as "int sum(a, b) {".
func (d Dialect) withoutKeyword(line string, topLevel bool) string {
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
	if !d.typeFirst || open < 0 || strings.HasSuffix(line, ";") || strings.ContainsAny(line[:open], "=.+-|/?\"!") {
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

func startsWord(s string) bool {
	word, _ := cutWord(s)
	return word != ""
}

// unqualified drops the "M." of "M.name" and the "M:" of "M:name".
func unqualified(s string) string {
	for {
		rest := strings.TrimLeftFunc(s, text.IsWordRune)
		if rest == s || rest == "" || rest[0] != '.' && rest[0] != ':' || !startsWord(rest[1:]) {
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
