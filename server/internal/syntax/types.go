package syntax

import "strings"

// InType reports whether the line at an offset lies directly in the definition of a type.
func (s *Source) InType(at int) bool {
	header := s.Parent(at)
	if header < 0 {
		return false
	}
	_, ok := s.typeOn(header)
	return ok
}

// typeOn returns the name of the type whose body the line at header opens. A type may have none.
func (s *Source) typeOn(header int) (name string, ok bool) {
	line := s.CodeLine(header)
	for rest := line; len(line) <= MaxLineBytes; {
		var word string
		switch word, rest = FirstToken(rest); {
		case word == "" || word == "switch" || s.isFunctionWord(word) || word == "(" && !strings.Contains(line, "pub("):
			return "", false
		case s.Language.BareTypes && word != "type":
			if strings.HasSuffix(strings.TrimSpace(rest), "{") && (word == "struct" || word == "interface") && !strings.Contains(rest, "}") {
				return "", true
			}
		case word == "=" && !s.Language.ObjectLiterals:
			return "", false
		case word == "impl":
			if _, implemented, ok := strings.Cut(rest, " for "); ok {
				rest = implemented
			}
			return ParseType(afterAngles(rest)).Name, true
		case typeWords[word] && (strings.HasPrefix(rest, " ") || word == "typedef"):
			name, after := FirstToken(rest)
			if typeWords[name] {
				name, after = FirstToken(after)
			}
			if name == "{" {
				return "", true
			}
			return name, IsWord(name) && (!s.Language.Prototypes || !strings.ContainsAny(after, "(="))
		}
	}
	return "", false
}

// TypeAround returns the name of the innermost type whose body or method holds an offset, or "".
func (s *Source) TypeAround(at int) string {
	for header := s.LineStart(at); header >= 0; header = s.Parent(header) {
		if name, ok := s.typeOn(header); ok && header != s.LineStart(at) {
			return name
		}
		if first, _ := FirstToken(s.CodeLine(header)); first != "func" && first != "function" {
			continue
		}
		switch signature, ok := s.SignatureOn(header); {
		case ok && signature.Receiver:
			receiver := s.Code[signature.Start+1 : s.Closing(signature.Start)]
			return ParseType(receiver[strings.LastIndexByte(strings.TrimSpace(strings.Split(receiver, "[")[0]), ' ')+1:]).Name
		case ok && signature.Name != "" && s.IsAccess(signature.NameAt):
			owner, _ := s.Qualifier(signature.NameAt)
			return s.WordAt(max(owner, 0))
		}
	}
	return ""
}

// Supertypes returns the names that the definition of a type at an offset extends, implements or embeds.
func (s *Source) Supertypes(at int) (names []string) {
	header := Span{WordEnd(s.Code, at), s.LineEnd(at)}
	if open := strings.IndexByte(s.Code[header.Start:header.End], '('); open == 0 {
		header.End = max(header.End, s.Closing(header.Start))
	}
	line, _, _ := strings.Cut(s.Code[header.Start:header.End], "{")
	for _, t := range Tokenize(line, 0) {
		if s.Language.IsName(t.Text) && !strings.HasPrefix(line[t.End():], ".") {
			names = append(names, t.Text)
		}
	}
	if !s.Language.BareTypes {
		return names
	}
	names = nil // A Go type has the methods of the fields that it embeds, and of nothing else.
	for field := range strings.Lines(s.Code[s.NextLine(at):s.BlockEnd(at)]) {
		if words := strings.Fields(field); len(words) == 1 && !strings.Contains(field, "(") {
			names = append(names, ParseType(words[0]).Name)
		}
	}
	return names
}

// A Type is as much of a type as tells whose members a value has. The zero Type is unknown.
type Type struct {
	// Name is without its module, which is Module. A list or a map that has no name is "[]".
	Name, Module string
	// Element is the name of the type that a collection holds, or "".
	Element string
}

var (
	// wrapperTypes give access to the members of the type that they hold, at once or when unwrapped.
	wrapperTypes = words("Optional Option Box Rc Arc Result Promise Awaitable Readonly Partial Required Omit Pick Final ClassVar Type type")
	// openTypes say nothing of a value.
	openTypes  = words("any Any unknown object auto var interface")
	typePrefix = words("mut const dyn impl struct readonly typeof chan")
)

// ParseType reads the type with which a text starts.
func ParseType(s string) (t Type) {
	s = strings.TrimLeft(s, " *&(\"")
	if strings.HasPrefix(s, "'") && strings.Count(s, "'") == 1 {
		_, s = FirstToken(s[1:]) // a lifetime
	}
	s = strings.TrimLeft(s, " '")
	if strings.HasPrefix(s, "[") || strings.HasPrefix(s, "map[") {
		inside, element, _ := strings.Cut(s[1:], "]")
		if !IsWord(strings.TrimLeft(element, "*")) {
			element = inside
		}
		return Type{Name: "[]", Element: ParseType(element).Name}
	}
	if element, ok := strings.CutPrefix(s, "..."); ok {
		return Type{Name: "[]", Element: ParseType(element).Name}
	}
	for IsWord(s) {
		t.Module = t.Name
		t.Name, s = FirstToken(s)
		rest := strings.TrimPrefix(strings.TrimPrefix(s, "."), "::")
		if rest == s {
			break
		}
		s = rest
	}
	switch generic := strings.HasPrefix(s, "<") || strings.HasPrefix(s, "["); {
	case typePrefix[t.Name] && strings.HasPrefix(s, " "):
		return ParseType(s)
	case strings.HasPrefix(s, "[]"):
		return Type{Name: "[]", Element: t.Name}
	case generic && wrapperTypes[t.Name]:
		return ParseType(s[1:])
	case generic:
		arguments := s[1 : 1+max(strings.IndexAny(s[1:], ">]"), 0)]
		t.Element = ParseType(strings.TrimSuffix(arguments, ", ...")[strings.LastIndexByte(strings.TrimSuffix(arguments, ", ..."), ',')+1:]).Name
	case openTypes[t.Name]:
		return Type{}
	}
	return t
}

// afterAngles drops the type parameters with which s starts.
func afterAngles(s string) string {
	for at, depth := 0, 0; strings.HasPrefix(s, "<") && at < len(s); at++ {
		if depth += strings.Count(s[at:at+1], "<") - strings.Count(s[at:at+1], ">"); depth == 0 {
			return s[at+1:]
		}
	}
	return s
}

// DeclaredType returns the type that is written for the name that is declared at an offset. For a function, that is
// the type of its first result, and for a type, itself.
func (s *Source) DeclaredType(at int) Type {
	before, _ := s.Beside(at)
	end := WordEnd(s.Text, at)
	after := s.Text[end:s.LineEnd(at)]
	previous, _ := LastToken(before)
	signature, function := s.SignatureOn(at)
	switch {
	case typeWords[previous]:
		return Type{Name: s.WordAt(at)}
	case s.Language.TypeFirst:
		before = strings.TrimRight(before, " *&")
		if open := strings.IndexByte(before, '<'); open >= 0 && strings.HasSuffix(before, ">") {
			return ParseType(before[WordStart(before, open):])
		}
		return ParseType(before[strings.LastIndexAny(before, " \t(")+1:])
	case function && signature.Name != "" && signature.NameAt == at:
		result := strings.TrimLeft(s.Text[signature.End+1:s.LineEnd(signature.End)], " ->:")
		if name, rest := FirstToken(strings.TrimPrefix(result, "(")); s.Language.BareTypes && result != "" && result[0] == '(' && IsWord(name) && strings.HasPrefix(rest, " ") {
			result = rest
		}
		return ParseType(strings.Split(result, "#")[0])
	case annotates(after):
		return ParseType(strings.TrimLeft(after, "?:"))
	case s.Language.BareTypes:
		for strings.HasPrefix(after, ",") {
			_, after = FirstToken(after[1:])
		}
		return ParseType(after)
	}
	return Type{}
}

// Qualifier returns the offset of the name through which the one at an offset is reached, or -1, and whether it is
// reached through an element of it. Calls are passed over.
func (s *Source) Qualifier(at int) (nameAt int, element bool) {
	end := SkipSpaceBack(s.Code, len(strings.TrimRight(s.Code[:SkipSpaceBack(s.Code, at)], ".:->#")))
	for end = len(strings.TrimRight(s.Code[:end], "?!")); end > 0 && IsCloser(s.Code[end-1]); {
		element = element || s.Code[end-1] == ']'
		if end = s.Opening(end - 1); end < 0 {
			return -1, false
		}
	}
	if start := WordStart(s.Code, end); start < end {
		return start, element
	}
	return -1, false
}

// Value returns the offset of the last name of the expression that gives the variable declared at an offset its
// value, or -1, and whether the value is an element of what that name gives.
func (s *Source) Value(at int) (nameAt int, element bool) {
	_, after := s.Beside(at)
	rest := strings.TrimLeftFunc(after, func(r rune) bool { return r == ')' || r == ',' || r == ' ' })
	for word, tail := FirstToken(rest); IsWord(word) && word != "in" && word != "of"; word, tail = FirstToken(rest) {
		rest = strings.TrimLeft(tail, "), ")
	}
	mark, rest := FirstToken(strings.TrimPrefix(rest, ":"))
	if element = mark == "in" || mark == "of"; !element && mark != "=" {
		return -1, false
	}
	for {
		word, tail := FirstToken(rest)
		if element = element || word == "range"; word != "range" && word != "new" && word != "await" && word != "mut" && !isOneOf(word, "&*") {
			break
		}
		rest = tail
	}
	nameAt = -1
	for at = SkipSpace(s.Code, s.LineEnd(at)-len(rest)); at >= 0 && at < len(s.Code); {
		switch b := s.Code[at]; {
		case IsWord(s.Code[at:]):
			nameAt = at
		case b == '[' && nameAt >= 0:
			element = true
		case nameAt < 0 || strings.IndexByte(".:({?!", b) < 0:
			return nameAt, element
		}
		at = s.UnitEnd(at)
	}
	return nameAt, element
}

// LiteralType returns the name of the type of the literal that has a key at an offset, or "" if it names none.
func (s *Source) LiteralType(at int) string {
	open := s.Opening(at)
	if open < 0 {
		return ""
	}
	head := strings.TrimRight(s.Code[s.LineStart(open):open], " \t")
	switch lead, before := LastToken(head); {
	case lead == "Self":
		return s.TypeAround(at)
	case s.Language.BareTypes && (lead == "" || isOneOf(lead, "{,:")):
		return s.LiteralType(open) // An element of a list or a map leaves out the type.
	case s.Language.IsName(lead) && !s.Language.ObjectLiterals:
		return lead
	case lead == "=" && strings.Contains(before, ":"):
		return ParseType(before[strings.IndexByte(before, ':')+1:]).Name
	case lead == "return":
		if header := s.Function(open); header >= 0 {
			if signature, _ := s.SignatureOn(header); signature.Name != "" {
				return s.DeclaredType(signature.NameAt).Name
			}
		}
	}
	return ""
}

// DeclaresType reports whether the name that is declared at an offset is a type's.
func (s *Source) DeclaresType(at int) bool {
	before, _ := s.Beside(at)
	previous, _ := LastToken(before)
	return typeWords[previous]
}

// ImplicitMethods returns the methods of the Go interface that is declared at an offset. Any type that has them implements it.
func (s *Source) ImplicitMethods(at int) (names []string) {
	if _, after := s.Beside(at); !s.Language.BareTypes || !strings.Contains(after, " interface {") {
		return nil
	}
	open := at + strings.IndexByte(s.Code[at:], '{')
	for line := range strings.Lines(s.Code[open+1 : max(s.Closing(open), open+1)]) {
		if name, rest := FirstToken(line); strings.HasPrefix(rest, "(") {
			names = append(names, name)
		}
	}
	return names
}

var typeKeepers = words("new default clone unwrap expect as_ref as_mut borrow borrow_mut iter iter_mut into_iter values")

// KeepsType reports whether a method of this name, by convention, gives the members of the type on which it is called.
func KeepsType(method string) bool { return typeKeepers[method] }
