// Package lex cuts text into the tokens that ghost text is predicted in: words, line ends and
// single other characters, each with its role as package syntax sees it.
package lex

import (
	"iter"
	"strings"

	"snek/server/internal/syntax"
)

// A Role is the kind of place that a token starts in. It depends only on the text before the
// token, so it is the same while a line is half typed: an opening quote is Code, and a closing one String.
type Role uint8

// Prose counts as Comment.
const (
	Code Role = iota
	// Parameters is the code between the parentheses of a function's declaration.
	Parameters
	String
	Comment
)

// IsCode reports whether the role is outside strings and comments.
func (r Role) IsCode() bool { return r <= Parameters }

// A Token is a word, a line end or any other single character.
type Token struct {
	// Gap is the spaces and tabs before Text.
	Text, Gap string
	// End is the offset after the token.
	End int
	// Role is that of the token, and After that of a token that follows it directly.
	Role, After Role
}

// Closes reports whether the token ends a string or a list of parameters.
func (t Token) Closes() bool {
	return t.Role != t.After && (t.Role == Parameters && t.Text == ")" || t.Role == String && len(t.Text) == 1 && strings.ContainsAny(t.Text, "\"'`"))
}

// A Text is scanned text.
type Text struct {
	source *syntax.Source
	roles  []Role // by offset, the end included
}

// Scan scans lines that start at offset base of their file.
func Scan(language *syntax.Language, s string, base int) Text {
	t := Text{language.ScanPart(s, base), make([]Role, len(s)+1)}
	if !language.Data {
		t.markParameters()
	}
	for _, r := range t.source.Regions {
		role, start, end := String, r.Start+1, r.End
		switch {
		case r.Kind == syntax.Comment:
			// A mark of two characters opens nothing until both are typed.
			if role = Comment; start < end && s[start] != ' ' && len(language.Scan(s[r.Start:start]).Regions) == 0 {
				start++
			}
		case r.Start > 0 && s[r.Start-1] == '}' && t.source.KindOfCursor(r.Start) == syntax.String:
			start-- // The string goes on after an interpolation.
		}
		if r.Unclosed {
			end++
		}
		t.mark(start, end, role)
	}
	return t
}

// Source returns the text as package syntax scanned it.
func (t Text) Source() *syntax.Source { return t.source }

func (t Text) mark(start, end int, role Role) {
	for at := start; at < end; at++ {
		t.roles[at] = role
	}
}

func (t Text) markParameters() {
	code := t.source.Code
	for at := 0; ; at++ {
		next := strings.IndexByte(code[at:], '(')
		if next < 0 {
			return
		}
		if at += next; !t.opensParameters(at) {
			continue
		}
		end := t.source.Closing(at)
		if end < 0 {
			// A list that is not closed goes on for as long as its lines end as a list's do.
			for end = t.source.LineEnd(at); end < len(code) && strings.IndexByte("(,", code[end-1]) >= 0; {
				end = t.source.LineEnd(end + 1)
			}
		}
		t.mark(at+1, end+1, Parameters)
		at = min(end, len(code)-1)
	}
}

// opensParameters reports whether a parenthesis, which may not be closed yet, belongs to a declaration.
func (t Text) opensParameters(at int) bool {
	const maxHeading = 200
	language, line := t.source.Language, t.source.Code[max(0, at-maxHeading):at]
	line = strings.TrimLeft(line[strings.LastIndexByte(line, '\n')+1:], " \t")
	if last, _ := syntax.LastToken(line); language.IsKeyword(last) {
		return syntax.IsFunctionWord(last)
	}
	if language.ObjectLiterals && line != "" && WordLength(line) == len(line) {
		return t.startsMethod(at)
	}
	if !strings.Contains(line, " ") || strings.ContainsAny(line, `="`) {
		return false
	}
	name, start := language.Defined(" " + line + "() {")
	return name != "" && start > 1 && start <= len(line) && !strings.Contains(line[start-1:], "(")
}

// startsMethod is opensParameters for a parenthesis after a line's first word, in a language whose methods need no keyword.
func (t Text) startsMethod(at int) bool {
	rest := t.source.Code[at:min(len(t.source.Code), at+syntax.MaxLineBytes)]
	if rest, _, whole := strings.Cut(rest, "\n"); whole && rest != "(" && !strings.Contains(rest, "):") {
		name, _ := t.source.Language.Defined(" f" + rest)
		return name != ""
	}
	return t.source.InType(at)
}

// TypeHeader returns the line that opens a type's body, if a line that follows the text at some
// depth is directly in one. Only that tells a method's parameters from a call's arguments.
func (t Text) TypeHeader(depth int) string {
	s := t.source
	for start := len(s.Text); start > 0 && depth > 0 && s.Language.ObjectLiterals; {
		start = s.LineStart(start - 1)
		if above := s.Depth(start); above >= 0 && above < depth {
			header := s.Line(start) + "\n"
			if s.Language.Scan(header + strings.Repeat(" ", depth) + "f").InType(len(header)) {
				return header
			}
			break
		}
	}
	return ""
}

// RoleAt returns the role of a token that starts at an offset.
func (t Text) RoleAt(at int) Role {
	if t.roles[at] == Code && t.source.Language.Prose {
		return Comment
	}
	return t.roles[at]
}

// Closer returns what would end the string or comment in which the text ends, if that needs anything.
func (t Text) Closer() string {
	if r := t.source.RegionAt(len(t.source.Text) - 1); r.Unclosed {
		return r.Closer
	}
	return ""
}

// Opening returns the line that opens the string, comment or list of parameters in which the
// text ends, if there is one. Text that is scanned after that line gets the roles it would get after the whole.
func (t Text) Opening() string {
	end := len(t.source.Text)
	start := t.source.LineStart(end)
	for start > 0 && t.roles[start] != Code {
		start = t.source.LineStart(start - 1)
	}
	if end = t.source.NextLine(start); end-start > syntax.MaxLineBytes {
		return ""
	}
	return t.source.Text[start:end]
}

// Tokens yields the tokens from an offset on.
func (t Text) Tokens(from int) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := t.source.Text
		for at := from; ; {
			start := at + BlankLength(s[at:])
			if start == len(s) {
				return
			}
			end := start + TokenLength(s[start:])
			if !yield(Token{s[start:end], s[at:start], end, t.RoleAt(start), t.RoleAt(end)}) {
				return
			}
			at = end
		}
	}
}
