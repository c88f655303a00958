package syntax

import (
	"strings"

	"snek/server/internal/text"
)

// declaration returns the binding that the name at an offset introduces, if it introduces one.
func (s *Source) declaration(at int) (Binding, bool) {
	line := s.LineStart(at)
	if s.LineEnd(at)-line > MaxLineBytes || s.IsAccess(at) {
		return Binding{}, false
	}
	b := Binding{Role: Local, Declares: true, At: at}
	if signature, ok := s.parameterOf(at); ok {
		b.Scope, b.Owner = s.block(signature.Start), s.CallName(signature)
		return b, true
	}
	if s.isTypeParameter(at) {
		b.Scope = s.block(line)
		return b, true
	}
	before, after := s.Beside(at)
	function, method := false, false
	if next, _ := FirstToken(after); isOneOf(next, "(<[") {
		signature, ok := s.SignatureOn(line)
		function = ok && signature.Name != "" && signature.NameAt == at
		method = function && signature.Receiver
	}
	named := function || s.declaresName(at)
	switch field := s.startsField(before, after); {
	case method, (named || field) && s.InType(at):
		return Binding{Role: Member, Declares: true, At: at}, true
	case !named && (!field || !s.inGroup(line)):
		return Binding{}, false
	case s.Language.AssignmentDeclares:
		return s.functionScoped(b), true
	}
	header := s.Parent(line)
	switch first, _ := FirstToken(strings.TrimLeft(before, " \t}")); {
	case statementWords[first] || strings.Count(before, "|") == 1:
		b.Scope = s.block(line) // The variable of an if, a for or a closure.
		return b, true
	case !named:
		header = s.Parent(header)
	}
	switch {
	case header >= 0 && !s.opensModule(header):
		b.Scope = s.block(header)
	case header < 0 && named && s.Base > 0 && s.Depth(line) > 0:
		b.Scope.End, _ = s.DeeperEnd(line, 0) // Its function begins before the text.
	default:
		b.Role = Global
	}
	return b, true
}

// isTypeParameter reports whether the name at an offset starts an item of the list that follows a defined name, as in Map<K, V>.
func (s *Source) isTypeParameter(at int) bool {
	before, after := s.Beside(at)
	if previous, _ := LastToken(before); !isOneOf(previous, "<[,") {
		return false
	}
	name, start := s.Language.Defined(s.CodeLine(at))
	if name == "" || start+len(name) >= len(before) {
		return false
	}
	list, depth := before[start+len(name):], 0
	// In Go, a lone name in brackets is an array's length.
	if list[0] != '<' && (list[0] != '[' || s.Language.TypeFirst || s.Language.BareTypes && strings.HasPrefix(after, "]")) {
		return false
	}
	for _, b := range []byte(strings.NewReplacer("=>", "", "->", "").Replace(list)) {
		if depth += strings.Count("<[({", string(b)) - strings.Count(">])}", string(b)); depth == 0 {
			return false
		}
	}
	return depth == 1
}

// block returns the lines of the header at an offset and of its body, with any else.
func (s *Source) block(header int) Span {
	end := s.BlockEnd(header)
	for first, _ := FirstToken(s.CodeLine(header)); first == "if" && end < len(s.Code) && strings.HasPrefix(strings.TrimSpace(s.CodeLine(end)), "} else"); {
		end = s.BlockEnd(end)
	}
	return Span{s.LineStart(header), end}
}

// functionScoped gives a variable the scope of the function around it, as Python and Ruby do.
func (s *Source) functionScoped(b Binding) Binding {
	before, _ := s.Beside(b.At)
	first, _ := FirstToken(before)
	if open := s.Opening(b.At); open >= 0 && IndexWord(before, "for", 0) >= 0 && (first != "for" || open < s.LineStart(b.At)) {
		b.Scope = Span{open, max(s.Closing(open), s.LineEnd(b.At))}
		return b
	}
	header := s.Function(b.At)
	switch {
	case IndexWord(before, "lambda", 0) >= 0:
		b.Scope = Span{b.At, s.BlockEnd(b.At)}
	case header >= 0:
		b.Scope = s.block(header)
		signature, _ := s.SignatureOn(header)
		if at := IndexWord(s.Code[:signature.End], s.WordAt(b.At), signature.Start); at >= 0 && s.namesParameter(at) {
			b.Owner = s.CallName(signature)
		}
	case s.Base > 0 && s.Depth(s.Outermost(b.At)) > 0:
		b.Scope.End, _ = s.DeeperEnd(s.LineStart(b.At), 0)
	default:
		b.Role = Global
	}
	return b
}

// declaresName reports whether the statement around the name at an offset introduces it as a variable or a type.
func (s *Source) declaresName(at int) bool {
	before, after := s.Beside(at)
	previous, earlier := LastToken(before)
	next, _ := FirstToken(after)
	language := s.Language
	switch {
	case previous == "as":
		return language.AssignmentDeclares || s.InImport(at)
	case previous == "impl", previous == "for" && strings.Contains(earlier, "impl"):
		return false
	case typeWords[previous] && !s.InImport(at), moduleWords[previous], previous == "const", previous == "static":
		// In C these words also come before a type that is only used.
		return !language.TypeFirst || next == "{" || next == "" || !language.Prototypes && typeWords[previous]
	case previous == "define", previous == "mut" && !strings.HasSuffix(earlier, "&"), variableWords[previous] && previous != "mut" && !language.TypeFirst && next != "(" && next != ":" && next != "{":
		return true
	}
	afterList := strings.TrimLeftFunc(after, isListRune)
	inList := previous == "" || isOneOf(previous, ",({[|") || strings.HasSuffix(before, "...")
	switch {
	case strings.HasPrefix(afterList, ":=") && (inList || statementWords[previous] || previous == ";"):
		return true
	case s.inPattern(at):
		return true
	case language.AssignmentDeclares:
		bare := strings.TrimLeftFunc(before, isListRune) == "" && s.byteBefore(s.LineStart(at)) != '(' && s.byteBefore(s.LineStart(at)) != ','
		return inList && bare && (assigns(afterList) || previous == "" && annotates(after) && strings.TrimSpace(after) != ":")
	case !language.TypeFirst:
		return false
	}
	if previous == "*" || previous == "&" {
		previous, earlier = LastToken(strings.TrimRight(earlier, "*&"))
	}
	first, _ := FirstToken(before)
	typed := (IsWord(previous) && !statementWords[previous] || previous == ">" || previous == "]") && !strings.ContainsAny(earlier, "=.") && first != "return"
	return typed && (assigns(after) || isOneOf(next, ";[,:"))
}

// inPattern reports whether the name at an offset is one of several that a keyword declares, as in "for a, b in" and
// "let (a, b) =", or a parameter of a closure such as |a, b|.
func (s *Source) inPattern(at int) bool {
	before, after := s.Beside(at)
	next, _ := FirstToken(after)
	if isOneOf(next, "(.{") || strings.HasPrefix(after, "::") || s.Language.TypeFirst {
		return false
	}
	if header := strings.TrimSpace(before); header == "" && s.Language.ObjectLiterals {
		if open := s.Opening(at); open >= 0 && s.Code[open] != '(' {
			before = s.Code[s.LineStart(open):at] // The pattern spans lines.
		}
	}
	for depth, rest := 0, before; ; {
		var last string
		switch last, rest = LastToken(strings.TrimRight(rest, " \t\n")); {
		case last == "lambda", variableWords[last] && s.Language.keywords[last] && last != "mut" && last != "as":
			return depth >= 0 && (!s.Language.BareTypes || last == "var" && strings.HasSuffix(strings.TrimSpace(before), ","))
		case last == "|":
			opener, _ := LastToken(rest)
			return isOneOf(opener, "(,={") || opener == "move" || opener == "do"
		case last == ":":
			if !s.Language.FieldShorthand || !strings.Contains(rest, "{") {
				return false
			}
		case isOneOf(last, "({["):
			depth++
		case isOneOf(last, ")}]"):
			depth--
		case !s.Language.IsName(last) && !isOneOf(last, ",.&*") && last != "mut" && last != "ref":
			return false
		}
	}
}

// startsField reports whether a name stands where a type's body would declare a field.
func (s *Source) startsField(before, after string) bool {
	if s.Language.BareTypes {
		// A name alone on its line, or before a dot, is an embedded type, or a constant of a group.
		return strings.TrimLeftFunc(before, isListRune) == "" && !strings.HasPrefix(after, ".") &&
			(strings.TrimSpace(before) == "" || strings.HasSuffix(strings.TrimSpace(before), ","))
	}
	for word := range strings.FieldsSeq(strings.TrimSuffix(before, "#")) {
		if !modifierWords[word] && !strings.HasPrefix(word, "pub(") {
			return false
		}
	}
	next, _ := FirstToken(after)
	return !s.Language.TypeFirst && (next == "" || isOneOf(next, ":=?!;,({")) && !strings.HasPrefix(after, "::")
}

// inGroup reports whether the line at start is in a group such as Go's "const (".
func (s *Source) inGroup(start int) bool {
	if !s.Language.BareTypes {
		return false
	}
	header := s.Parent(start)
	if header < 0 {
		return false
	}
	line := strings.TrimSpace(s.CodeLine(header))
	return line == "const (" || line == "var (" || line == "type ("
}

func (s *Source) opensModule(header int) bool {
	for _, word := range strings.Fields(s.CodeLine(header)) {
		if !modifierWords[word] {
			return moduleWords[word]
		}
	}
	return false
}

func isListRune(r rune) bool { return r == ',' || r == ' ' || r == '\t' || text.IsWordRune(r) }
