// Package ignore matches paths against patterns in the syntax of .gitignore.
package ignore

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A List is an immutable run of patterns, of which the last that matches
// decides. The zero List matches nothing.
type List struct{ rules []rule }

type rule struct {
	matches func(string) bool
	// anchored rules match the whole path, the others its last name.
	anchored, negated, dirOnly bool
}

// Parse compiles the lines of an ignore file. As in git, a malformed pattern matches nothing.
func Parse(lines []string) List {
	var list List
	for _, line := range lines {
		line = trimEnd(line)
		if strings.HasPrefix(line, "#") {
			continue
		}
		var r rule
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		if r.matches = compile(strings.TrimPrefix(line, "/"), r.anchored); r.matches != nil {
			list.rules = append(list.rules, r)
		}
	}
	return list
}

// Decide reports what the list says of one slash-separated path, regardless of its parents.
func (l List) Decide(path string, isDir bool) (ignored, decided bool) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, r := range slices.Backward(l.rules) {
		subject := name
		if r.anchored {
			subject = path
		}
		if (isDir || !r.dirOnly) && r.matches(subject) {
			return !r.negated, true
		}
	}
	return false, false
}

// Matches reports whether the list covers the file, or a folder above it.
func (l List) Matches(file string) bool {
	for path, isDir := range Steps(file) {
		if ignored, _ := l.Decide(path, isDir); ignored {
			return true
		}
	}
	return false
}

// Steps yields each folder that leads to a path with true, then the path
// itself with false. A path that ends in a slash is a folder.
func Steps(path string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i := 1; i < len(path); i++ {
			if path[i] == '/' && !yield(path[:i], true) {
				return
			}
		}
		if !strings.HasSuffix(path, "/") {
			yield(path, false)
		}
	}
}

// trimEnd drops a carriage return, and spaces that no backslash protects.
func trimEnd(line string) string {
	line = strings.TrimSuffix(line, "\r")
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if trimmed != line && backslashes%2 == 1 {
		return trimmed + " "
	}
	return trimmed
}

// compile returns nil for a malformed glob. The commonest shapes need no regular expression.
func compile(glob string, anchored bool) func(string) bool {
	const special = `*?[\`
	switch {
	case glob == "":
		return nil
	case !strings.ContainsAny(glob, special):
		return func(s string) bool { return s == glob }
	case !anchored && glob[0] == '*' && !strings.ContainsAny(glob[1:], special):
		return func(s string) bool { return strings.HasSuffix(s, glob[1:]) }
	}
	expression, ok := translate(glob)
	if !ok {
		return nil
	}
	compiled, err := regexp.Compile(`(?s)^` + expression + `$`)
	if err != nil {
		return nil
	}
	return compiled.MatchString
}

// bracket matches a character class, whose first member may be "]".
var bracket = regexp.MustCompile(`^\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\]`)

var bracketEscape = regexp.MustCompile(`\\([[:alnum:]])`)

func translate(glob string) (string, bool) {
	var out strings.Builder
	for at := 0; at < len(glob); at++ {
		switch glob[at] {
		case '*':
			rest := strings.TrimLeft(glob[at:], "*")
			stars := len(glob) - at - len(rest)
			deep := stars > 1 && (at == 0 || glob[at-1] == '/')
			at += stars - 1
			switch {
			case deep && rest == "":
				out.WriteString(`.*`)
			case deep && rest[0] == '/':
				out.WriteString(`(?:.*/)?`)
				at++
			default:
				out.WriteString(`[^/]*`)
			}
		case '?':
			out.WriteString(`[^/]`)
		case '[':
			class := bracket.FindStringSubmatch(glob[at:])
			if class == nil || class[2] == "" {
				return "", false
			}
			members := bracketEscape.ReplaceAllString(class[2], "$1")
			if class[1] != "" {
				if members[0] == ']' || members[0] == '-' {
					members = `\` + members
				}
				members = "^/" + members
			}
			out.WriteString("[" + members + "]")
			at += len(class[0]) - 1
		case '\\':
			if at++; at == len(glob) {
				return "", false
			}
			fallthrough
		default:
			out.WriteString(regexp.QuoteMeta(glob[at : at+1]))
		}
	}
	return out.String(), true
}
