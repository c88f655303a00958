package syntax

import (
	"slices"
	"strings"
)

// maxLookBack bounds the earlier occurrences of a name that are read to find its declaration.
const maxLookBack = 64

// A Role is what a name stands for at one place, as far as layout and punctuation tell.
type Role uint8

// The roles. A name whose declaration is not in sight is Global.
const (
	Global Role = iota
	// Local is a parameter or a function's variable.
	Local
	// Member is a field or a method, or a name that is reached through its module.
	Member
	// Argument is the keyword of an argument.
	Argument
)

// A Binding says which thing a name refers to.
type Binding struct {
	Role Role
	// Declares is set at a place that introduces the name.
	Declares bool
	// Scope holds the lines in which a Local is seen, and At is where it is declared.
	Scope Span
	At    int
	// Owner is the function that a parameter or a keyword argument belongs to.
	Owner string
}

// Bind resolves the name at an offset. Its declaration may have one of the other names, as it does during a rename.
func (s *Source) Bind(at int, others ...string) Binding {
	if b, ok := s.bindByPunctuation(at); ok {
		return b
	}
	if b, ok := s.declaration(at); ok {
		return b
	}
	region := Span{s.Outermost(at), at}
	if s.Language.AssignmentDeclares {
		region.End = s.LineEnd(at) // A comprehension declares its variable after the use.
		if open := s.Opening(at); open >= 0 {
			region.End = max(region.End, s.Closing(open))
		}
	}
	var places []int
	for _, name := range append(others, s.WordAt(at)) {
		for place := IndexWord(s.Code[:region.End], name, region.Start); name != "" && place >= 0; place = IndexWord(s.Code[:region.End], name, place+len(name)) {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	for _, place := range slices.Backward(places[max(0, len(places)-maxLookBack):]) {
		b, ok := s.declaration(place)
		if !ok || b.Role != Local || at < b.Scope.Start || at >= b.Scope.End || s.inOwnValue(place, at) {
			continue
		}
		if _, other := s.bindByPunctuation(place); !other {
			b.Declares = false
			return b
		}
	}
	return Binding{}
}

// inOwnValue reports whether a use is in the value that a declaration gives its variable, and so means an older one.
func (s *Source) inOwnValue(declaration, use int) bool {
	if use < declaration {
		return false
	}
	between := s.Code[declaration:use]
	return !s.Language.AssignmentDeclares && strings.Contains(between, "= ") && !strings.ContainsAny(between, "\n;{>")
}

// bindByPunctuation resolves what no scope decides: a name after a dot, the key of a literal, the keyword of an argument.
func (s *Source) bindByPunctuation(at int) (Binding, bool) {
	before, after := s.Beside(at)
	if s.IsAccess(at) {
		first, _ := FirstToken(before)
		own := strings.HasSuffix(before, "self.") || strings.HasSuffix(before, "this.")
		return Binding{Role: Member, Declares: own && (assigns(after) || annotates(after)) || first == "function" && !strings.Contains(before, "(")}, true
	}
	keyed := annotates(after) && !callsMethod(after)
	if !keyed && !assigns(after) || strings.IndexByte("({,", s.byteBefore(at)) < 0 {
		return Binding{}, false
	}
	open := s.Opening(at)
	if open < 0 {
		return Binding{}, false
	}
	lead, _ := LastToken(s.Code[s.LineStart(open):open])
	switch mark := s.Language.FieldMark; {
	case s.Code[open] == '(':
		if _, declaration := s.SignatureAt(open); !declaration && s.Language.IsName(lead) && (!keyed || !s.Language.BareTypes) {
			return Binding{Role: Argument, Owner: lead}, true
		}
	case s.Code[open] != '{' || s.InType(at):
	case keyed && mark == ':' && !s.hasExpressionKeys(open), !keyed && mark == '=':
		if first, _ := FirstToken(s.CodeLine(open)); s.Language.BareTypes && (first == "switch" || first == "case") {
			break
		}
		assigned := lead == "=" && !strings.Contains(s.CodeLine(open), ":") || lead == "return" && s.Depth(open) == 0
		return Binding{Role: Member, Declares: s.Language.ObjectLiterals && assigned}, true
	}
	return Binding{}, false
}

// hasExpressionKeys reports whether a brace opens a Go map or array, and not a struct.
func (s *Source) hasExpressionKeys(open int) bool {
	head := s.Code[s.LineStart(open):open]
	return s.Language.BareTypes && strings.Contains(head[strings.LastIndexAny(head, " \t({,")+1:], "]")
}

// IsAccess reports whether the name at an offset is reached through another, as in a.b, a->b, a::b and a:b().
func (s *Source) IsAccess(at int) bool {
	before, after := s.Beside(at)
	if owner, ok := strings.CutSuffix(before, ":"); ok {
		return strings.HasSuffix(owner, ":") || s.Language.FieldMark == '=' && strings.HasPrefix(after, "(")
	}
	before = strings.TrimSuffix(before, "#")
	if strings.TrimSpace(before) == "" && s.Language.BareTypes {
		return s.byteBefore(at) == '.'
	}
	return strings.HasSuffix(before, "->") || strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
}

// IsFormatCapture reports whether the name at an offset is a variable that a format string refers to, as in Rust's "{name:?}".
func (s *Source) IsFormatCapture(at int) bool {
	end := WordEnd(s.Text, at)
	return s.Language.FormatCaptures && s.KindAt(at) == String && strings.HasSuffix(s.Text[:at], "{") && !strings.HasSuffix(s.Text[:at], "{{") &&
		end < len(s.Text) && strings.IndexByte("}:", s.Text[end]) >= 0
}

func startsUpperCase(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }

func assigns(after string) bool {
	after = strings.TrimLeft(after, " ")
	return strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && !strings.HasPrefix(after, "=>")
}

// annotates reports whether a colon follows a name, before its type or its value.
func annotates(after string) bool {
	after = strings.TrimPrefix(after, "?")
	return strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::") && !strings.HasPrefix(after, ":=")
}

// callsMethod reports whether after starts like Lua's :name().
func callsMethod(after string) bool {
	end := WordEnd(after, 1)
	return end > 1 && strings.HasPrefix(after[end:], "(")
}
